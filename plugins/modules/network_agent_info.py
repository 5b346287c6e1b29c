#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: network_agent_info
short_description: List the agents of Neutron
version_added: 0.2.0
description:
  - It is for admins.
author:
  - The plumbline.cloud maintainers (@plumbline)
extends_documentation_fragment:
  - plumbline.cloud.openstack
attributes:
  check_mode:
    description: Returns the real plan and sends no write.
    support: full
  diff_mode:
    description: Shows each field before and after.
    support: N/A
    details: It changes nothing.
  action_group:
    description: Use C(group/plumbline.cloud.openstack) in C(module_defaults).
    support: full
    membership:
      - plumbline.cloud.openstack
options:
  id:
    description:
      - The agent's id. Null and empty text are refused.
    type: str
  host:
    description:
      - The host that it runs on. Null and empty text are refused.
    type: str
  binary:
    description:
      - Its program, such as V(neutron-l3-agent). Null and empty text are refused.
    type: str
  agent_type:
    description:
      - Its type, such as V(L3 agent) or V(DHCP agent). Null and empty text are refused.
    type: str
  filters:
    description:
      - Attributes that a resource must have, as the result names them. Null and empty text are refused.
    type: dict
"""

EXAMPLES = r"""
- name: List the agents that have stopped reporting
  plumbline.cloud.network_agent_info:
    filters:
      is_alive: false
  register: found
"""

RETURN = r"""
agents:
  description: The matching resources, with the attribute names of openstacksdk.
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.query import QueryModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = QueryModule(OPENSTACK, "network_agent_info")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
