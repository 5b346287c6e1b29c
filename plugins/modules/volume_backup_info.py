#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: volume_backup_info
short_description: List volume backups
version_added: 0.2.0
description:
  - List volume backups.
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
  volume:
    description:
      - Only this volume's backups. An id works once the volume is gone, too. Null and empty text are
        refused.
    type: str
  status:
    description:
      - Only those with this status, such as V(available). Null and empty text are refused.
    type: str
"""

EXAMPLES = r"""
- name: List the backups of a volume
  plumbline.cloud.volume_backup_info:
    volume: data
  register: found
"""

RETURN = r"""
volume_backups:
  description: The matching resources, with the attribute names of openstacksdk.
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.query import QueryModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = QueryModule(OPENSTACK, "volume_backup_info")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
