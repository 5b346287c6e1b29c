#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: baremetal_node
short_description: Manage a bare-metal node
version_added: 0.2.0
description:
  - Nothing erases a node's disks without O(allow_cleaning), and a deployed node is never deleted.
  - M(plumbline.cloud.baremetal_node_action) deploys a node, and sets its power and maintenance.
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
  id:
    description:
      - Its id, which a new one is given. With this, a resource is found by it alone.
    type: str
    aliases:
      - uuid
  name:
    description:
      - The name, or the id. Give this or O(id).
    type: str
  driver:
    description:
      - The hardware type, such as V(redfish). Required to create.
    type: str
  bios_interface:
    description:
      - The driver's bios interface.
    type: str
  boot_interface:
    description:
      - The driver's boot interface.
    type: str
  console_interface:
    description:
      - The driver's console interface.
    type: str
  deploy_interface:
    description:
      - The driver's deploy interface.
    type: str
  inspect_interface:
    description:
      - The driver's inspect interface.
    type: str
  management_interface:
    description:
      - The driver's management interface.
    type: str
  network_interface:
    description:
      - The driver's network interface.
    type: str
  power_interface:
    description:
      - The driver's power interface.
    type: str
  raid_interface:
    description:
      - The driver's raid interface.
    type: str
  rescue_interface:
    description:
      - The driver's rescue interface.
    type: str
  storage_interface:
    description:
      - The driver's storage interface.
    type: str
  vendor_interface:
    description:
      - The driver's vendor interface.
    type: str
  driver_info:
    description:
      - The exact settings of the driver, such as the BMC's address and password. Mappings under C(power),
        C(deploy), C(management) and C(console) are flattened. Passwords and keys appear in no result
        or diff, and V(******) leaves one as it is.
    type: dict
  properties:
    description:
      - What the machine has. Inspection adds to this, so only the given keys are compared.
    type: dict
    suboptions:
      cpu_arch:
        description:
          - The architecture, such as V(x86_64).
        type: str
      cpus:
        description:
          - The number of cores.
        type: str
      memory_mb:
        description:
          - The memory in MiB.
        type: str
        aliases:
          - ram
      local_gb:
        description:
          - The size of the root disk in GiB.
        type: str
        aliases:
          - disk_size
      capabilities:
        description:
          - The exact capabilities, such as V(boot_mode:uefi).
        type: str
      root_device:
        description:
          - The exact hints by which the root disk is chosen.
        type: dict
  resource_class:
    description:
      - The class that flavors ask for.
    type: str
  conductor_group:
    description:
      - The group of conductors that manage it.
    type: str
  chassis_id:
    description:
      - The id of its chassis.
    type: str
    aliases:
      - chassis_uuid
  description:
    description:
      - A description.
    type: str
  owner:
    description:
      - The id of the project that owns it. Null and empty text are refused.
    type: str
  lessee:
    description:
      - The id of its tenant. Null and empty text are refused.
    type: str
  extra:
    description:
      - The exact free-form data.
    type: dict
  automated_clean:
    description:
      - Whether it is cleaned on its way to V(available), whatever is usual.
    type: bool
  traits:
    description:
      - The exact traits.
    type: list
    elements: str
  nics:
    description:
      - Ports that it must have. Others stay, as inspection and M(plumbline.cloud.baremetal_port) add
        some too.
    type: list
    elements: dict
    suboptions:
      mac:
        description:
          - The MAC address.
        type: str
        required: true
  provision_state:
    description:
      - The state to bring it to. A deployed node counts as V(available). Without this, a new node becomes
        V(available) if that erases nothing or O(allow_cleaning) is set, and else V(manageable). One of
        V(enroll), V(manageable), V(available), in any letter case.
    type: str
  allow_cleaning:
    description:
      - Whether this node's disks may be erased. Most clouds clean a node on its way to V(available),
        so that way is refused without this, unless the node has automated cleaning turned off.
    type: bool
    default: false
  skip_update_of_masked_password:
    description:
      - Has no effect.
    type: bool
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
  renamed_from:
    description:
      - Its former name. A resource of that name is renamed in place, unless one has the new name already.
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
- name: Enroll a machine and check its BMC, which leaves its disks alone
  plumbline.cloud.baremetal_node:
    name: rack4-01
    driver: "{{ node_driver }}"
    driver_info:
      redfish_address: https://bmc-rack4-01.example.org
      redfish_username: root
      redfish_password: "{{ bmc_password }}"
    nics:
      - mac: "52:54:00:04:01:0a"
    provision_state: manageable

- name: Enroll another, erase its disks and offer it for deployment
  plumbline.cloud.baremetal_node:
    name: rack4-02
    driver: "{{ node_driver }}"
    resource_class: baremetal-large
    traits: [CUSTOM_RAID1]
    provision_state: available
    allow_cleaning: true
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

MODULE = ResourceModule(OPENSTACK, "baremetal_node")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
