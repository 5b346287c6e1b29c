#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: nova_cell_hosts
short_description: Map hypervisors to their cell, and wait until they report
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Run it on a controller.
  - Where a hypervisor has the name of a removed one, it closes the evacuations from that one. C(nova-compute) would
    otherwise destroy those servers if they came back to it.
requirements:
  - PyMySQL
options:
  names:
    description: The names that Nova knows the hypervisors by.
    type: list
    elements: str
    required: true
  api_database:
    description: The SQLAlchemy URL of C(nova_api).
    type: str
    required: true
  cell_database:
    description: That of the cell's database.
    type: str
    required: true
  timeout:
    description: Seconds to wait.
    type: int
    default: 300
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Returns what changed in diff mode.
    support: full
"""

EXAMPLES = r"""
- name: Wait for a hypervisor
  plumbline.cloud.nova_cell_hosts:
    names:
      - compute1
    api_database: '{{ api_database_url }}'
    cell_database: '{{ cell_database_url }}'
"""

RETURN = r"""
changes:
  description: What changed, or would in check mode.
  returned: always
  type: list
  elements: str
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._hosts.cells import converge
from ..module_utils._hosts.host import run_on_host

ARGUMENT_SPEC: dict[str, Any] = {
    "names": {"type": "list", "elements": "str", "required": True},
    "api_database": {"type": "str", "required": True, "no_log": True},
    "cell_database": {"type": "str", "required": True, "no_log": True},
    "timeout": {"type": "int", "default": 300},
}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
