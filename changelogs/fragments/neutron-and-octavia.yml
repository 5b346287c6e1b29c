---
bugfixes:
  - Servers, the inventory and topologies work where Neutron has no routers or no security groups. Only entries and options that need them are refused.
  - lb_member, lb_rolling_update - draining disables the member on the OVN provider, which ignores weights.
  - topology - a load balancer of the OVN provider is built by single calls, as older releases drop parts of a tree.
  - >-
    subnet, router - a router follows its subnet to a new gateway address, listed routes survive a change of interfaces,
    and a change that would cut off a route or floating IP is refused before any write.
  - router - autoconfigured IPv6 addresses are no difference in ``external_fixed_ips``, and an interface with ``portip`` joins no further subnet.
  - router - routes change on a cloud without ``extraroute-atomic``.
  - router, security_group - a run goes on when another has just added the same interface or rule.
  - port - ``fixed_ips`` changes under a floating IP, which moves to the new address.
  - port, security_group, network - a change that Neutron refuses while the resource is in use is refused before any write, and shows in check mode.
  - port - ``binding_profile`` keeps the keys that Nova adds.
  - port, loadbalancer, router - an address outside its subnet is refused before any write.
  - An admin's task with ``project`` finds the networks and security groups that RBAC shares with that project.
  - A floating IP without a network comes from the one that the router of its port leads to.
minor_changes:
  - floating_ip - the option ``subnet`` chooses the subnet of the external network.
  - Neutron's ``_info`` modules and ``loadbalancer_info`` take ``all_projects``.
  - An admin who gives no ``project`` is told which project has a network, router or security group of that name.
