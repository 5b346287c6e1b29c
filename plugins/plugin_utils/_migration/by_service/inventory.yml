---
# Rows of `Difference`, which ../differences.py explains.
- modules: [inventory]
  omitted: [fail_on_errors]
  text: "`fail_on_errors` is true by default."
- modules: [inventory]
  given: [clouds_yaml_path]
  text: A missing `clouds_yaml_path` is an error, as is an unknown option.
- modules: [inventory]
  harm: silent
  text: >-
    `ansible_host` is `access_ipv4`, or else `access_ipv6`. `ansible_ssh_host` is not set, so `compose` can override the
    address.
- modules: [inventory]
  harm: silent
  text: >-
    Spaces and other punctuation in default group names become `_`, and there is no `image-` group. A server's name or
    metadata takes over no static host or group.
- modules: [inventory]
  given: [only_clouds]
  text: "`only_clouds` reads all of a cloud's regions, and an empty one is an error."
- modules: [inventory]
  given: [server_filters]
  text: "`server_filters` are Nova's own, also under the SDK's names, plus `metadata`. One that Nova would ignore is an error."
