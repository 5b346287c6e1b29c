#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: nutanix_machine_pool
short_description: Manage a pool of like machines on Nutanix
version_added: 0.1.0
description:
  - Machines are called C(CLUSTER-POOL-NUMBER), are built concurrently, and are found by their marks.
  - Failed machines are replaced, but one that has run and whose boot volume would go needs O(allow_replace).
    Scaling down takes them first, and then keeps the zones even.
  - Where the template differs from a machine in what cannot change while it serves, check mode reports
    C(replace), and O(allow_replace) rolls the pool. A new machine that fails halts the roll.
  - The result has C(name), C(cluster), C(replicas) and C(machines).
  - This module is not yet verified on a real Prism Central. It is tested against a stand-in, and against
    the models of Nutanix's own SDKs. C(ansible-playbook plumbline.cloud.nutanix_verify) verifies it on
    yours.
  - An option that is left out is left as it is.
author:
  - The plumbline.cloud maintainers (@plumbline)
extends_documentation_fragment:
  - plumbline.cloud.nutanix
attributes:
  check_mode:
    description: Returns the real plan and sends no write.
    support: full
  diff_mode:
    description: Shows each field before and after.
    support: full
  action_group:
    description: Use C(group/plumbline.cloud.nutanix) in C(module_defaults).
    support: full
    membership:
      - plumbline.cloud.nutanix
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
      - What all the machines are like. Required to build one.
    type: dict
    suboptions:
      image:
        description:
          - The disk image to boot from. By name or id. Required to create.
        type: str
      follow_image:
        description:
          - Whether a newer image under the declared name is a difference. Without it, only new resources
            get that image.
        type: bool
      sockets:
        description:
          - CPU sockets. A machine has sockets times cores virtual CPUs. A new one gets V(1) without it.
        type: int
        aliases:
          - cpus
      cores_per_socket:
        description:
          - Cores in each. A new one gets V(1) without it.
        type: int
      memory_mib:
        description:
          - Memory in MiB. Required to create.
        type: int
      os_disk_gib:
        description:
          - The boot disk's size in GiB. Without it, that of the image.
        type: int
      boot_type:
        description:
          - The firmware. One of V(Legacy), V(UEFI), V(SecureBoot), in any letter case. A new one gets
            V(Legacy) without it.
        type: str
      project:
        description:
          - The project that it counts against. Needs pc.7.3. By name or id. Null and empty text are refused.
        type: str
      categories:
        description:
          - Categories that exist, each as V(Environment:Dev) or as a mapping with C(key) and C(value).
            They change in place. A machine loses other values of these keys, and any key that is dropped
            from here. It keeps those that others have added. By name or id. Null and empty text are refused.
        type: list
        elements: raw
      data_disks:
        description:
          - Up to 32 further disks, of which 12 may be copies of images.
        type: list
        elements: dict
        suboptions:
          size_gib:
            description:
              - Its size in GiB. Without it, that of its image.
            type: int
          image:
            description:
              - The image that it is a copy of. Without it the disk is empty. By name or id.
            type: str
          storage_container:
            description:
              - Where it is kept. Each failure domain needs a container of this name. By name or id.
            type: str
          bus:
            description:
              - How it is attached. One of V(SCSI), V(PCI), V(SATA), V(IDE), in any letter case. A new
                one gets V(SCSI) without it.
            type: str
      gpus:
        description:
          - GPUs or virtual GPU profiles, each by its device name or id. Repeat one to get several.
        type: list
        elements: str
      user_data:
        description:
          - Text for cloud-init or Ignition, not encoded, of at most 96000 bytes. Without it, cloud-init
            gets only the host name, and with empty text nothing.
        type: str
        aliases:
          - userdata
      power_state:
        description:
          - Whether it runs. One of V(running), V(stopped), in any letter case. A new one gets V(running)
            without it.
        type: str
  failure_domains:
    description:
      - Where the machines run, filled in turn and in this order. Without it, those that the pool already
        uses.
    type: list
    elements: dict
    suboptions:
      name:
        description:
          - What messages call it.
        type: str
      prism_element:
        description:
          - The Prism Element that runs the machines. By name or id.
        type: str
        required: true
      subnets:
        description:
          - A machine gets one interface in each, in this order. By name or id.
        type: list
        elements: str
        required: true
  labels:
    description:
      - Like the template's categories, but created if need be. Prism Central forbids most punctuation
        in a new category, such as C(/), C(+) and C(,), so that is stored as C(_).
    type: dict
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
- name: Keep three workers over two Prism Elements
  plumbline.cloud.nutanix_machine_pool:
    name: workers
    cluster: prod
    replicas: 3
    template:
      image: debian-13
      sockets: 2
      cores_per_socket: 2
      memory_mib: 16384
      os_disk_gib: 120
      boot_type: UEFI
      categories: ["Environment:Production"]
      data_disks:
        - {size_gib: 200, storage_container: fast}
      user_data: |
        #cloud-config
        packages: [containerd]
    failure_domains:
      - {prism_element: pe-a, subnets: [machines]}
      - {prism_element: pe-b, subnets: [machines]}

- name: Leave the number of GPU machines to an autoscaler, and roll them when the template changes
  plumbline.cloud.nutanix_machine_pool:
    name: gpu
    cluster: prod
    min_replicas: 1
    max_replicas: 4
    allow_replace: true
    template: {image: debian-13, memory_mib: 32768, gpus: [Tesla T4]}
    failure_domains:
      - {prism_element: pe-a, subnets: [machines]}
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
from ..module_utils._nutanix.provider import NUTANIX

MODULE = ResourceModule(NUTANIX, "nutanix_machine_pool")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
