#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: systemd_units
short_description: Enable and start systemd units, and find or refresh those that run with older files
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - A unit is stale if one of its files was written after it started or was last reloaded. Unlike a handler,
    that outlasts an interrupted run.
  - Its file in C(/etc/systemd/system) and its drop-in C(plumbline.conf) always count.
options:
  units:
    description: The units. Those that are stopped start side by side.
    type: list
    elements: dict
    default: []
    suboptions:
      name:
        description: The unit, without C(.service).
        type: str
        required: true
      files:
        description: Further files that it reads.
        type: list
        elements: str
        default: []
      reloads:
        description: Whether a reload is enough to take them up.
        type: bool
        default: false
      check:
        description: A command that changes nothing. If it fails, the unit is stale.
        type: list
        elements: str
      ready:
        description: A command that is repeated after a start or refresh until it succeeds.
        type: list
        elements: str
      listens_at:
        description: C(ADDRESS:PORT) of a TCP listener that must have no connection before a refresh.
        type: str
      idle:
        description: A command that is repeated before a refresh until it succeeds.
        type: list
        elements: str
  state:
    description: V(stopped) stops the O(units) side by side, once O(units[].listens_at) is idle. They still
      start at boot.
    type: str
    choices:
      - started
      - stopped
    default: started
  absent:
    description: Services to stop and disable, and whose file in C(/etc/systemd/system) to remove.
    type: list
    elements: str
    default: []
  refresh:
    description: Whether to restart or reload the stale units.
    type: bool
    default: false
  timeout:
    description: Seconds to wait for O(units[].ready).
    type: int
    default: 600
  idle_timeout:
    description: Seconds to wait for O(units[].listens_at) and O(units[].idle). After that the task fails,
      and nothing is restarted.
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
- name: Run memcached with its present settings
  plumbline.cloud.systemd_units:
    units:
      - name: memcached
        files:
          - /etc/memcached.conf
    refresh: true
"""

RETURN = r"""
changes:
  description: What changed, or would in check mode.
  returned: always
  type: list
  elements: str
stale:
  description: The units that still run with older files.
  returned: success
  type: list
  elements: str
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._hosts.host import run_on_host
from ..module_utils._hosts.systemd import converge

ARGUMENT_SPEC: dict[str, Any] = {
    "units": {
        "type": "list",
        "elements": "dict",
        "default": [],
        "options": {
            "name": {"type": "str", "required": True},
            "files": {"type": "list", "elements": "str", "default": []},
            "reloads": {"type": "bool", "default": False},
            "check": {"type": "list", "elements": "str"},
            "ready": {"type": "list", "elements": "str"},
            "listens_at": {"type": "str"},
            "idle": {"type": "list", "elements": "str"},
        },
    },
    "state": {"type": "str", "choices": ["started", "stopped"], "default": "started"},
    "absent": {"type": "list", "elements": "str", "default": []},
    "refresh": {"type": "bool", "default": False},
    "timeout": {"type": "int", "default": 600},
    "idle_timeout": {"type": "int", "default": 3600},
}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
