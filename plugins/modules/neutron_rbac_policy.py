#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: neutron_rbac_policy
short_description: Let another project use a network or another resource of Neutron
version_added: 0.2.0
description:
  - A policy is known by O(id), or else by what it shares, its O(action) and its O(target_project_id).
    So each project gets a policy of its own, and the options that made one also remove it.
  - An option that is left out is left as it is.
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
    support: full
  action_group:
    description: Use C(group/plumbline.cloud.openstack) in C(module_defaults).
    support: full
    membership:
      - plumbline.cloud.openstack
options:
  project:
    description:
      - The name or id of the project to work in, for admins. Without it, the project of the credentials.
    type: str
    aliases:
      - project_id
  id:
    description:
      - The id of an existing policy.
    type: str
    aliases:
      - policy_id
  network:
    description:
      - The M(plumbline.cloud.network) to share. By name or id.
    type: str
  security_group:
    description:
      - The M(plumbline.cloud.security_group) to share. By name or id.
    type: str
  qos_policy:
    description:
      - The M(plumbline.cloud.qos_policy) to share. By name or id.
    type: str
  address_scope:
    description:
      - The M(plumbline.cloud.address_scope) to share. By name or id.
    type: str
  subnet_pool:
    description:
      - The M(plumbline.cloud.subnet_pool) to share. By name or id.
    type: str
  address_group:
    description:
      - The M(plumbline.cloud.address_group) to share. By name or id.
    type: str
  object_type:
    description:
      - The type of O(object_id). One of V(network), V(security_group), V(qos_policy), V(address_scope),
        V(subnetpool), V(address_group), in any letter case.
    type: str
  object_id:
    description:
      - The id of what to share, in place of its name.
    type: str
  action:
    description:
      - Without it, V(access_as_shared). V(access_as_external) is for networks. One of V(access_as_shared),
        V(access_as_external), in any letter case.
    type: str
  target_project_id:
    description:
      - The id of the project that may use it, or for admins its name. V(*) means every project. By name
        or id. Null and empty text are refused. Required to create.
    type: str
    aliases:
      - target_project
  target_all_project:
    description:
      - V(true) means every project.
    type: bool
    default: false
  state:
    description:
      - Whether the resource should exist. One of V(present), V(absent), in any letter case.
    type: str
    default: present
  allow_replace:
    description:
      - Delete and recreate a resource that differs in what cannot change in place, or that has failed.
        The new one keeps whatever the task leaves out. Without it such a difference fails the task, and
        check mode reports a C(replace) with a blocker.
    type: bool
    default: false
  ignore_changes:
    description:
      - Options that are used on creation, and never compared or audited.
    type: list
    elements: str
"""

EXAMPLES = r"""
- name: Let another project use a network
  plumbline.cloud.neutron_rbac_policy:
    network: backend
    target_project: admin
  register: sharing

- name: Take that back
  plumbline.cloud.neutron_rbac_policy:
    id: "{{ sharing.id }}"
    state: absent
"""

RETURN = r"""
rbac_policy:
  description: The resource, unless it is absent. In check mode a new one is a forecast.
  returned: success
  type: dict
id:
  description: The resource's id, or C(\(known after apply\)) for a new one in check mode.
  returned: success
  type: str
policy:
  description: The same as RV(rbac_policy).
  returned: success
  type: dict
target:
  description: 'In check mode only. Where the task acted: C(cloud), C(region), C(project) and C(project_id).'
  returned: success
  type: dict
changes:
  description: One entry for each resource that differs, with its C(kind), C(name), C(id), C(action) (C(create),
    C(update), C(replace) or C(delete)) and C(fields), which gives C(before) and C(after) for each field.
    Where it has any, it also lists the fields that a replacement is C(forced_by), its C(side_effects),
    its C(blockers), and as C(losses) the resources that go for good with it, each with C(kind), C(name),
    C(id) and C(holds_data). Its C(summary) says what was found and what is declared in sentences, and
    its C(risk) is C(exposes) or C(endangers) if what was found may do that to the stack.
  returned: success
  type: list
  elements: dict
blockers:
  description: In check mode, the reasons for which a real run would be refused.
  returned: success
  type: list
  elements: str
marked:
  description: 'The resources whose marks change, each with C(kind), C(name), C(id) and the names of those
    C(marks). That alone is no drift: a stack of an earlier release gains newer marks this way.'
  returned: success
  type: list
  elements: dict
unchecked:
  description: What could not be compared, each with C(kind), C(name), C(field) and C(reason).
  returned: success
  type: list
  elements: dict
graph:
  description: The declared resources, each with C(kind), C(name), C(id), C(refers_to) and C(depends_on),
    which holds positions in this list.
  returned: success
  type: list
  elements: dict
failures:
  description: The changes that failed, in the form of RV(changes), each with a C(msg).
  returned: success
  type: list
  elements: dict
skipped_changes:
  description: The changes that were not tried because one that they need failed.
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.resource import ResourceModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = ResourceModule(OPENSTACK, "neutron_rbac_policy")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
