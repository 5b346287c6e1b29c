#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: subnet
short_description: Manage a subnet
version_added: 0.1.0
description:
  - Manage a subnet.
  - An option that is left out is left as it is.
author:
  - The plumbline.cloud maintainers (@plumbline)
extends_documentation_fragment:
  - plumbline.cloud.openstack
attributes:
  check_mode:
    description: Returns the real plan and sends no write.
    support: full
  diff_mode:
    description: Shows each field before and after.
    support: full
  action_group:
    description: Use C(group/plumbline.cloud.openstack) in C(module_defaults).
    support: full
    membership:
      - plumbline.cloud.openstack
options:
  name:
    description:
      - The name, matched exactly, or the id of an existing one.
    type: str
    required: true
  project:
    description:
      - The name or id of the project to work in, for admins. Without it, the project of the credentials.
    type: str
  network:
    description:
      - The network. The subnet is looked for only there. By name or id. Required to create.
    type: str
    aliases:
      - network_name
  description:
    description:
      - A description.
    type: str
  cidr:
    description:
      - The addresses. Required to create, unless a subnet pool gives them. It cannot change in place;
        see O(allow_replace).
    type: str
  ip_version:
    description:
      - V(4) or V(6). A new subnet takes it from O(cidr). It cannot change in place; see O(allow_replace).
    type: int
  gateway_ip:
    description:
      - The gateway's address. A router that has the old one moves along.
    type: str
  disable_gateway_ip:
    description:
      - V(true) for no gateway.
    type: bool
    aliases:
      - no_gateway_ip
  is_dhcp_enabled:
    description:
      - Whether DHCP runs.
    type: bool
    aliases:
      - enable_dhcp
  dns_nameservers:
    description:
      - The exact DNS servers, in order.
    type: list
    elements: str
  allocation_pools:
    description:
      - The exact ranges from which ports get addresses.
    type: list
    elements: dict
    suboptions:
      start:
        description:
          - The first address.
        type: str
        required: true
      end:
        description:
          - The last address.
        type: str
        required: true
  allocation_pool_start:
    description:
      - The first address of a single allocation pool.
    type: str
  allocation_pool_end:
    description:
      - The last address of a single allocation pool.
    type: str
  host_routes:
    description:
      - The exact routes that DHCP hands out, apart from those that Neutron adds between segments.
    type: list
    elements: dict
    suboptions:
      destination:
        description:
          - The network to reach.
        type: str
        required: true
      nexthop:
        description:
          - The address to send its traffic to.
        type: str
        required: true
  ipv6_ra_mode:
    description:
      - How routers advertise it. One of V(dhcpv6-stateful), V(dhcpv6-stateless), V(slaac), in any letter
        case. It cannot change in place; see O(allow_replace).
    type: str
  ipv6_address_mode:
    description:
      - How ports get IPv6 addresses. One of V(dhcpv6-stateful), V(dhcpv6-stateless), V(slaac), in any
        letter case. It cannot change in place; see O(allow_replace).
    type: str
  network_segment:
    description:
      - Its segment of a routed network. By name or id.
    type: str
  subnet_pool:
    description:
      - The pool to allocate from. By name or id. It cannot change in place; see O(allow_replace).
    type: str
  use_default_subnet_pool:
    description:
      - Allocate from the cloud's default pool. It is used only on creation, and a later difference is
        not detected.
    type: bool
    aliases:
      - use_default_subnetpool
  prefix_length:
    description:
      - The size to allocate from a pool. It cannot change in place; see O(allow_replace).
    type: int
  extra_attrs:
    description:
      - Further attributes, in the API's words.
    type: dict
    aliases:
      - extra_specs
  tags:
    description:
      - The exact tags.
    type: list
    elements: str
  state:
    description:
      - Whether the resource should exist. One of V(present), V(absent), in any letter case.
    type: str
    default: present
  allow_replace:
    description:
      - Delete and recreate a resource that differs in what cannot change in place, or that has failed.
        The new one keeps whatever the task leaves out. Without it such a difference fails the task, and
        check mode reports a C(replace) with a blocker.
    type: bool
    default: false
  ignore_changes:
    description:
      - Options that are used on creation, and never compared or audited.
    type: list
    elements: str
  protect:
    description:
      - V(true) is kept as a mark. Nothing in the collection then deletes or replaces the resource, until
        an earlier run has set V(false).
    type: bool
  renamed_from:
    description:
      - Its former name. A resource of that name is renamed in place, unless one has the new name already.
    type: str
"""

EXAMPLES = r"""
- name: Create a subnet
  plumbline.cloud.subnet:
    name: shop
    network: shop
    cidr: 10.0.0.0/24
    dns_nameservers: [192.0.2.53]

- name: Keep the lower addresses of a subnet free for fixed use
  plumbline.cloud.subnet:
    name: backend
    network: backend
    cidr: 10.0.1.0/24
    allocation_pools:
      - start: 10.0.1.100
        end: 10.0.1.254

- name: Delete a subnet
  plumbline.cloud.subnet:
    name: old-shop
    state: absent
"""

RETURN = r"""
subnet:
  description: The resource, unless it is absent. In check mode a new one is a forecast.
  returned: success
  type: dict
id:
  description: The resource's id, or C(\(known after apply\)) for a new one in check mode.
  returned: success
  type: str
target:
  description: 'In check mode only. Where the task acted: C(cloud), C(region), C(project) and C(project_id).'
  returned: success
  type: dict
changes:
  description: One entry for each resource that differs, with its C(kind), C(name), C(id), C(action) (C(create),
    C(update), C(replace) or C(delete)) and C(fields), which gives C(before) and C(after) for each field.
    Where it has any, it also lists the fields that a replacement is C(forced_by), its C(side_effects),
    its C(blockers), and as C(losses) the resources that go for good with it, each with C(kind), C(name),
    C(id) and C(holds_data). Its C(summary) says what was found and what is declared in sentences, and
    its C(risk) is C(exposes) or C(endangers) if what was found may do that to the stack.
  returned: success
  type: list
  elements: dict
blockers:
  description: In check mode, the reasons for which a real run would be refused.
  returned: success
  type: list
  elements: str
marked:
  description: 'The resources whose marks change, each with C(kind), C(name), C(id) and the names of those
    C(marks). That alone is no drift: a stack of an earlier release gains newer marks this way.'
  returned: success
  type: list
  elements: dict
unchecked:
  description: What could not be compared, each with C(kind), C(name), C(field) and C(reason).
  returned: success
  type: list
  elements: dict
graph:
  description: The declared resources, each with C(kind), C(name), C(id), C(refers_to) and C(depends_on),
    which holds positions in this list.
  returned: success
  type: list
  elements: dict
failures:
  description: The changes that failed, in the form of RV(changes), each with a C(msg).
  returned: success
  type: list
  elements: dict
skipped_changes:
  description: The changes that were not tried because one that they need failed.
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.resource import ResourceModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = ResourceModule(OPENSTACK, "subnet")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
