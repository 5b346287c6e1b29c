#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: volume_type_info
short_description: Describe a volume type, or list all
version_added: 0.2.0
description:
  - Describe a volume type, or list all.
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
      - The type to describe, which must exist. By name or id. Null and empty text are refused.
    type: str
"""

EXAMPLES = r"""
- name: Read a type, its encryption and who may use it
  plumbline.cloud.volume_type_info:
    name: vault
  register: vault
"""

RETURN = r"""
volume_types:
  description: The named type, or all that the user can see.
  returned: success
  type: list
  elements: dict
volume_type:
  description: With O(name), the type.
  returned: success
  type: dict
encryption:
  description: With O(name), its encryption, whose keys are null if it has none. For admins.
  returned: success
  type: dict
access_project_ids:
  description: With O(name), the projects that may use it, or null if it is public. For admins.
  returned: success
  type: list
  elements: str
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.query import QueryModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = QueryModule(OPENSTACK, "volume_type_info")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
