#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: nova_hypervisor
short_description: Migrate the running guests off a hypervisor, or let it take servers again
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Run it on a controller. Stopped and suspended servers stay where they are.
requirements:
  - openstacksdk
options:
  cloud:
    description: Like an entry of C(clouds.yaml), for an admin, and without the password.
    type: dict
    required: true
  password:
    description: That user's password.
    type: str
    required: true
  name:
    description: The name that Nova knows the hypervisor by.
    type: str
    required: true
  state:
    description:
      - V(drained) disables it, and migrates its guests live, one at a time. A guest that Nova cannot migrate live
        is refused before any change.
      - V(enabled) waits for its next report, and enables it if this module has disabled it.
    type: str
    choices:
      - drained
      - enabled
    required: true
  timeout:
    description: Seconds for each migration, or for the report.
    type: int
    default: 3600
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Returns what changed in diff mode.
    support: full
"""

EXAMPLES = r"""
- name: Empty a hypervisor
  plumbline.cloud.nova_hypervisor:
    cloud: '{{ admin_login }}'
    password: '{{ admin_password }}'
    name: compute1
    state: drained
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

from ..module_utils._hosts.host import run_on_host
from ..module_utils._hosts.hypervisors import converge

ARGUMENT_SPEC: dict[str, Any] = {
    "cloud": {"type": "dict", "required": True},
    "password": {"type": "str", "required": True, "no_log": True},
    "name": {"type": "str", "required": True},
    "state": {"type": "str", "choices": ["drained", "enabled"], "required": True},
    "timeout": {"type": "int", "default": 3600},
}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
