---
minor_changes:
  - secret, secret_container and their ``_info`` modules - new modules for Barbican. A topology renews a listener's certificate with no outage.
  - lb_listener, lb_pool - the ``*_container_ref`` options also take the name or id of a secret or container, and exports list those.
  - lb_flavor, lb_flavor_profile and their ``_info`` modules - new modules for Octavia's flavors.
  - loadbalancer - a disabled flavor is refused before any write.
  - resource, resources - new modules for any type that openstacksdk knows.
