#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: loadbalancer
short_description: Manage a load balancer
version_added: 0.1.0
description:
  - Creating one requires O(vip_subnet), O(vip_network) or O(vip_port).
  - Deleting one deletes all that is in it, and waits until it is gone, so that its network can go next.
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
  description:
    description:
      - A description.
    type: str
  vip_network:
    description:
      - The network of its address. By name or id. It cannot change in place; see O(allow_replace).
    type: str
  vip_subnet:
    description:
      - The subnet of its address. By name or id. It cannot change in place; see O(allow_replace).
    type: str
  vip_port:
    description:
      - An existing port to take its address from. By name or id. It cannot change in place; see O(allow_replace).
    type: str
  vip_address:
    description:
      - Its address. It cannot change in place; see O(allow_replace).
    type: str
  provider:
    description:
      - The driver, such as V(amphora) or V(ovn). It cannot change in place; see O(allow_replace).
    type: str
  flavor:
    description:
      - The Octavia flavor. By name or id. It cannot change in place; see O(allow_replace).
    type: str
  availability_zone:
    description:
      - The Octavia availability zone. It cannot change in place; see O(allow_replace).
    type: str
  is_admin_state_up:
    description:
      - Whether it is enabled.
    type: bool
    aliases:
      - admin_state_up
  tags:
    description:
      - The exact tags.
    type: list
    elements: str
  floating_ip:
    description:
      - An external network, for a floating IP from it, or an address that the project has. V(false) means
        none.
    type: raw
  floating_ip_address:
    description:
      - The same as O(floating_ip) with an address.
    type: str
    aliases:
      - public_ip_address
  floating_ip_network:
    description:
      - The same as O(floating_ip) with a network.
    type: str
    aliases:
      - public_network
  assign_floating_ip:
    description:
      - Whether it has a floating IP, where no other option names one.
    type: bool
    aliases:
      - auto_public_ip
  delete_floating_ip:
    description:
      - Whether an address that it gives up is released. If omitted, only one that was allocated for it
        is.
    type: bool
    aliases:
      - delete_public_ip
  allow_move:
    description:
      - Take a floating IP from whatever uses it. Without this, an address in use is an error that names
        its holder.
    type: bool
    default: false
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
- name: Create a load balancer
  plumbline.cloud.loadbalancer:
    name: shop
    vip_subnet: shop

- name: Give it a floating IP
  plumbline.cloud.loadbalancer:
    name: shop
    floating_ip: public

- name: Delete a load balancer with all that is in it
  plumbline.cloud.loadbalancer:
    name: old-shop
    state: absent
"""

RETURN = r"""
load_balancer:
  description: The resource, unless it is absent. In check mode a new one is a forecast.
  returned: success
  type: dict
id:
  description: The resource's id, or C(\(known after apply\)) for a new one in check mode.
  returned: success
  type: str
floating_ip:
  description: Its floating IP, or null if it has none.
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

MODULE = ResourceModule(OPENSTACK, "loadbalancer")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
