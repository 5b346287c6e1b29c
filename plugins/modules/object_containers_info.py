#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: object_containers_info
short_description: List object storage containers
version_added: 0.2.0
description:
  - Each container takes a request, as the account's listing has no metadata and its counts lag.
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
      - The exact name. Null and empty text are refused.
    type: str
    aliases:
      - container
  prefix:
    description:
      - What the names start with. Null and empty text are refused.
    type: str
"""

EXAMPLES = r"""
- name: List the containers whose names start with "backup-"
  plumbline.cloud.object_containers_info:
    prefix: backup-
  register: backups
"""

RETURN = r"""
containers:
  description: The matching containers, with the attribute names of openstacksdk and with secrets hidden.
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.query import QueryModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = QueryModule(OPENSTACK, "object_containers_info")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
