#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: ovn_survivor
short_description: Have OVN go on without lost members of its databases
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Run it on a host that is left. A database that it gives up is kept beside the new one.
options:
  state:
    description:
      - V(forgotten) takes the members at O(lost) out of both clusters. It needs a running majority.
      - Without a majority, V(emptied) sets the databases aside on all members but one. V(alone) does so on that one,
        and makes new, empty clusters there. Stop OVN's clients first.
      - V(reported) then notes in Neutron's O(database) that OVN has to be rebuilt, if it has.
    type: str
    choices:
      - forgotten
      - emptied
      - alone
      - reported
    required: true
  lost:
    description: The IPv4 addresses of the lost members.
    type: list
    elements: str
    default: []
  address:
    description: This member's IPv4 address, for V(alone).
    type: str
  database:
    description: The SQLAlchemy URL of Neutron's database, for V(reported).
    type: str
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Returns what changed in diff mode.
    support: full
"""

EXAMPLES = r"""
- name: Forget a member
  plumbline.cloud.ovn_survivor:
    state: forgotten
    lost:
      - 192.0.2.13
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
from ..module_utils._hosts.ovn_survivor import converge

ARGUMENT_SPEC: dict[str, Any] = {
    "state": {"type": "str", "choices": ["forgotten", "emptied", "alone", "reported"], "required": True},
    "lost": {"type": "list", "elements": "str", "default": []},
    "address": {"type": "str"},
    "database": {"type": "str", "no_log": True},
}


def main() -> None:
    run_on_host(
        AnsibleModule(
            argument_spec=ARGUMENT_SPEC,
            required_if=[("state", "alone", ["address"]), ("state", "reported", ["database"])],
            supports_check_mode=True,
        ),
        converge,
    )


if __name__ == "__main__":
    main()
