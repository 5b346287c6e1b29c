#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: compute_service
short_description: Enable, disable, force down or delete one of Nova's services
version_added: 0.2.0
description:
  - A service registers itself when it first starts, so this never creates one.
  - Deleting a C(nova-compute) service whose host has servers fails, and names them.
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
  host:
    description:
      - The host.
    type: str
    required: true
  binary:
    description:
      - The program, such as V(nova-compute).
    type: str
    required: true
  state:
    description:
      - With V(absent), Nova forgets the service. Stop its process first. One of V(present), V(absent),
        in any letter case.
    type: str
    default: present
  status:
    description:
      - Whether it gets new servers. One of V(enabled), V(disabled), in any letter case. Null and empty
        text are refused.
    type: str
  disabled_reason:
    description:
      - Why it is disabled. It has no effect with O(status=enabled).
    type: str
  is_forced_down:
    description:
      - Whether it counts as down at once, so that its servers can be evacuated. Fence the host first.
    type: bool
    aliases:
      - forced_down
"""

EXAMPLES = r"""
- name: Keep new servers off a host
  plumbline.cloud.compute_service:
    host: "{{ retired_host }}"
    binary: nova-compute
    status: disabled
    disabled_reason: Its disks are failing.

- name: Have Nova treat it as down, once it is switched off
  plumbline.cloud.compute_service:
    host: "{{ retired_host }}"
    binary: nova-compute
    is_forced_down: true

- name: Forget it, once its servers are elsewhere
  plumbline.cloud.compute_service:
    host: "{{ retired_host }}"
    binary: nova-compute
    state: absent
"""

RETURN = r"""
compute_service:
  description: The resource, unless it is absent. In check mode a new one is a forecast.
  returned: success
  type: dict
id:
  description: The resource's id, or C(\(known after apply\)) for a new one in check mode.
  returned: success
  type: str
compute_services:
  description: RV(compute_service) in a list, or an empty one.
  returned: success
  type: list
  elements: dict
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

MODULE = ResourceModule(OPENSTACK, "compute_service")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
