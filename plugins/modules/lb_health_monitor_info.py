#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: lb_health_monitor_info
short_description: List health monitors of pools
version_added: 0.1.0
description:
  - List health monitors of pools.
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
  name:
    description:
      - A name or id. If nothing has exactly this name, it is a shell pattern. Null and empty text are
        refused.
    type: str
  load_balancer:
    description:
      - The load balancer that it is in. Other names are then looked up only there. By name or id. Null
        and empty text are refused.
    type: str
    aliases:
      - loadbalancer
  pool:
    description:
      - Only those of this pool. By name or id. Null and empty text are refused.
    type: str
  filters:
    description:
      - Attributes that a resource must have, as the result names them. Null and empty text are refused.
    type: dict
  all_projects:
    description:
      - List those of every project, for admins.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Read a pool's monitor
  plumbline.cloud.lb_health_monitor_info:
    pool: web
  register: found
"""

RETURN = r"""
health_monitors:
  description: The matching resources, with the attribute names of openstacksdk.
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.query import QueryModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = QueryModule(OPENSTACK, "lb_health_monitor_info")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
