#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: pacemaker_resources
short_description: Put elements into Pacemaker's configuration
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Run it on one member. Elements are matched by id, and others are left alone.
options:
  configuration:
    description: A C(configuration) element in Pacemaker's XML.
    type: str
    required: true
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Returns what changed in diff mode.
    support: full
"""

EXAMPLES = r"""
- name: Make the resources match
  plumbline.cloud.pacemaker_resources:
    configuration: '{{ lookup(''ansible.builtin.file'', ''resources.xml'') }}'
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
from ..module_utils._hosts.pacemaker import converge

ARGUMENT_SPEC: dict[str, Any] = {
    "configuration": {"type": "str", "required": True},
}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
