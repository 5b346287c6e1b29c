#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: stack_info
short_description: List Heat stacks
version_added: 0.2.0
description:
  - Each stack has its C(outputs), and as C(output_values) a mapping of their names to their values.
  - C(resources) lists what it has built through all nested stacks, each with its C(name), such as C(web.0.disk),
    C(type), C(id), C(status) and C(reason). C(failures) lists the innermost of those that have failed.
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
    support: N/A
    details: It changes nothing.
  action_group:
    description: Use C(group/plumbline.cloud.openstack) in C(module_defaults).
    support: full
    membership:
      - plumbline.cloud.openstack
options:
  name:
    description:
      - A name or id. If nothing has exactly this name, it is a shell pattern. Null and empty text are
        refused.
    type: str
  owner:
    description:
      - List the nested stacks directly in the stack of this name or id. Null and empty text are refused.
    type: str
    aliases:
      - owner_id
  project:
    description:
      - The name or id of a project, for admins. Null and empty text are refused.
    type: str
    aliases:
      - project_id
  status:
    description:
      - Only stacks in this status, such as V(UPDATE_FAILED), or just V(FAILED). Null and empty text are
        refused.
    type: str
"""

EXAMPLES = r"""
- name: Find the stacks that have failed, each with the resources that caused that
  plumbline.cloud.stack_info:
    status: FAILED
"""

RETURN = r"""
stacks:
  description: The matching resources, with the attribute names of openstacksdk.
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.query import QueryModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = QueryModule(OPENSTACK, "stack_info")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
