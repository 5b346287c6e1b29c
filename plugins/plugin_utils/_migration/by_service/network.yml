---
# Rows of `Difference`, which ../differences.py explains.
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
  text: "`ether_type` follows from the prefix or protocol. Host bits of a prefix are dropped, or [refused](options.md#networks-with-host-bits) below /8."
- modules: [security_group_rule]
  state: present
  given: [description]
  text: Another description needs `allow_replace`, as Neutron cannot edit a rule.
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
    - port_forwarding_info
    - port_info
    - routers_info
    - security_group_info
    - security_group_rule_info
    - subnets_info
  omitted: [project, project_id]
  harm: silent
  text: It lists the task's project and what is shared with it, for admins too.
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
- modules: [address_scope]
  state: present
  omitted: [is_shared]
  text: Without `is_shared`, a shared scope stays shared.
- modules: [address_scope, subnet_pool]
  state: present
  given: [extra_specs]
  text: "`extra_specs` takes the API's names, such as `min_prefixlen`, and is compared in every run."
- modules: [subnet_pool]
  state: present
  given: [prefixes]
  harm: destructive
  text: A range that `prefixes` drops is taken out of the pool, unless a subnet uses it. Adjacent ranges count as one.
- modules: [subnet_pool]
  state: present
  given: [is_shared]
  harm: silent
  text: "`is_shared` also changes an existing pool."
- modules: [network_segment]
  state: present
  given: [network_type, physical_network, segmentation_id]
  text: >-
    A segment is known by its name and network. Another `network_type`, `physical_network` or `segmentation_id` needs
    `allow_replace`.
- modules: [neutron_rbac_policy]
  state: present
  omitted: [id]
  harm: silent
  text: >-
    Each `target_project_id` gets a policy of its own, so the former project keeps its access. Remove that with
    `state: absent`, or give `id` to move a policy.
- modules: [neutron_rbac_policy]
  listed: false
  text: "`target_all_project` beside another `target_project_id` is refused. `state: absent` needs no `id`."
- modules: [neutron_rbac_policy]
  state: present
  given: [id]
  text: An `id` that no policy has is an error.
- modules: [port_forwarding]
  state: present
  given: [port_forwarding_id]
  text: A `port_forwarding_id` that the floating IP lacks is an error.
- modules: [port_forwarding]
  state: present
  omitted: [port_forwarding_id]
  harm: destructive
  text: A forwarding of the same external port and protocol that leads elsewhere is moved to `network_port`.
- modules: [port_forwarding]
  state: present
  omitted: [internal_ip]
  text: With several IPv4 addresses on the port to choose from, it fails and lists them.
- modules: [trunk]
  state: present
  omitted: [sub_ports]
  harm: silent
  text: "Without `sub_ports`, the subports stay. `sub_ports: []` removes them."
- modules: [trunk]
  state: present
  given: [sub_ports]
  harm: destructive
  text: A subport with another `segmentation_id` is taken off and put back with the given one.
- modules: [trunk]
  state: present
  text: Another parent `port` needs `allow_replace`.
