#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: rabbitmq_member
short_description: Start or restart this host's RabbitMQ member
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - After a cold start each member waits for the others, so start them in one task.
options:
  state:
    description:
      - V(compatible) writes O(cookie). It first stops a member that has another cookie or another choice
        of O(encrypted), as that could not talk to the others.
      - V(restarted) waits until all O(nodes) run and every queue keeps its majority without this member.
    type: str
    choices:
      - compatible
      - started
      - restarted
    required: true
  cookie:
    description: The Erlang cookie.
    type: str
  encrypted:
    description: Whether the members are to talk over TLS.
    type: bool
    default: false
  nodes:
    description: The node names of all members.
    type: list
    elements: str
    default: []
  watched:
    description: The files that it reads when it starts.
    type: list
    elements: str
    default: []
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Returns what changed in diff mode.
    support: full
"""

EXAMPLES = r"""
- name: Start the member
  plumbline.cloud.rabbitmq_member:
    state: started
"""

RETURN = r"""
changes:
  description: What changed, or would in check mode.
  returned: always
  type: list
  elements: str
running:
  description: Whether it runs, which in check mode it may not.
  returned: O(state) is not V(compatible)
  type: bool
stale:
  description: Whether it runs with older files.
  returned: O(state) is not V(compatible)
  type: bool
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._hosts.host import run_on_host
from ..module_utils._hosts.rabbitmq import converge

ARGUMENT_SPEC: dict[str, Any] = {
    "state": {"type": "str", "choices": ["compatible", "started", "restarted"], "required": True},
    "cookie": {"type": "str", "no_log": True},
    "encrypted": {"type": "bool", "default": False},
    "nodes": {"type": "list", "elements": "str", "default": []},
    "watched": {"type": "list", "elements": "str", "default": []},
}


def main() -> None:
    run_on_host(
        AnsibleModule(
            argument_spec=ARGUMENT_SPEC, required_if=[("state", "compatible", ["cookie"])], supports_check_mode=True
        ),
        converge,
    )


if __name__ == "__main__":
    main()
