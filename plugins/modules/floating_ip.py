#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: floating_ip
short_description: Manage a floating IP and what it leads to
version_added: 0.1.0
description:
  - A floating IP is known by O(floating_ip_address), or else by O(name), or else by what it leads to.
    The options that made it also remove it.
  - An address that is in use is never taken without O(allow_move), and hosts that reuse free addresses
    at the same time each get their own.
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
  project:
    description:
      - The name or id of the project to work in, for admins. Without it, the project of the credentials.
    type: str
  name:
    description:
      - Reserves the address under this name, which is stored as its description. Nothing else will reuse
        it. Null and empty text are refused.
    type: str
    aliases:
      - description
  floating_ip_address:
    description:
      - One of the project's addresses. With O(network), an admin can also allocate exactly this one.
    type: str
  network:
    description:
      - The external network. A new address needs it only if the project could use several. By name or
        id. Null and empty text are refused. It cannot change in place; see O(allow_replace).
    type: str
  subnet:
    description:
      - The subnet of the external network to get the address from. Give its id if the cloud hides it.
        By name or id. Null and empty text are refused. It cannot change in place; see O(allow_replace).
    type: str
  server:
    description:
      - The server to lead to. By name or id. V(false) means none. Null and empty text are refused.
    type: raw
  port:
    description:
      - The port to lead to. By name or id. V(false) means none. Null and empty text are refused.
    type: raw
  nat_destination:
    description:
      - The network of the fixed address, for a server on several. By name or id. Null and empty text
        are refused.
    type: str
    aliases:
      - fixed_network
      - internal_network
  fixed_address:
    description:
      - The fixed IPv4 address to lead to. It is enough by itself if only one port of the project has
        it. Null and empty text are refused.
    type: str
    aliases:
      - fixed_ip_address
  reuse:
    description:
      - Prefer a free address of the project to a new one. One with a name, or of another topology, is
        not free.
    type: bool
    default: false
  allow_move:
    description:
      - Take a floating IP from whatever uses it. Without this, an address in use is an error that names
        its holder.
    type: bool
    default: false
  purge:
    description:
      - With O(state=absent), release the address instead of only detaching it. Without this option it
        is released if a topology allocated it, or if the task gives its O(name) and nothing that it leads
        to.
    type: bool
  tags:
    description:
      - The exact tags.
    type: list
    elements: str
  qos_policy:
    description:
      - Its QoS policy. By name or id. V(false) means none.
    type: raw
    aliases:
      - qos_policy_id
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
- name: Give a server a floating IP, a free one if the project has one
  plumbline.cloud.floating_ip:
    server: web1
    network: public
    nat_destination: shop
    reuse: true

- name: Reserve an address under a name
  plumbline.cloud.floating_ip:
    name: shop
    network: public
  register: reserved

- name: Lead that address to a port, even if something else uses it
  plumbline.cloud.floating_ip:
    name: shop
    port: shop-vip
    allow_move: true

- name: Release a server's floating IP
  plumbline.cloud.floating_ip:
    server: old-web
    state: absent
    purge: true
"""

RETURN = r"""
floating_ip:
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

MODULE = ResourceModule(OPENSTACK, "floating_ip")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
