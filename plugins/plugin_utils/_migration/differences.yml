---
# Where a module behaves unlike its namesake in openstack.cloud. `make generate` copies each row to docs/migrating.md,
# and the playbook `migrate` lists it for each task that may meet all of the row's conditions:
#
#   state            `present` for any state but absent, or `absent`
#   given            one of these options is set
#   omitted          none of these is
#   equal            each of these options has this value
#   registered       the result is registered
#   missing_returns  likewise, and openstack.cloud documents these keys while we do not return them
#   listed: false    never, as the row only adds something or turns a failure into success
#   stays: true      such a task is left with openstack.cloud
#
# `harm` ranks the row in the report: `destructive` if the task may remove or overwrite what openstack.cloud left alone,
# and `silent` if it may give another outcome without failing.
#
# Options go by their main names. Tasks that the module's own checks refuse stay without a row.
- modules: [keypair]
  state: present
  given: [public_key, public_key_file]
  text: "Another key under the same name needs `allow_replace` or `state: replace`."
- modules: [keypair]
  state: present
  omitted: [public_key, public_key_file]
  text: A generated key is 3072-bit RSA, made where the module runs.
- modules: [compute_flavor]
  state: present
  text: The description and extra specs change in place. Other sizes need `allow_replace`.
- modules: [server_group]
  state: present
  given: [policy, rules]
  text: Another policy or rule needs `allow_replace`.
- modules: [router]
  equal: {network: false}
  text: "`network: false` removes the gateway, and an empty `network` is refused."
- modules: [router]
  state: absent
  text: Deleting one that serves floating IPs fails before anything is removed.
- modules: [subnet]
  listed: false
  text: "`ip_version` follows from `cidr`."
- modules: [subnet]
  state: present
  equal: {disable_gateway_ip: false}
  text: "`disable_gateway_ip: false` changes nothing."
- modules: [security_group, security_group_rule]
  listed: false
  text: "`ether_type` follows from the prefix or protocol. Host bits of a prefix are dropped."
- modules: [security_group_rule]
  state: present
  given: [description]
  text: Another description needs `allow_replace`, as Neutron cannot edit a rule.
- modules: [server]
  state: present
  omitted: [auto_ip, floating_ips, floating_ip_pools]
  harm: silent
  text: "It gets no floating IP unless one is asked for. Add `auto_ip: true` to keep getting one."
- modules: [server]
  state: present
  equal: {auto_ip: false}
  harm: silent
  text: "`auto_ip: false` removes no address."
- modules: [server]
  state: present
  given: [nics]
  equal: {auto_ip: true}
  text: With several routed interfaces, `auto_ip` needs one of `nics` to be flagged.
- modules: [server]
  state: present
  given: [nics, volumes, floating_ips, floating_ip_pools]
  harm: destructive
  text: >-
    Given `nics`, `volumes`, `floating_ips` and `floating_ip_pools` are exact and change in place, so what they leave
    out is detached. `nics: []` means no interface.
- modules: [server]
  state: present
  given: [network]
  harm: destructive
  text: If the server's sole interface is on another `network`, it moves.
- modules: [server]
  state: present
  given: [flavor, flavor_ram, image, boot_volume, key_name, availability_zone]
  harm: destructive
  text: A changed `flavor` resizes. A changed image, boot volume, key, zone or group fails without `allow_replace`.
- modules: [server]
  state: present
  omitted: [network, nics]
  text: With no `network` or `nics` and several networks, the task fails and lists them.
- modules: [server]
  given: [image_exclude]
  text: Images match by exact name, so `image_exclude` only refuses a name that contains it, and has no default.
- modules: [server]
  state: present
  given: [security_groups]
  text: "`security_groups` leaves a port that has a name alone, unless the server has no other."
- modules: [server]
  listed: false
  text: >-
    Omitted `tags`, `nics` and `volumes` are untouched. Floating IPs work with `wait: false`, which then waits for the
    boot. The result adds `server.interfaces`.
- modules: [server]
  listed: false
  text: "`userdata` that is a mapping or a list is refused; pass it through `to_json`."
- modules: [server, server_info, server_metadata]
  registered: true
  text: "`user_data` is always null in the result."
- modules: [server_action]
  text: An action that Nova undoes fails. An open resize is confirmed first.
- modules: [server_action]
  listed: false
  text: It returns `server`. `rebuild` without `image` uses the present one.
- modules: [server_metadata]
  listed: false
  text: "Empty `metadata` is an error. With `state: absent`, a missing server is `ok`."
- modules: [server_info]
  listed: false
  text: "`detailed` has no effect; servers always come in full."
- modules: [floating_ip]
  state: present
  given: [floating_ip_address]
  text: "An address in use is an error that names its holder, unless `allow_move: true`."
