#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: cluster_member_info
short_description: Check this host's place in a member list, and find its interfaces
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Fails on a list that lacks this host, has an even number of members, repeats an address, or gives
    this host an address that it does not have.
  - It also fails on a new address or name for a member that is running.
options:
  name:
    description: This host's name in the list.
    type: str
    required: true
  members:
    description: Each member's name and IPv4 address.
    type: dict
    required: true
  variable:
    description: The variable that messages name.
    type: str
    default: members
  odd:
    description: Whether the number of members must be odd.
    type: bool
    default: true
  identity:
    description: What the other members know this one by, which cannot change while it runs.
    type: dict
    suboptions:
      unit:
        description: The member's systemd unit.
        type: str
        required: true
      file:
        description: Its settings. A file that no role of this collection wrote is not compared.
        type: path
        required: true
      lines:
        description: The lines that the file must keep.
        type: list
        elements: str
        required: true
  virtual_ips:
    description: Addresses with prefix lengths that this host must be able to hold, one a network.
    type: list
    elements: str
    default: []
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Returns what changed in diff mode.
    support: N/A
    details: It changes nothing.
"""

EXAMPLES = r"""
- name: Check the members
  plumbline.cloud.cluster_member_info:
    name: ctl1
    members:
      ctl1: 192.0.2.11
      ctl2: 192.0.2.12
      ctl3: 192.0.2.13
"""

RETURN = r"""
interface:
  description: The interface of this member's address.
  returned: success
  type: str
virtual_ip_interfaces:
  description: The interface for each virtual IP.
  returned: success
  type: dict
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._hosts.host import run_on_host
from ..module_utils._hosts.members import inspect

ARGUMENT_SPEC: dict[str, Any] = {
    "name": {"type": "str", "required": True},
    "members": {"type": "dict", "required": True},
    "variable": {"type": "str", "default": "members"},
    "odd": {"type": "bool", "default": True},
    "identity": {
        "type": "dict",
        "options": {
            "unit": {"type": "str", "required": True},
            "file": {"type": "path", "required": True},
            "lines": {"type": "list", "elements": "str", "required": True},
        },
    },
    "virtual_ips": {"type": "list", "elements": "str", "default": []},
}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), inspect)


if __name__ == "__main__":
    main()
