#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: ovn_databases
short_description: Create this host's members of OVN's database clusters
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Where a member has no database yet, it gets one that joins the others.
  - A new cluster is created only if all members were asked and none has one. No database is ever replaced.
options:
  name:
    description: This host's name in O(members).
    type: str
    required: true
  members:
    description: Each member's name and IPv4 address.
    type: dict
    required: true
  found:
    description: What M(plumbline.cloud.ovn_databases_info) returned, by member.
    type: dict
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
- name: Create a cluster of one
  plumbline.cloud.ovn_databases:
    name: ctl1
    members:
      ctl1: 192.0.2.11
    found:
      ctl1: '{{ asked.databases }}'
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
from ..module_utils._hosts.ovn_databases import converge

ARGUMENT_SPEC: dict[str, Any] = {
    "name": {"type": "str", "required": True},
    "members": {"type": "dict", "required": True},
    "found": {"type": "dict", "required": True},
}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