- modules: [floating_ip]
  state: present
  omitted: [fixed_address, nat_destination]
  text: With several fixed addresses to choose from, it fails and lists them.
- modules: [floating_ip]
  state: present
  equal: {reuse: true}
  harm: silent
  text: >-
    `reuse` passes over addresses that have a description or belong to another topology. `nat_destination` and
    `fixed_address` count with it too.
- modules: [floating_ip]
  state: absent
  harm: destructive
  text: >-
    `state: absent` without `purge` also releases an address that a topology allocated, or that is given by `name` with
    no target. Several matches are an error.
- modules: [floating_ip]
  listed: false
  text: >-
    `network` alone is refused, as every run would allocate another address; reserve one under a `name`.
    `floating_ip_address` needs no `network` if the project has the address.
- modules: [floating_ip]
  state: present
  equal: {wait: true}
  text: Done means associated, not `ACTIVE`.
- modules:
    - floating_ip_info
    - networks_info
    - port_info
    - routers_info
    - security_group_info
    - security_group_rule_info
    - subnets_info
  omitted: [project, project_id]
  harm: silent
  text: It lists the task's project and what is shared with it, for admins too.
- modules: [image_info, networks_info, port_info, project_info, routers_info, server_info, subnets_info]
  given: [filters]
  harm: silent
  text: "`filters` are compared with the result's attributes, under the result's names."
- modules: [port]
  state: present
  given: [fixed_ips, allowed_address_pairs, extra_dhcp_opts]
  harm: destructive
  text: "`fixed_ips`, `allowed_address_pairs` and `extra_dhcp_opts` are exact lists."
- modules: [port]
  state: present
  equal: {is_port_security_enabled: false}
  harm: destructive
  text: Turning port security off also removes groups and address pairs.
- modules: [port]
  state: present
  given: [device_id]
  text: "`device_id` does not take a port from a server, router or load balancer."
- modules: [port]
  state: absent
  text: Deleting a port that a server, router or load balancer uses fails.
- modules: [volume]
  state: present
  given: [size, volume_type, metadata, description, is_bootable]
  harm: destructive
  text: Size (growing only), type, metadata, description and `is_bootable` change in place.
- modules: [volume]
  state: present
  given: [is_multiattach]
  text: "`is_multiattach` must agree with `volume_type`, which decides it."
- modules: [volume]
  listed: false
  text: Omitted `is_bootable` stays as it is. The metadata keys `readonly` and `attached_mode` are Cinder's and are refused.
- modules: [volume]
  state: present
  given: [image, snapshot, volume, availability_zone]
  text: Another `image`, `snapshot`, `volume` or zone is a difference that needs `allow_replace`.
- modules: [volume_snapshot]
  state: present
  given: [description]
  text: The description changes in place.
- modules: [volume_info, volume_snapshot_info]
  listed: false
  text: "`details` has no effect: results are always full."
- modules: [server_volume]
  state: present
  text: A volume that another server has is an error that names it. `device` is used only when attaching.
- modules: [image]
  state: present
  given: [filename]
  text: A file with other content is a difference that needs `allow_replace`.
- modules: [image]
  state: present
  omitted: [visibility, is_public]
  harm: silent
  text: Omitted `visibility` stays, and a new image gets the cloud's default.
- modules: [image]
  state: present
  given: [tags]
  harm: destructive
  text: Given `tags` are exact.
- modules: [image]
  given: [checksum]
  text: "`checksum` also has to be the MD5, SHA-256 or SHA-512 of the data that is uploaded."
- modules: [image]
  given: [volume]
  stays: true
  text: "`volume` is refused."
- modules: [image]
  given: [import_method]
  equal: {import_method: glance-download}
  stays: true
  text: "`import_method: glance-download` is refused."
- modules: [image]
  listed: false
  text: >-
    Only the project's own images are changed. Attributes such as `os_hidden` are refused in `properties`: use their
    options (`is_hidden`).
- modules: [image]
  listed: false
  missing_returns: [image.filters]
  text: openstack.cloud documents it, but openstacksdk has no such attribute.
- modules: [image_info]
  listed: false
  missing_returns: [images.filters]
  text: openstack.cloud documents it, but openstacksdk has no such attribute.
- modules: [image_info]
  omitted: [name]
  harm: silent
  text: >-
    An admin gets what the project may use, unless `filters` gives an `owner` or `name` matches none of those. Images
    that other projects share need a `name` or a `visibility` filter.
- modules: [loadbalancer]
  state: present
  omitted: [assign_floating_ip, floating_ip_address, floating_ip_network]
  text: "Omitting the floating IP options leaves the address alone; `assign_floating_ip: false` removes it."
- modules: [loadbalancer]
  state: present
  given: [floating_ip_address]
  text: "`floating_ip_address` must be an address that the project has, and one in use needs `allow_move`."
