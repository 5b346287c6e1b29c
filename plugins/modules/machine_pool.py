#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: machine_pool
short_description: Manage a pool of like machines
version_added: 0.1.0
description:
  - Machines are called C(CLUSTER-POOL-NUMBER), are built concurrently, and are found by their marks.
  - Failed machines are replaced, but one that has run and whose boot volume would go needs O(allow_replace).
    Scaling down takes them first, and then keeps the zones even.
  - Where the template differs from a machine in what cannot change while it serves, check mode reports
    C(replace), and O(allow_replace) rolls the pool. A new machine that fails halts the roll.
  - The result has C(name), C(cluster), C(replicas) and C(machines).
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
      - The pool's name within its cluster.
    type: str
    required: true
  cluster:
    description:
      - The cluster. In a topology, that topology by default.
    type: str
  replicas:
    description:
      - How many machines, up to 1000.
    type: int
  min_replicas:
    description:
      - With O(max_replicas), a range in which any count is left alone.
    type: int
  max_replicas:
    description:
      - The upper end of that range.
    type: int
  max_surge:
    description:
      - How many machines too many a roll may have.
    type: int
    default: 1
  max_unavailable:
    description:
      - How many machines too few a roll may have.
    type: int
    default: 0
  follow_image:
    description:
      - Whether a newer image under the declared name is a difference. Without it, only new resources
        get that image.
    type: bool
  template:
    description:
      - The options of M(plumbline.cloud.server), without C(name). Required to build a machine. Its root
        volume and a floating IP that was allocated for it go with a machine, unless C(terminate_volume)
        or C(delete_ips) says otherwise.
    type: dict
  availability_zones:
    description:
      - The zones to spread the machines over.
    type: list
    elements: str
  labels:
    description:
      - Added to the template's metadata. Nova allows no C(/) in a key, so that is stored as C(:).
    type: dict
  lb_pools:
    description:
      - The exact pools of load balancers that the machines are members of. Without it, memberships stay,
        and new machines join the pools that the others are in.
    type: list
    elements: dict
    suboptions:
      load_balancer:
        description:
          - The load balancer, if several have such a pool. By name or id.
        type: str
      pool:
        description:
          - The load balancer's pool. By name or id.
        type: str
        required: true
      protocol_port:
        description:
          - The port that gets the traffic.
        type: int
        required: true
      network:
        description:
          - The network whose address to use. Without it, a machine's first address, IPv4 if it has both.
            By name or id. Null and empty text are refused.
        type: str
      subnet_id:
        description:
          - The subnet whose address to use. By name or id. Null and empty text are refused.
        type: str
        aliases:
          - subnet
      weight:
        description:
          - Each machine's share of new connections.
        type: int
      backup:
        description:
          - Whether it gets traffic only while all others are down.
        type: bool
      monitor_port:
        description:
          - Another port for health checks. V(0) means none.
        type: int
  drain_time:
    description:
      - Seconds between draining a machine's member and deleting it, in which open connections can end.
    type: int
    default: 30
  wait_for_health:
    description:
      - Whether a roll waits until the load balancer calls a new machine healthy. V(false) is for a provider
        that reports no health.
    type: bool
    default: true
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
  concurrency:
    description:
      - How many resources change at once.
    type: int
    default: 16
"""

EXAMPLES = r"""
- name: Two workers, one in each zone, rolled one at a time when the template changes
  plumbline.cloud.machine_pool:
    name: workers
    cluster: prod
    replicas: 2
    availability_zones: [nova, zone-b]
    labels:
      node-role.kubernetes.io/worker: ""
    template:
      image: cirros
      flavor: m1.tiny
      network: shop
      userdata: |
        #cloud-config
        runcmd: [join-the-cluster]
    allow_replace: true

- name: Leave the count to an autoscaler, within bounds
  plumbline.cloud.machine_pool:
    name: workers
    cluster: prod
    min_replicas: 2
    max_replicas: 10
"""

RETURN = r"""
machine_pool:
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

MODULE = ResourceModule(OPENSTACK, "machine_pool")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
