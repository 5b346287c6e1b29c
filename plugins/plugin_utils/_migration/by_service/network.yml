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
  text: "`ether_type` follows from the prefix or protocol. Host bits of a prefix are dropped."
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
