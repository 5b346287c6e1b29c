#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: router
short_description: Manage a router with its gateway, interfaces and routes
version_added: 0.1.0
description:
  - Only the interfaces and routes that differ are touched, so traffic on the others goes on.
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
  description:
    description:
      - A description.
    type: str
  is_admin_state_up:
    description:
      - Whether it forwards.
    type: bool
    aliases:
      - admin_state_up
  network:
    description:
      - The external network of its gateway. By name or id. V(false) means none.
    type: raw
  enable_snat:
    description:
      - Whether the gateway translates source addresses.
    type: bool
  external_fixed_ips:
    description:
      - The gateway's exact addresses, apart from those that IPv6 autoconfiguration adds.
    type: list
    elements: dict
    suboptions:
      subnet_id:
        description:
          - A subnet of the external network. By name or id.
        type: str
        aliases:
          - subnet
        required: true
      ip_address:
        description:
          - The address there.
        type: str
        aliases:
          - ip
  external_gateway_info:
    description:
      - The gateway's options as one mapping.
    type: dict
    suboptions:
      network:
        description:
          - The external network of its gateway. By name or id. V(false) means none.
        type: raw
      enable_snat:
        description:
          - Whether the gateway translates source addresses.
        type: bool
      external_fixed_ips:
        description:
          - The gateway's exact addresses, apart from those that IPv6 autoconfiguration adds.
        type: list
        elements: dict
        suboptions:
          subnet_id:
            description:
              - A subnet of the external network. By name or id.
            type: str
            aliases:
              - subnet
            required: true
          ip_address:
            description:
              - The address there.
            type: str
            aliases:
              - ip
  interfaces:
    description:
      - The exact subnets that it joins, each a name, an id or a mapping.
      - Key C(net). Narrows the subnet's name. By name or id.
      - Key C(subnet), required. The subnet. By name or id.
      - Key C(portip). The router's address there, if not the subnet's gateway address.
    type: list
    elements: raw
  routes:
    description:
      - The exact static routes.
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
- name: Connect two subnets to each other and to the external network
  plumbline.cloud.router:
    name: shop
    network: public
    interfaces: [shop, backend]

- name: Set its routes, and leave its gateway and interfaces as they are
  plumbline.cloud.router:
    name: shop
    routes:
      - destination: 192.0.2.0/24
        nexthop: 10.0.1.9

- name: Delete a router
  plumbline.cloud.router:
    name: old-shop
    state: absent
"""

RETURN = r"""
router:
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

MODULE = ResourceModule(OPENSTACK, "router")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
