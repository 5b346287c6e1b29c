---
minor_changes:
  - >-
    network, port, floating_ip, server - ``qos_policy`` takes the name or id of a QoS policy. A server has it in
    ``nics``.
  - >-
    security_group, security_group_rule - ``remote_address_group`` also takes a name.
  - >-
    floating_ip - ``subnet`` chooses the subnet of the external network.
  - >-
    ``_info`` modules for Neutron and for load balancers and their children - the new option ``all_projects`` lists
    every project's resources.
  - >-
    network, router, security_group - an admin who gives no ``project`` is told which other project has a resource of
    that name.
  - >-
    lb_listener, lb_pool - the ``*_container_ref`` options also take the name or id of a secret or container. A topology
    renews a listener's certificate with no outage.
  - >-
    loadbalancer - a disabled flavor is refused before any write.
bugfixes:
  - >-
    server, topology, openstack inventory - work where Neutron has no routers or no security groups. Only entries and
    options that need them are refused.
  - >-
    modules - an admin's task with ``project`` finds the networks and security groups that RBAC shares with that
    project.
  - >-
    network - fails at once if Neutron has no segment left.
  - >-
    network, port - ``dns_domain`` is accepted without the final dot. A port's is refused before any write on a cloud
    that has it only for networks.
  - >-
    network, subnet - one that a share network uses is not deleted.
  - >-
    subnet - the routes that Neutron adds between the segments of a routed network are not a difference in
    ``host_routes``.
  - >-
    subnets_info - an admin's call no longer sends a request for the network of each other project's subnet.
  - >-
    subnet, router - a router follows its subnet to a new gateway address, listed routes survive a change of interfaces,
    and a change that would cut off a route or floating IP is refused before any write.
  - >-
    router - autoconfigured IPv6 addresses are not a difference in ``external_fixed_ips``, and an interface with
    ``portip`` joins no further subnet.
  - >-
    router - routes can be changed on a cloud without ``extraroute-atomic``.
  - >-
    router - the plan shows a named port that Neutron deletes with its interface.
  - >-
    router, security_group - a run continues when another has just added the same interface or rule.
  - >-
    port - ``fixed_ips`` can change while the port has a floating IP, which moves to the new address.
  - >-
    port - ``binding_profile`` keeps the keys that Nova adds.
  - >-
    port - deleting a port that is in a trunk, is a router's interface or is a load balancer's ``vip_port`` is refused
    before any write. The error names what uses the port.
  - >-
    port, security_group, network - a change that Neutron refuses while the resource is in use is refused before any
    write, and shows in check mode.
  - >-
    port, router, floating_ip - a change that would cut off a port forwarding is refused before any write.
  - >-
    port, loadbalancer, router - an address outside its subnet is refused before any write.
  - >-
    floating_ip - without ``network``, the address comes from the gateway network of its port's router.
  - >-
    floating_ip - one that is attached to a port with several IPv4 addresses can be marked and renamed.
  - >-
    lb_member, lb_rolling_update - draining also disables the member on the OVN provider, which ignores weights.
  - >-
    lb_listener - a replacement on the same port first builds a disabled trial copy on another port, so a certificate
    that Octavia cannot read no longer loses the old listener.
  - >-
    lb_listener - one task can change ``client_ca_tls_container_ref`` and remove ``client_crl_container_ref``.
  - >-
    topology - a load balancer of the OVN provider is built part by part, as older releases drop parts of a single call.
  - >-
    topology - a new load balancer with a pool that has ``tls_enabled`` no longer makes Octavia answer 500 at first.
  - >-
    router - an interface whose address another router or a port has, or whose subnet overlaps another of the router's,
    is refused before the first write. If the same run takes the subnet off the other router, that happens first.
  - >-
    router - a gateway on a network that is not external is refused before the first write, and shows in check mode.
