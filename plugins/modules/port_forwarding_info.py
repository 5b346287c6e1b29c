#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: port_forwarding_info
short_description: List port forwardings
version_added: 0.2.0
description:
  - List port forwardings.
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
  all_projects:
    description:
      - List those of every project, for admins.
    type: bool
    default: false
  floating_ip:
    description:
      - Only this floating IP's. By name or id. Null and empty text are refused.
    type: str
  port_forwarding_id:
    description:
      - The id of one forwarding. Null and empty text are refused.
    type: str
  external_port:
    description:
      - Only those of this port of the floating IP. Null and empty text are refused.
    type: int
  internal_port_id:
    description:
      - Only those that lead to the port of Neutron with this id. Null and empty text are refused.
    type: str
  protocol:
    description:
      - Only those of this protocol. One of V(tcp), V(udp), V(sctp), V(dccp), V(icmp), V(ipv6-icmp), in
        any letter case. Null and empty text are refused.
    type: str
"""

EXAMPLES = r"""
- name: List what an address forwards
  plumbline.cloud.port_forwarding_info:
    floating_ip: gate
  register: found
"""

RETURN = r"""
port_forwardings:
  description: The matching resources, with the attribute names of openstacksdk.
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.query import QueryModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = QueryModule(OPENSTACK, "port_forwarding_info")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
