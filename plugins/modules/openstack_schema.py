#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: openstack_schema
short_description: Run the commands that set up an OpenStack service's databases, when they are due
version_added: 0.1.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Runs commands such as C(nova-manage db sync) in order, on the service's host.
  - They are due until all have succeeded, and again when the package's version, the steps or the databases'
    Alembic revisions differ from what they were then. Each must be safe to repeat.
requirements:
  - PyMySQL, except in check mode
options:
  package:
    description: The Debian package that holds the migrations.
    type: str
    required: true
  user:
    description: The system user to run the commands as.
    type: str
    required: true
  databases:
    description: The SQLAlchemy URLs of the service's MySQL databases.
    type: list
    elements: str
    required: true
  variables:
    description: Environment variables for the commands. Their values appear in no log and on no command
      line.
    type: dict
    default: {}
  steps:
    description: The steps, each with a command or a statement.
    type: list
    elements: dict
    required: true
    suboptions:
      argv:
        description: The program and its arguments.
        type: list
        elements: str
      statement:
        description: A statement for the first database.
        type: str
      unless:
        description: A query for the first database. If it finds a row, the step is left out.
        type: str
      failure:
        description: For a program that only logs a change that fails, and still ends with success.
        type: dict
        suboptions:
          pattern:
            description: A regular expression. The step fails if a line of the standard output has a match.
            type: str
            required: true
          advice:
            description: What to tell the user then.
            type: str
            required: true
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
    details: Where the commands have never succeeded, the databases are not asked.
  diff_mode:
    description: Returns what changed in diff mode.
    support: full
"""

EXAMPLES = r"""
- name: Find out whether Placement's schema needs work
  plumbline.cloud.openstack_schema:
    package: python3-placement
    user: placement
    databases:
      - '{{ placement_database_url }}'
    steps:
      - argv:
          - placement-manage
          - db
          - sync
  check_mode: true
"""

RETURN = r"""
changes:
  description: What changed, or would in check mode.
  returned: always
  type: list
  elements: str
commands:
  description: The commands that ran.
  returned: success
  type: list
  elements: str
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._hosts.host import run_on_host
from ..module_utils._hosts.schema import set_up

ARGUMENT_SPEC: dict[str, Any] = {
    "package": {"type": "str", "required": True},
    "user": {"type": "str", "required": True},
    "databases": {"type": "list", "elements": "str", "required": True, "no_log": True},
    "variables": {"type": "dict", "default": {}, "no_log": True},
    "steps": {
        "type": "list",
        "elements": "dict",
        "required": True,
        "required_one_of": [["argv", "statement"]],
        "mutually_exclusive": [["argv", "statement"]],
        "options": {
            "argv": {"type": "list", "elements": "str"},
            "statement": {"type": "str"},
            "unless": {"type": "str"},
            "failure": {
                "type": "dict",
                "options": {"pattern": {"type": "str", "required": True}, "advice": {"type": "str", "required": True}},
            },
        },
    },
}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), set_up)


if __name__ == "__main__":
    main()
