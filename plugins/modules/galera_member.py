#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: galera_member
short_description: Stop, start or restart this host's Galera member
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Joining a cluster overwrites a member's data. So hold the members first, and compare their positions.
  - P(plumbline.cloud.galera_first_member#filter) does that.
requirements:
  - PyMySQL
options:
  state:
    description:
      - V(stopped) stops the member, keeps it from starting even at boot, and returns its position.
      - V(held) does the same unless it is in a working cluster.
      - V(bootstrapped) starts a cluster from its data, and V(joined) joins one.
      - V(restarted) refuses unless all members are in the cluster. These three end the hold.
    type: str
    choices:
      - held
      - stopped
      - bootstrapped
      - joined
      - restarted
    required: true
  size:
    description: The number of members.
    type: int
    default: 3
  watched:
    description: The files that it reads when it starts.
    type: list
    elements: str
    default: []
  timeout:
    description: Seconds that it may take to start and copy the data.
    type: int
    default: 900
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Returns what changed in diff mode.
    support: full
"""

EXAMPLES = r"""
- name: Join the cluster
  plumbline.cloud.galera_member:
    state: joined
"""

RETURN = r"""
changes:
  description: What changed, or would in check mode.
  returned: always
  type: list
  elements: str
position:
  description: How far its data goes.
  returned: O(state) is V(held) or V(stopped)
  type: dict
stale:
  description: Whether it runs with older files.
  returned: in the other states
  type: bool
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._hosts.galera import converge
from ..module_utils._hosts.host import run_on_host

ARGUMENT_SPEC: dict[str, Any] = {
    "state": {"type": "str", "choices": ["held", "stopped", "bootstrapped", "joined", "restarted"], "required": True},
    "size": {"type": "int", "default": 3},
    "watched": {"type": "list", "elements": "str", "default": []},
    "timeout": {"type": "int", "default": 900},
}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
