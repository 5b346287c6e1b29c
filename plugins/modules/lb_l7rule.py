#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: lb_l7rule
short_description: Manage one rule of a layer 7 policy
version_added: 0.1.0
description:
  - A rule has no name. It is known by O(type), O(compare_type), O(key) and O(value), so another value
    is another rule. To change a value in one step, give the policy its exact C(rules).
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
  load_balancer:
    description:
      - The load balancer that it is in. Other names are then looked up only there. By name or id.
    type: str
    aliases:
      - loadbalancer
  listener:
    description:
      - The listener of the policy, where several have a policy of that name. By name or id. Null and
        empty text are refused.
    type: str
  l7policy:
    description:
      - The policy that holds the rule. By name or id.
    type: str
    required: true
  type:
    description:
      - The part of the request to look at. One of V(PATH), V(HOST_NAME), V(FILE_TYPE), V(COOKIE), V(HEADER),
        V(SSL_DN_FIELD), V(SSL_CONN_HAS_CERT), V(SSL_VERIFY_RESULT), in any letter case.
    type: str
    required: true
  compare_type:
    description:
      - How to compare it. One of V(EQUAL_TO), V(STARTS_WITH), V(ENDS_WITH), V(CONTAINS), V(REGEX), in
        any letter case.
    type: str
    required: true
  key:
    description:
      - The name of the cookie, header or certificate field.
    type: str
  value:
    description:
      - What to compare it with.
    type: str
    required: true
  invert:
    description:
      - Whether the rule matches when the comparison fails.
    type: bool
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
  client_key:
    description:
      - A file with the key of O(client_cert).
    type: path
    aliases: []
"""

EXAMPLES = r"""
- name: Make a policy match a path
  plumbline.cloud.lb_l7rule:
    l7policy: no-admin
    type: PATH
    compare_type: STARTS_WITH
    value: /admin

- name: Spare requests for one host name
  plumbline.cloud.lb_l7rule:
    l7policy: no-admin
    type: HOST_NAME
    compare_type: EQUAL_TO
    value: staff.example.org
    invert: true
"""

RETURN = r"""
l7rule:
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

MODULE = ResourceModule(OPENSTACK, "lb_l7rule")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
