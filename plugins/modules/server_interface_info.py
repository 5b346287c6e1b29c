#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: server_interface_info
short_description: List a server's interfaces
version_added: 0.1.0
description:
  - List a server's interfaces.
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
  server:
    description:
      - The server. By name or id.
    type: str
    required: true
  network:
    description:
      - Only those on this network. By name or id. Null and empty text are refused.
    type: str
"""

EXAMPLES = r"""
- name: List a server's interfaces
  plumbline.cloud.server_interface_info:
    server: web1
  register: web1_interfaces
"""

RETURN = r"""
interfaces:
  description: In the server's order, each with C(id), C(server_id), C(network), C(network_id), C(port_id),
    C(mac_address), C(addresses) and C(floating_ip).
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.query import QueryModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = QueryModule(OPENSTACK, "server_interface_info")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
