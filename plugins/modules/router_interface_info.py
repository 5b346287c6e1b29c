#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: router_interface_info
short_description: List the interfaces of routers
version_added: 0.2.0
description:
  - List the interfaces of routers.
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
  router:
    description:
      - Only this router's. By name or id. Null and empty text are refused.
    type: str
  filters:
    description:
      - Attributes that a resource must have, as the result names them. Null and empty text are refused.
    type: dict
"""

EXAMPLES = r"""
- name: List a router's interfaces
  plumbline.cloud.router_interface_info:
    router: shop
  register: found
"""

RETURN = r"""
router_interfaces:
  description: Each with its C(router_id), C(subnet_id), C(network_id), C(port_id) and C(ip_address).
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.query import QueryModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = QueryModule(OPENSTACK, "router_interface_info")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
