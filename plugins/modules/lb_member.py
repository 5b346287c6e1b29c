#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: lb_member
short_description: Manage one member of a pool
version_added: 0.1.0
description:
  - Many hosts may join one pool at once; they take turns.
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
      - The name, matched exactly, or the id of an existing one. Without it, the member is known by its
        address and port.
    type: str
  load_balancer:
    description:
      - The load balancer that it is in. Other names are then looked up only there. By name or id.
    type: str
    aliases:
      - loadbalancer
  pool:
    description:
      - The pool that it is in. By name or id.
    type: str
    required: true
  address:
    description:
      - The address that gets the traffic. It cannot change in place; see O(allow_replace).
    type: str
  server:
    description:
      - A server whose fixed address to use, IPv4 if it has both. By name or id. Null and empty text are
        refused.
    type: str
  network:
    description:
      - The network of that address, if O(server) has several. By name or id. Null and empty text are
        refused.
    type: str
  protocol_port:
    description:
      - The port that gets the traffic. It cannot change in place; see O(allow_replace).
    type: int
  subnet_id:
    description:
      - The name or id of the subnet through which it is reached. Without it, that of the load balancer.
        It cannot change in place; see O(allow_replace).
    type: str
    aliases:
      - subnet
  weight:
    description:
      - Its share of new connections. V(0) drains it, except on the provider V(ovn).
    type: int
  backup:
    description:
      - Whether it gets traffic only while all others are down.
    type: bool
  monitor_address:
    description:
      - Another address for health checks. V(false) means none.
    type: raw
  monitor_port:
    description:
      - Another port for health checks. V(0) means none.
    type: int
  is_admin_state_up:
    description:
      - Whether it is enabled.
    type: bool
    aliases:
      - admin_state_up
  drained:
    description:
      - V(true) sets the weight of an existing member to 0 and keeps the former weight in a tag. The provider
        V(ovn) ignores weights, so there it also disables the member. V(false) undoes both.
    type: bool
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
- name: Put a server into a pool
  plumbline.cloud.lb_member:
    name: web1
    pool: web
    server: web1
    network: shop
    protocol_port: 80

- name: Add a standby by its address
  plumbline.cloud.lb_member:
    name: standby
    pool: web
    address: 10.0.0.30
    protocol_port: 80
    backup: true

- name: Drain a member, and remember its weight
  plumbline.cloud.lb_member:
    name: web1
    pool: web
    drained: true
"""

RETURN = r"""
member:
  description: The resource, unless it is absent. In check mode a new one is a forecast.
  returned: success
  type: dict
id:
  description: The resource's id, or C(\(known after apply\)) for a new one in check mode.
  returned: success
  type: str
pool:
  description: The pool that it is in.
  returned: success
  type: dict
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

MODULE = ResourceModule(OPENSTACK, "lb_member")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
