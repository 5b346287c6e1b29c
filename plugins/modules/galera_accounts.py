#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: galera_accounts
short_description: Make a Galera cluster's databases and accounts match a list
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Run it on one member. It also creates the table in which the members elect their writer.
  - A listed user gets exactly the given hosts and databases. Other users are left alone, and no database
    is dropped.
requirements:
  - PyMySQL
options:
  databases:
    description: The databases.
    type: list
    elements: str
    default: []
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
      databases:
        description: The databases on which it has all privileges.
        type: list
        elements: str
        required: true
      hosts:
        description: Addresses or host patterns that it connects from. By default O(hosts).
        type: list
        elements: str
  hosts:
    description: Where users connect from by default.
    type: list
    elements: str
    required: true
  local_users:
    description: System users who may log in through the local socket, with no privileges.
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
- name: Create Nova's database
  plumbline.cloud.galera_accounts:
    databases:
      - nova
    users:
      - name: nova
        password: '{{ nova_ha_secrets.nova_database }}'
        databases:
          - nova
    hosts:
      - 192.0.2.11
"""

RETURN = r"""
changes:
  description: What changed, or would in check mode.
  returned: always
  type: list
  elements: str
"""

from typing import Any

from ..module_utils._hosts.galera_accounts import converge
from ..module_utils._hosts.host import UnloggedModule, run_on_host

ARGUMENT_SPEC: dict[str, Any] = {
    "databases": {"type": "list", "elements": "str", "default": []},
    "users": {
        "type": "list",
        "elements": "dict",
        "default": [],
        "options": {
            "name": {"type": "str", "required": True},
            "password": {"type": "str", "required": True, "no_log": True},
            "databases": {"type": "list", "elements": "str", "required": True},
            "hosts": {"type": "list", "elements": "str"},
        },
    },
    "hosts": {"type": "list", "elements": "str", "required": True},
    "local_users": {"type": "list", "elements": "str", "default": []},
}


def main() -> None:
    run_on_host(UnloggedModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
