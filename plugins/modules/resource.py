#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: resource
short_description: Manage any resource that openstacksdk knows
version_added: 0.2.0
description:
  - Prefer a type's own module, which takes names for references and can be listed in a topology.
  - The resource is found by the C(id) in O(attributes), or else by the C(name), or else by all that are
    not null. Only an id reaches into another project, unless O(attributes) has that C(project_id).
  - It is not deleted where its own module would refuse, as when it is protected or in use, or would take
    data along. Marks are neither compared nor removed.
  - Attributes such as passwords are masked in results, diffs and errors. One that the cloud never shows
    is written in every run, unless it is in O(non_updateable_attributes).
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
  attributes:
    description:
      - The attributes, as openstacksdk names them. Here null is a value, which clears an attribute.
    type: dict
    required: true
  updateable_attributes:
    description:
      - The only attributes that are compared with an existing resource.
    type: list
    elements: str
  non_updateable_attributes:
    description:
      - Attributes that are used on creation, and never compared.
    type: list
    elements: str
  state:
    description:
      - Whether the resource should exist. One of V(present), V(absent), in any letter case.
    type: str
    default: present
  wait:
    description:
      - Wait until its status is no longer a passing one, or until it is gone.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Create an address group
  plumbline.cloud.resource:
    service: network
    type: address_group
    attributes:
      name: branches
      description: The branch offices
      addresses: [192.0.2.0/24]
    non_updateable_attributes: [addresses]
  register: branches

- name: Delete it by its id
  plumbline.cloud.resource:
    service: network
    type: address_group
    attributes:
      id: "{{ branches.resource.id }}"
    state: absent
"""

RETURN = r"""
resource:
  description: The resource, unless it is absent. In check mode a new one is a forecast.
  returned: success
  type: dict
id:
  description: The resource's id, or C(\(known after apply\)) for a new one in check mode.
  returned: success
  type: str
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

MODULE = ResourceModule(OPENSTACK, "resource")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
