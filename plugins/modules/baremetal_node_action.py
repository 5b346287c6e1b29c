#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: baremetal_node_action
short_description: Deploy or undeploy a bare-metal node, and set its power and maintenance
version_added: 0.2.0
description:
  - Deploying, rebuilding and undeploying lose what is on the node's disks, and check mode shows that.
  - An outcome that already holds changes nothing.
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
      - The node. By name or id.
    type: str
    aliases:
      - id
      - uuid
    required: true
  state:
    description:
      - V(present) and V(on) deploy O(instance_info), if that is given. Only V(absent) undeploys, and
        V(off) fails on a deployed node. V(maintenance) is the same as O(maintenance=true). One of V(present),
        V(absent), V(maintenance), V(on), V(off), in any letter case.
    type: str
    default: present
  deploy:
    description:
      - V(false) neither deploys nor undeploys. A task that then asks for nothing else powers the node
        on.
    type: bool
    default: true
  instance_info:
    description:
      - What to deploy, such as C(image_source), C(image_checksum) and C(image_disk_format). On a deployed
        node only C(image_source) is compared, as Ironic rewrites the rest.
    type: dict
  config_drive:
    description:
      - A URL, a gzipped ISO image in base64, or a mapping with C(meta_data), C(user_data) and C(network_data).
    type: raw
  rebuild:
    description:
      - Deploy anew if the node runs another C(image_source). Without this, that difference fails the
        task.
    type: bool
    default: false
  allow_cleaning:
    description:
      - Whether this node's disks may be erased. Most clouds clean a node on its way to V(available),
        so that way is refused without this, unless the node has automated cleaning turned off.
    type: bool
    default: false
  power:
    description:
      - V(present) means V(on), V(absent) V(off), and V(maintenance) nothing. One of V(present), V(absent),
        V(maintenance), V(on), V(off), in any letter case.
    type: str
  maintenance:
    description:
      - Whether the node is in maintenance.
    type: bool
  maintenance_reason:
    description:
      - Why it is in maintenance.
    type: str
  timeout:
    description:
      - Seconds allowed for reading the cloud, and again for changing each resource, retries and waits
        included.
    type: int
    default: 1800
    aliases: []
"""

EXAMPLES = r"""
- name: Deploy an image
  plumbline.cloud.baremetal_node_action:
    name: rack4-02
    instance_info:
      image_source: https://images.example.org/debian-13.qcow2
      image_checksum: https://images.example.org/SHA256SUMS
    config_drive:
      meta_data:
        hostname: db-1

- name: Undeploy it, which loses what is on its disks
  plumbline.cloud.baremetal_node_action:
    name: rack4-02
    state: absent

- name: Power it off for a repair
  plumbline.cloud.baremetal_node_action:
    name: rack4-02
    power: "off"
    maintenance: true
    maintenance_reason: A fan has failed
"""

RETURN = r"""
node:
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

MODULE = ResourceModule(OPENSTACK, "baremetal_node_action")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
