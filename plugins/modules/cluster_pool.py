#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: cluster_pool
short_description: Keep spare clusters ready to be claimed
version_added: 0.1.0
description:
  - Each run builds what claims have taken, and replaces spare clusters that have a failed machine.
  - Claimed clusters are never touched, not even by O(state=absent).
  - The result has C(name), C(spare), C(claimed) and C(clusters), each of which has C(name), C(claim)
    and C(state) (C(running), C(hibernated), C(busy), C(failed), C(mixed) or C(unfinished)).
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
      - The pool's name.
    type: str
    required: true
  size:
    description:
      - How many spare clusters, up to 100. Required to create.
    type: int
  running_count:
    description:
      - How many of them run, oldest first. The rest hibernate.
    type: int
    default: 0
  max_size:
    description:
      - The most clusters in all, claimed ones included.
    type: int
  template:
    description:
      - The entries of a topology, or the contents of a topology file. In each cluster, names start with
        the cluster's name, and references among the entries follow. Required to create.
    type: raw
  warm_up:
    description:
      - Seconds for which each machine of a new spare runs before it is stopped or can be claimed, so
        that its user data can finish. They do not count against O(timeout).
    type: int
    default: 0
  follow_image:
    description:
      - Whether a newer image under the declared name is a difference. Without it, only new resources
        get that image.
    type: bool
  state:
    description:
      - With V(absent), the spare clusters are destroyed. One of V(present), V(absent), in any letter
        case.
    type: str
    default: present
  allow_replace:
    description:
      - Replace the spare clusters that came from another template, or that have failed and hold data.
    type: bool
    default: false
  concurrency:
    description:
      - How many resources change at once.
    type: int
    default: 16
"""

EXAMPLES = r"""
- name: Keep a spare cluster running, and never have more than five in all
  plumbline.cloud.cluster_pool:
    name: ci
    size: 1
    running_count: 1
    max_size: 5
    template:
      - network: {name: nodes}
      - subnet: {name: nodes, network: nodes, cidr: 10.8.0.0/24}
      - machine_pool:
          name: nodes
          replicas: 1
          template: {image: cirros, flavor: m1.tiny, network: nodes}
"""

RETURN = r"""
cluster_pool:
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

MODULE = ResourceModule(OPENSTACK, "cluster_pool")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
