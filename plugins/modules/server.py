#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: server
short_description: Manage a server
version_added: 0.1.0
description:
  - Creating one requires O(flavor) or O(flavor_ram), and O(image) or O(boot_volume).
  - It gets a floating IP only if one is asked for.
  - 'The result''s C(interfaces) lists each interface in the declared order, with C(network), C(network_id),
    C(port_id), C(mac_address), C(addresses) and C(floating_ip). Its C(access_ipv4) is the address to
    reach it by: a floating one, one on an external network, or else the first. C(private_v4) is the one
    from inside.'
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
  flavor:
    description:
      - The flavor. Another one resizes the server, which restarts it. By name or id.
    type: str
  flavor_ram:
    description:
      - In place of O(flavor), the least memory in MiB. A server with less gets the smallest flavor that
        has enough.
    type: int
  flavor_include:
    description:
      - With O(flavor_ram), text that the flavor's name must contain.
    type: str
  metadata:
    description:
      - The exact metadata.
    type: dict
    aliases:
      - meta
  tags:
    description:
      - The exact tags.
    type: list
    elements: str
  network:
    description:
      - A network that the server has an interface on. Further interfaces are left alone, and a sole one
        moves here. With neither this nor O(nics), a new server takes the C(default_interface) of clouds.yaml,
        or else the project's only network. By name or id. Null and empty text are refused.
    type: str
  nics:
    description:
      - 'The exact interfaces; an empty list means none. New ones are attached, dropped ones detached,
        and the others keep their ports. Each has a network (C(net-name) or C(net-id)), perhaps with a
        C(fixed_ip), or a port (C(port-name) or C(port-id)). It may have a device C(tag), which is used
        only on attaching. C(floating_ip) gives it an address from that external network, or that very
        address, or with V(false) none. C(access: true) makes it the one that gives C(access_ipv4). One
        with a network may also give its port C(port_security_enabled), C(security_groups), C(allowed_address_pairs),
        C(extra_dhcp_opts), C(description), C(admin_state_up), C(qos_policy) and C(port_tags). Null and
        empty text are refused.'
      - Key C(network) or C(net-name) or C(net-id) or C(uuid). The network. By name or id.
      - Key C(port) or C(port-name) or C(port-id). An existing port. By name or id.
      - Key C(fixed_ip) or C(v4-fixed-ip) or C(v6-fixed-ip). The address on the network.
      - Key C(tag). A device tag for the guest. It is used only on creation, and a later difference is
        not detected.
      - Key C(floating_ip). An external network or an address. V(false) means none.
      - Key C(access). Whether it gives the server's access addresses.
      - Key C(port_security_enabled). Whether the port filters traffic.
      - Key C(security_groups). The port's exact groups. By name or id. Null and empty text are refused.
      - Key C(allowed_address_pairs). The exact further addresses that it may send from.
      - Key C(extra_dhcp_opts). The exact extra DHCP options.
      - Key C(description). The port's description.
      - Key C(admin_state_up). Whether the port carries traffic.
      - Key C(qos_policy) or C(qos_policy_id). Its QoS policy. By name or id. V(false) means none.
      - Key C(port_tags). The port's exact tags.
    type: list
    elements: raw
  security_groups:
    description:
      - The exact security groups. A port that has a name keeps its own, unless the server has no other
        port. By name or id. Null and empty text are refused.
    type: list
    elements: str
  auto_ip:
    description:
      - Give it a floating IP unless it has one or is on an external network. V(false) removes none.
    type: bool
    aliases:
      - auto_floating_ip
      - public_ip
  floating_ips:
    description:
      - The exact floating IPs, which exist.
    type: list
    elements: str
  floating_ip_pools:
    description:
      - The exact external networks that it has a floating IP from. By name or id.
    type: list
    elements: str
  reuse_ips:
    description:
      - Prefer a free floating IP of the project to a new one.
    type: bool
    default: true
  allow_move:
    description:
      - Take a floating IP from whatever uses it. Without this, an address in use is an error that names
        its holder.
    type: bool
    default: false
  delete_ips:
    description:
      - Release its floating IPs when the server is deleted, or when they leave O(floating_ips) or O(floating_ip_pools).
        A replacement still takes them over.
    type: bool
    aliases:
      - delete_fip
    default: false
  image:
    description:
      - The image to boot, or to fill a new boot volume from. By name or id. It cannot change in place;
        see O(allow_replace).
    type: str
  follow_image:
    description:
      - Whether a newer image under the declared name is a difference. Without it, only new resources
        get that image.
    type: bool
  image_exclude:
    description:
      - Text that the image's name must not contain.
    type: str
  boot_from_volume:
    description:
      - Boot from a new volume made from O(image). It cannot change in place; see O(allow_replace).
    type: bool
  boot_volume:
    description:
      - An existing volume to boot. By name or id. It cannot change in place; see O(allow_replace).
    type: str
    aliases:
      - root_volume
  volume_size:
    description:
      - With O(boot_from_volume), the volume's size in GiB, at first 50 or that of the image's snapshot.
        It can only grow.
    type: int
  volume_type:
    description:
      - With O(boot_from_volume), the volume's type. Another one may make Cinder move the data. A new
        server needs Nova microversion 2.67 for it. By name or id.
    type: str
  terminate_volume:
    description:
      - Whether the boot volume is deleted with the server. A new server keeps it unless this is set.
        Changing it needs Nova microversion 2.85. Null and empty text are refused.
    type: bool
  volumes:
    description:
      - The exact volumes beside the boot volume. Leave it out to use M(plumbline.cloud.server_volume).
        By name or id.
    type: list
    elements: str
  availability_zone:
    description:
      - The zone to run in. It cannot change in place; see O(allow_replace).
    type: str
  server_group:
    description:
      - The server group to join. By name or id. It cannot change in place; see O(allow_replace).
    type: str
  scheduler_hints:
    description:
      - Hints for the scheduler. C(group) is O(server_group). It is used only on creation, and a later
        difference is not detected.
    type: dict
  description:
    description:
      - A description.
    type: str
  key_name:
    description:
      - The keypair to install. By name or id. It cannot change in place; see O(allow_replace).
    type: str
  userdata:
    description:
      - User data for cloud-init, as text. Pass a mapping through C(to_json). It cannot change in place;
        see O(allow_replace).
    type: str
  config_drive:
    description:
      - Whether to ask for a configuration drive. One that the cloud or the image adds is no difference.
        It cannot change in place; see O(allow_replace).
    type: bool
  power_state:
    description:
      - Whether it runs. If it is given, a shelved or suspended server is woken for changes that need
        that. One of V(running), V(stopped), V(shelved), in any letter case.
    type: str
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
- name: Boot a server
  plumbline.cloud.server:
    name: web1
    image: cirros
    flavor: m1.tiny
    network: shop
    key_name: deploy
    security_groups: [web]
    tags: [shop]
  register: web1

- name: Boot from a volume, on two networks, with a floating IP on the second
  plumbline.cloud.server:
    name: gateway
    image: cirros
    flavor: m1.tiny
    boot_from_volume: true
    volume_size: 2
    terminate_volume: true
    nics:
      - net-name: backend
        fixed_ip: 10.0.1.10
      - net-name: shop
        floating_ip: public

- name: Resize it and leave it stopped, touching nothing else
  plumbline.cloud.server:
    name: gateway
    flavor: m1.small
    power_state: stopped

- name: Delete a server and release its floating IPs
  plumbline.cloud.server:
    name: old-web
    state: absent
    delete_ips: true
"""

RETURN = r"""
server:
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

MODULE = ResourceModule(OPENSTACK, "server")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
