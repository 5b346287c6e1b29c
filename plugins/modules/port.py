#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: port
short_description: Manage a port
version_added: 0.1.0
description:
  - Manage a port.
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
  project:
    description:
      - The name or id of the project to work in, for admins. Without it, the project of the credentials.
    type: str
  network:
    description:
      - The network. The port is looked for only there. By name or id. Required to create.
    type: str
  description:
    description:
      - A description.
    type: str
  fixed_ips:
    description:
      - The exact addresses, apart from those that IPv6 autoconfiguration adds. A floating IP follows
        the port's only IPv4 address.
      - Key C(ip_address). The address. Without it, any address of the subnet will do.
      - Key C(subnet_id) or C(subnet). The subnet. By name or id.
    type: list
    elements: raw
  mac_address:
    description:
      - The MAC address.
    type: str
  security_groups:
    description:
      - The exact security groups. By name or id. Null and empty text are refused.
    type: list
    elements: str
  no_security_groups:
    description:
      - The same as an empty O(security_groups).
    type: bool
    default: false
  allowed_address_pairs:
    description:
      - The exact further addresses that it may send from.
      - Key C(ip_address), required. An address or a network.
      - Key C(mac_address). The MAC address, if not the port's own.
    type: list
    elements: raw
  is_port_security_enabled:
    description:
      - Whether it filters traffic. Turning this off also removes its security groups and address pairs.
    type: bool
    aliases:
      - port_security_enabled
  is_admin_state_up:
    description:
      - Whether it carries traffic.
    type: bool
    aliases:
      - admin_state_up
  extra_dhcp_opts:
    description:
      - The exact extra DHCP options.
    type: list
    elements: dict
    suboptions:
      opt_name:
        description:
          - The option's name.
        type: str
        required: true
      opt_value:
        description:
          - Its value.
        type: str
        required: true
      ip_version:
        description:
          - V(4), which is assumed, or V(6).
        type: int
  dns_name:
    description:
      - Its name in DNS. Nova sets that of a server's port to the server's host name. V(false) means none.
    type: raw
  dns_domain:
    description:
      - Its DNS domain, with or without the final dot. V(false) means none.
    type: raw
  binding_vnic_type:
    description:
      - How it is plugged, such as V(normal), V(direct), V(macvtap) or V(baremetal).
    type: str
    aliases:
      - vnic_type
  binding_profile:
    description:
      - The exact settings for the back end, apart from those that Nova adds while a server uses the port.
    type: dict
  device_id:
    description:
      - The id of the device that uses it. V(false) means none.
    type: raw
  device_owner:
    description:
      - The type of the device that uses it. V(false) means none.
    type: raw
  tags:
    description:
      - The exact tags.
    type: list
    elements: str
  qos_policy:
    description:
      - Its QoS policy. By name or id. V(false) means none.
    type: raw
    aliases:
      - qos_policy_id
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
"""

EXAMPLES = r"""
- name: Create a port with a fixed address
  plumbline.cloud.port:
    name: shop-vip
    network: shop
    fixed_ips:
      - ip_address: 10.0.0.250
    security_groups: [web]

- name: Let it send from a second address, and leave the rest as it is
  plumbline.cloud.port:
    name: shop-vip
    allowed_address_pairs:
      - ip_address: 10.0.0.251

- name: Delete a port
  plumbline.cloud.port:
    name: old-vip
    state: absent
"""

RETURN = r"""
port:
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

MODULE = ResourceModule(OPENSTACK, "port")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
