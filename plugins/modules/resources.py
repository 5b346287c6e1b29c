#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: resources
short_description: List any resources that openstacksdk knows
version_added: 0.2.0
description:
  - It lists what the service shows this user, which for an admin may be every project's.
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
  service:
    description:
      - The service in openstacksdk's words, such as V(network).
    type: str
    required: true
  type:
    description:
      - The type as in the names of openstacksdk's functions, such as V(ip) for C(create_ip) and C(ips).
    type: str
    required: true
  parameters:
    description:
      - Filters and other arguments of openstacksdk's listing. One that it would pass over is refused.
        Null and empty text are refused.
    type: dict
"""

EXAMPLES = r"""
- name: List the external networks
  plumbline.cloud.resources:
    service: network
    type: network
    parameters:
      is_router_external: true
  register: found
"""

RETURN = r"""
resources:
  description: The resources, with the attribute names of openstacksdk. Attributes such as passwords are
    masked.
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.query import QueryModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = QueryModule(OPENSTACK, "resources")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
