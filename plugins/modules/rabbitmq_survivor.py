#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: rabbitmq_survivor
short_description: Have RabbitMQ go on without lost members
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Run it on a member that is left.
options:
  state:
    description:
      - V(forgotten) takes O(nodes) out of the cluster and its queues. It needs a running majority.
      - V(emptied) stops this member and sets its data aside. Once all are emptied, they start as a new cluster.
    type: str
    choices:
      - forgotten
      - emptied
    required: true
  nodes:
    description: The node names of the lost members.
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
- name: Forget a member
  plumbline.cloud.rabbitmq_survivor:
    state: forgotten
    nodes:
      - rabbit@192.0.2.13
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
from ..module_utils._hosts.rabbitmq_survivor import converge

ARGUMENT_SPEC: dict[str, Any] = {
    "state": {"type": "str", "choices": ["forgotten", "emptied"], "required": True},
    "nodes": {"type": "list", "elements": "str", "default": []},
}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
