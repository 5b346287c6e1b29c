#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: rabbitmq_accounts
short_description: Make a RabbitMQ cluster's accounts match a list
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Run it on one member. It deletes C(guest), and leaves other users alone.
options:
  users:
    description: The accounts.
    type: list
    elements: dict
    default: []
    suboptions:
      name:
        description: The user's name.
        type: str
        required: true
      password:
        description: The user's password.
        type: str
        required: true
      vhost:
        description: The virtual host in which it may do everything. It is created if missing.
        type: str
        default: /
  nodes:
    description: Nodes that must be running in this member's cluster first.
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
- name: Create OpenStack's account
  plumbline.cloud.rabbitmq_accounts:
    users:
      - name: openstack
        password: '{{ nova_ha_secrets.queue }}'
"""

RETURN = r"""
changes:
  description: What changed, or would in check mode.
  returned: always
  type: list
  elements: str
"""

from typing import Any

from ..module_utils._hosts.host import UnloggedModule, run_on_host
from ..module_utils._hosts.rabbitmq_accounts import converge

ARGUMENT_SPEC: dict[str, Any] = {
    "users": {
        "type": "list",
        "elements": "dict",
        "default": [],
        "options": {
            "name": {"type": "str", "required": True},
            "password": {"type": "str", "required": True, "no_log": True},
            "vhost": {"type": "str", "default": "/"},
        },
    },
    "nodes": {"type": "list", "elements": "str", "default": []},
}


def main() -> None:
    run_on_host(UnloggedModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
