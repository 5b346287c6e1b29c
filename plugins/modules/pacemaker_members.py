#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: pacemaker_members
short_description: Have Pacemaker forget the nodes that are no members any more
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Run it on one member, once Corosync runs without those nodes. Remote nodes are left alone.
options:
  members:
    description: The names of the nodes to keep.
    type: list
    elements: str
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
- name: Keep three nodes
  plumbline.cloud.pacemaker_members:
    members:
      - ctl1
      - ctl2
      - ctl4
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
from ..module_utils._hosts.pacemaker import keep_members

ARGUMENT_SPEC: dict[str, Any] = {"members": {"type": "list", "elements": "str", "required": True}}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), keep_members)


if __name__ == "__main__":
    main()
