#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: security_group_info
short_description: List security groups
version_added: 0.1.0
description:
  - List security groups.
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
  all_projects:
    description:
      - List those of every project, for admins.
    type: bool
    default: false
  description:
    description:
      - The description to match. Null and empty text are refused.
    type: str
  project_id:
    description:
      - The id of another project to list, for admins. Null and empty text are refused.
    type: str
  revision_number:
    description:
      - The revision to match. Null and empty text are refused.
    type: int
  tags:
    description:
      - Only groups with all of these tags. Null and empty text are refused.
    type: list
    elements: str
  any_tags:
    description:
      - Only groups with one of these tags. Null and empty text are refused.
    type: list
    elements: str
  not_tags:
    description:
      - No groups with all of these tags. Null and empty text are refused.
    type: list
    elements: str
  not_any_tags:
    description:
      - No groups with one of these tags. Null and empty text are refused.
    type: list
    elements: str
"""

EXAMPLES = r"""
- name: Look up a security group and its rules
  plumbline.cloud.security_group_info:
    name: web
  register: found
"""

RETURN = r"""
security_groups:
  description: The matching resources, with the attribute names of openstacksdk.
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.query import QueryModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = QueryModule(OPENSTACK, "security_group_info")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
