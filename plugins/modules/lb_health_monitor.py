#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: lb_health_monitor
short_description: Manage the health monitor of a pool
version_added: 0.1.0
description:
  - Manage the health monitor of a pool.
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
  load_balancer:
    description:
      - The load balancer that it is in. Other names are then looked up only there. By name or id.
    type: str
    aliases:
      - loadbalancer
  pool:
    description:
      - The pool whose members it checks. A pool has at most one monitor. By name or id. Required to create.
    type: str
  type:
    description:
      - The kind of check. One of V(HTTP), V(HTTPS), V(PING), V(TCP), V(TLS-HELLO), V(UDP-CONNECT), V(SCTP),
        in any letter case. A new one gets V(HTTP) without it. It cannot change in place; see O(allow_replace).
    type: str
  delay:
    description:
      - Seconds between checks. Required to create.
    type: int
  health_monitor_timeout:
    description:
      - Seconds allowed for one check. Required to create.
    type: int
    aliases:
      - resp_timeout
  max_retries:
    description:
      - Good checks in a row that bring a member up. Required to create.
    type: int
  max_retries_down:
    description:
      - Failed checks in a row that take a member down.
    type: int
  http_method:
    description:
      - The method of an HTTP check. One of V(GET), V(HEAD), V(POST), V(PUT), V(DELETE), V(TRACE), V(OPTIONS),
        V(PATCH), V(CONNECT), in any letter case.
    type: str
  url_path:
    description:
      - The path of an HTTP check.
    type: str
  expected_codes:
    description:
      - The healthy statuses, such as V(200), V(200,204) or V(200-204).
    type: str
  http_version:
    description:
      - The version of an HTTP check. One of V(1.0), V(1.1), in any letter case.
    type: str
  domain_name:
    description:
      - The Host header of an HTTP check, which needs version 1.1. V(false) means none.
    type: raw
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
  renamed_from:
    description:
      - Its former name. A resource of that name is renamed in place, unless one has the new name already.
    type: str
"""

EXAMPLES = r"""
- name: Check the members of a pool over HTTP
  plumbline.cloud.lb_health_monitor:
    name: web
    pool: web
    type: HTTP
    url_path: /health
    expected_codes: 200-204
    delay: 5
    health_monitor_timeout: 3
    max_retries: 2
"""

RETURN = r"""
health_monitor:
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

MODULE = ResourceModule(OPENSTACK, "lb_health_monitor")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
