#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: federation_idp
short_description: Manage an identity provider
version_added: 0.2.0
description:
  - Its protocols are deleted with it, and so are the users who can log in only through it. While it has
    such users, it is deleted or replaced only with O(delete_with_users).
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
  id:
    description:
      - The id, which is also its name.
    type: str
    aliases:
      - name
    required: true
  domain_id:
    description:
      - The name or id of the domain of its users. Without it, Keystone creates a domain for a new one.
        Null and empty text are refused. It cannot change in place; see O(allow_replace).
    type: str
  description:
    description:
      - A description.
    type: str
  is_enabled:
    description:
      - Whether it can be used. A new one gets V(false) without it.
    type: bool
    aliases:
      - enabled
  remote_ids:
    description:
      - The exact ids by which it calls itself, such as its issuer's URL. Null and empty text are refused.
    type: list
    elements: str
  authorization_ttl:
    description:
      - Minutes for which a login's mapped groups stay with the user.
    type: int
  delete_with_users:
    description:
      - Whether deleting it may delete the users, and of a domain the groups, that Keystone takes along.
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
"""

EXAMPLES = r"""
- name: Trust the company's identity provider
  plumbline.cloud.federation_idp:
    name: shop-sso
    domain_id: shop-partners
    is_enabled: true
    remote_ids:
      - https://sso.example.com/realms/shop
"""

RETURN = r"""
identity_provider:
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

MODULE = ResourceModule(OPENSTACK, "federation_idp")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
