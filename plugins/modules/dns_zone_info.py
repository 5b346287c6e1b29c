#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: dns_zone_info
short_description: List DNS zones
version_added: 0.2.0
description:
  - Zones that other projects share with this one are listed too.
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
      - A name, id or shell pattern. Letter case and the final dot do not matter. Null and empty text
        are refused.
    type: str
  type:
    description:
      - Only zones of this type. One of V(PRIMARY), V(SECONDARY), in any letter case. Null and empty text
        are refused.
    type: str
  email:
    description:
      - Only zones with this address. Null and empty text are refused.
    type: str
  ttl:
    description:
      - Only zones with this TTL. Null and empty text are refused.
    type: int
  description:
    description:
      - Only zones with this description. Null and empty text are refused.
    type: str
"""

EXAMPLES = r"""
- name: List the zones whose names start with shop
  plumbline.cloud.dns_zone_info:
    name: shop*
  register: found
"""

RETURN = r"""
zones:
  description: The matching resources, with the attribute names of openstacksdk.
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.query import QueryModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = QueryModule(OPENSTACK, "dns_zone_info")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
