#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: neutron_rbac_policies_info
short_description: List RBAC policies
version_added: 0.2.0
description:
  - Without O(project), admins get those of every project.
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
  policy_id:
    description:
      - The id of one policy. Null and empty text are refused.
    type: str
  action:
    description:
      - Only those with this action. One of V(access_as_shared), V(access_as_external), in any letter
        case. Null and empty text are refused.
    type: str
  object_type:
    description:
      - Only those that share such a resource. One of V(network), V(security_group), V(qos_policy), V(address_scope),
        V(subnetpool), V(address_group), in any letter case. Null and empty text are refused.
    type: str
  object_id:
    description:
      - Only those that share this resource. Null and empty text are refused.
    type: str
  target_project_id:
    description:
      - Only those for the project with this id, or with V(*) for all. Null and empty text are refused.
    type: str
"""

EXAMPLES = r"""
- name: List the policies that share networks
  plumbline.cloud.neutron_rbac_policies_info:
    object_type: network
  register: found
"""

RETURN = r"""
rbac_policies:
  description: The matching resources, with the attribute names of openstacksdk.
  returned: success
  type: list
  elements: dict
policies:
  description: The same as RV(rbac_policies).
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.query import QueryModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = QueryModule(OPENSTACK, "neutron_rbac_policies_info")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
