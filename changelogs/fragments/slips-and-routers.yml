---
breaking_changes:
  - >-
    security_group, security_group_rule, lb_listener, port, router, server, subnet - a network with host bits and a prefix
    length below 8, or below 16 in IPv6, is refused. ``192.0.2.7/2`` let in a quarter of all addresses. Correct the length,
    or write the network that the error names. Longer prefixes may still have host bits.
bugfixes:
  - >-
    router - an interface whose address another router or a port has, or whose subnet overlaps another of the router's, is
    refused before the first write. If the same run takes the subnet off the other router, that happens first.
  - >-
    router - a gateway on a network that is not external is refused before the first write, and shows in check mode.
  - >-
    The error for an empty option no longer advises leaving it out where that would widen access.
