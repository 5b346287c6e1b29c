#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: stack
short_description: Manage a Heat stack
version_added: 0.2.0
description:
  - A stack that has this template, these files and these values is left alone, and one that has failed
    is updated. Check mode shows what Heat's preview says of each resource, nested ones too.
  - An update in which Heat replaces a resource or rebuilds a server needs O(allow_replace). An update
    or a deletion in which it deletes data, such as a volume, needs O(allow_data_loss).
  - The result has the stack's C(outputs), and as C(output_values) a mapping of their names to their values.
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
  name:
    description:
      - The name, matched exactly, or the id of an existing one.
    type: str
    required: true
  template:
    description:
      - The path or URL of the template. Nested templates and the files of C(get_file) are read relative
        to it. Required to create.
    type: str
  environment:
    description:
      - The paths or URLs of environment files. A later one overrides an earlier one.
    type: list
    elements: str
  parameters:
    description:
      - Values for the template's parameters, which override those in O(environment). Once either option
        is given, a parameter that neither sets has its default. The values of hidden parameters are never
        shown.
    type: dict
  tags:
    description:
      - The exact tags.
    type: list
    elements: str
    aliases:
      - tag
  rollback:
    description:
      - Whether Heat takes back a change that fails.
    type: bool
    default: false
  allow_data_loss:
    description:
      - Let an update or a deletion delete the stack's volumes, images, shares, containers, secrets and
        zones.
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
  protect:
    description:
      - V(true) is kept as a mark. Nothing in the collection then deletes or replaces the resource, until
        an earlier run has set V(false).
    type: bool
  timeout:
    description:
      - Seconds allowed for reading the cloud, and again for changing each resource, retries and waits
        included.
    type: int
    default: 3600
    aliases: []
"""

EXAMPLES = r"""
- name: Write a template
  ansible.builtin.copy:
    dest: queue.yaml
    mode: "0644"
    content: |
      heat_template_version: 2018-08-31
      parameters:
        size: {type: number}
      resources:
        disk:
          type: OS::Cinder::Volume
          properties: {size: {get_param: size}}
      outputs:
        volume: {value: {get_resource: disk}}

- name: Build a stack from it
  plumbline.cloud.stack:
    name: queue
    template: queue.yaml
    parameters: {size: 1}
    tags: [shop]
  register: queue

- name: Use one of its outputs
  ansible.builtin.debug:
    var: queue.stack.output_values.volume

- name: Delete the stack, and with it the volume
  plumbline.cloud.stack:
    name: queue
    state: absent
    allow_data_loss: true
"""

RETURN = r"""
stack:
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

MODULE = ResourceModule(OPENSTACK, "stack")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
