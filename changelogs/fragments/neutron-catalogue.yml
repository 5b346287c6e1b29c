---
minor_changes:
  - >-
    address_scope, subnet_pool, network_segment, neutron_rbac_policy, port_forwarding, trunk, qos_policy, address_group, router_interface,
    network_agent - new modules for Neutron, each with an ``_info`` module. All but ``network_agent`` also work in topologies.
  - network, port, floating_ip, server - ``qos_policy`` takes the name or id of a QoS policy. A server has it in ``nics``.
  - security_group, security_group_rule - ``remote_address_group`` also takes a name.
bugfixes:
  - network - an export no longer makes a network external for every project when only some may use it so.
  - port, router, floating_ip - a change that would cut off a port forwarding is refused before any write.
  - port - deleting a port that is in a trunk, or is a router's interface, is refused before any write.
  - router - the plan shows a named port that Neutron deletes with its interface, and a protected one stops the run.
  - subnet - the routes that Neutron adds between the segments of a routed network are no difference in ``host_routes``.