- modules: [loadbalancer]
  state: absent
  omitted: [delete_floating_ip]
  harm: destructive
  text: "Deleting it releases a floating IP that was allocated for it, unless `delete_floating_ip: false`."
- modules: [loadbalancer]
  state: present
  registered: true
  text: The result's `floating_ip` is null when it has none.
- modules: [lb_listener, lb_pool, lb_health_monitor]
  text: "A name is looked up only inside the given parent. Defaults such as `protocol: HTTP` apply only on creation."
- modules: [lb_pool]
  listed: false
  text: "`listener` and `loadbalancer` may be given together. A pool that its listener has lost is attached again."
- modules: [lb_member]
  listed: false
  text: "`name` is optional. `subnet_id` also takes a name."
- modules: [lb_health_monitor]
  state: present
  given: [http_method, url_path, expected_codes]
  text: HTTP options on another type of monitor are an error.
- modules: [dns_zone]
  listed: false
  text: >-
    Letter case and the final dot of `name` do not matter, and a new zone is named in lower case. A zone in ERROR is sent
    to the name servers again.
- modules: [dns_zone]
  state: present
  given: [type]
  text: Another `type` needs `allow_replace`.
- modules: [recordset]
  listed: false
  text: >-
    `name` may be relative to the zone, or `@`. A record set is known by its name and type, and there are more types.
    Records are compared by meaning, and written in [one spelling](dns.md#records).
- modules: [recordset]
  state: present
  equal: {recordset_type: txt}
  harm: silent
  text: TXT data that is not in double quotes is the text itself, so a backslash in it is no escape.
- modules: [recordset]
  state: absent
  omitted: [recordset_type]
  text: Without `recordset_type`, a name that has record sets of several types is an error.
- modules: [identity_user]
  state: present
  equal: {update_password: always}
  text: >-
    `update_password: always` logs in as the user, and sets the password only if that is refused. A disabled user's is
    left alone, with a warning.
- modules: [identity_user]
  state: present
  omitted: [is_enabled]
  harm: silent
  text: Omitted `is_enabled` does not enable a disabled user.
- modules: [identity_user, project]
  listed: false
  text: A task cannot delete or disable the user or project that it logs in with, or change that user's password.
- modules: [project]
  state: present
  given: [extra_specs]
  harm: destructive
  text: "`extra_specs` is exact and its values are text. Keystone's own keys, such as `parent_id` and `tags`, are refused."
- modules: [role_assignment]
  given: [system]
  text: "`system` must be `all`, and is refused together with `domain`."
- modules: [role_assignment]
  listed: false
  text: Only direct assignments count.
- modules: [endpoint]
  state: present
  omitted: [enabled]
  harm: silent
  text: Omitted `enabled` does not enable a disabled endpoint.
- modules: [endpoint]
  state: present
  given: [region]
  text: A missing region is created.
- modules: [quota]
  state: absent
  text: "`state: absent` resets only the limits that the task names, or all if it names none."
- modules: [quota]
  registered: true
  text: The result holds only the services whose limits the task names, or all if it names none.
- modules: [quota]
  given: [fixed_ips]
  stays: true
  text: "`fixed_ips` is refused."
- modules: [host_aggregate]
  text: "`name` is a name or UUID, not the numeric id. Ids in the result are text."
- modules: [host_aggregate]
  state: present
  given: [metadata, hosts]
  harm: destructive
  text: "`metadata` is exact and never drops the zone. Unknown `hosts` are refused before any write."
- modules: [host_aggregate]
  equal: {availability_zone: false}
  text: Removing its zone needs `allow_replace`, as Nova refuses that in place.
- modules: [object_container]
  listed: false
  text: An empty `read_ACL` or `write_ACL` is refused, as an unset variable gives that too. `false` removes an ACL.
- modules: [object_container]
  state: present
  given: [metadata]
  omitted: [delete_metadata_keys]
  harm: destructive
  text: "`metadata` is exact. Add `delete_metadata_keys: []` to leave the other keys."
- modules: [object_container]
  state: present
  given: [metadata]
  text: "`_` in a key means `-`. System metadata, such as `sync_to` or `versions_location`, is refused."
- modules: [object_container]
  state: absent
  equal: {delete_with_all_objects: true}
  text: Objects that arrive during the run stay, and the task fails. A container that keeps versions must be empty.
- modules: [object_container, object_containers_info]
  registered: true
  text: "`meta_temp_url_key`, `meta_temp_url_key_2` and `sync_key` read `(secret)` where they are set."
- modules: [object]
  state: present
  given: [data, filename]
  harm: destructive
  text: Other content overwrites the object, which keeps its metadata. Content above 512 MiB goes up in segments.
- modules: [object]
  state: present
  omitted: [data, filename]
  text: Without `data` and `filename`, a missing object is created empty.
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
