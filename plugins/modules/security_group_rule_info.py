#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: security_group_rule_info
short_description: List security group rules
version_added: 0.1.0
description:
  - List security group rules.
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
  id:
    description:
      - The id of one rule. Null and empty text are refused.
    type: str
    aliases:
      - rule
  security_group:
    description:
      - Only this group's rules. By name or id. Null and empty text are refused.
    type: str
  revision_number:
    description:
      - The revision to match. Null and empty text are refused.
    type: int
  direction:
    description:
      - Only rules with this value. One of V(ingress), V(egress), in any letter case. Null and empty text
        are refused.
    type: str
  ether_type:
    description:
      - Only rules with this value. One of V(IPv4), V(IPv6), in any letter case. Null and empty text are
        refused.
    type: str
    aliases:
      - ethertype
  protocol:
    description:
      - Only rules with this value. Null and empty text are refused.
    type: str
  port_range_min:
    description:
      - Only rules with this value. Null and empty text are refused.
    type: int
  port_range_max:
    description:
      - Only rules with this value. Null and empty text are refused.
    type: int
  remote_ip_prefix:
    description:
      - Only rules with this value. Null and empty text are refused.
    type: str
  remote_group:
    description:
      - Only rules with this value. By name or id. Null and empty text are refused.
    type: str
  remote_address_group:
    description:
      - Only rules with this value. By name or id. Null and empty text are refused.
    type: str
  description:
    description:
      - Only rules with this value. Null and empty text are refused.
    type: str
"""

EXAMPLES = r"""
- name: List what a security group lets in
  plumbline.cloud.security_group_rule_info:
    security_group: web
    direction: ingress
  register: found
"""

RETURN = r"""
security_group_rules:
  description: The matching resources, with the attribute names of openstacksdk.
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.query import QueryModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = QueryModule(OPENSTACK, "security_group_rule_info")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
