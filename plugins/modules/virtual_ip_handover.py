#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: virtual_ip_handover
short_description: Give the virtual IPs up at a moment when they carry no request
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - On the holder, new connections wait for up to ten seconds while the requests under way finish. HAProxy and the
    manager of the addresses then stop. If a request takes longer, it tries again every ten seconds.
  - On another host it does nothing.
requirements:
  - nftables
options:
  addresses:
    description: The virtual IPs, without a prefix length.
    type: list
    elements: str
    required: true
  members:
    description: The members' own addresses. Their connections are the last to wait, as a request may need further
      ones.
    type: list
    elements: str
    required: true
  manager:
    description: The unit that holds the addresses.
    type: str
    choices:
      - keepalived
      - pacemaker
    required: true
  slow:
    description: Services with long requests, such as uploads. No connection is kept waiting while one has a session.
    type: list
    elements: str
    default: []
  lasting:
    description: Services whose sessions are not waited for, such as consoles.
    type: list
    elements: str
    default: []
  timeout:
    description: Seconds after which it goes on with a warning, and cuts the requests off.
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
- name: Let another member take over
  plumbline.cloud.virtual_ip_handover:
    addresses:
      - 192.0.2.10
    members:
      - 192.0.2.11
      - 192.0.2.12
      - 192.0.2.13
    manager: keepalived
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

from ..module_utils._hosts.handover import converge
from ..module_utils._hosts.host import run_on_host

ARGUMENT_SPEC: dict[str, Any] = {
    "addresses": {"type": "list", "elements": "str", "required": True},
    "members": {"type": "list", "elements": "str", "required": True},
    "manager": {"type": "str", "choices": ["keepalived", "pacemaker"], "required": True},
    "slow": {"type": "list", "elements": "str", "default": []},
    "lasting": {"type": "list", "elements": "str", "default": []},
    "timeout": {"type": "int", "default": 3600},
}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
