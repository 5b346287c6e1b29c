#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: floating_ip_info
short_description: List floating IPs
version_added: 0.1.0
description:
  - List floating IPs.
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
  project:
    description:
      - The name or id of the project to work in, for admins. Without it, the project of the credentials.
        Null and empty text are refused.
    type: str
    aliases:
      - project_id
  all_projects:
    description:
      - List those of every project, for admins.
    type: bool
    default: false
  description:
    description:
      - Only those reserved under this name. Null and empty text are refused.
    type: str
  floating_ip_address:
    description:
      - Only this address. Null and empty text are refused.
    type: str
  fixed_ip_address:
    description:
      - Only those that lead to this address. Null and empty text are refused.
    type: str
  floating_network:
    description:
      - Only this network's. By name or id. Null and empty text are refused.
    type: str
  port:
    description:
      - Only those that lead to this port. By name or id. Null and empty text are refused.
    type: str
  router:
    description:
      - Only those that this router serves. By name or id. Null and empty text are refused.
    type: str
  status:
    description:
      - Only those in this state. One of V(active), V(down), in any letter case. Null and empty text are
        refused.
    type: str
"""

EXAMPLES = r"""
- name: Look up the address that is reserved under a name
  plumbline.cloud.floating_ip_info:
    description: shop
  register: found
"""

RETURN = r"""
floating_ips:
  description: The matching resources, with the attribute names of openstacksdk.
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.query import QueryModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = QueryModule(OPENSTACK, "floating_ip_info")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
