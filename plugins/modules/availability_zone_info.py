#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: availability_zone_info
short_description: List the availability zones for servers
version_added: 0.1.0
description:
  - List the availability zones for servers.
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
      - The name of one zone. Null and empty text are refused.
    type: str
"""

EXAMPLES = r"""
- name: List the zones in which servers can boot
  plumbline.cloud.availability_zone_info:
  register: found
"""

RETURN = r"""
availability_zones:
  description: The zones, each with C(name), C(available) and Nova's C(state).
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.query import QueryModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = QueryModule(OPENSTACK, "availability_zone_info")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
