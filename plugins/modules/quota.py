#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: quota
short_description: Manage a project's quotas
version_added: 0.1.0
description:
  - A limit of V(-1) means none. Only the services whose limits the task names are asked, changed and
    returned. A task that names no limit is about every service.
  - With O(state=absent), the named limits go back to the cloud's defaults whatever their values, or all
    do.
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
      - The name or id of the project.
    type: str
    required: true
  cores:
    description:
      - Nova's limit on virtual CPUs.
    type: int
  instances:
    description:
      - Nova's limit on servers.
    type: int
  ram:
    description:
      - Nova's limit on memory, in MiB.
    type: int
  key_pairs:
    description:
      - Nova's limit on each user's keypairs.
    type: int
  metadata_items:
    description:
      - Nova's limit on each server's metadata keys.
    type: int
  server_groups:
    description:
      - Nova's limit on server groups.
    type: int
  server_group_members:
    description:
      - Nova's limit on the servers in each group.
    type: int
  injected_files:
    description:
      - Nova's limit on the files injected into a server.
    type: int
  injected_file_content_bytes:
    description:
      - Nova's limit on the size of an injected file.
    type: int
    aliases:
      - injected_file_size
  injected_file_path_bytes:
    description:
      - Nova's limit on the length of an injected file's path.
    type: int
    aliases:
      - injected_path_size
  floating_ips:
    description:
      - Neutron's limit on floating IPs.
    type: int
    aliases:
      - compute_floating_ips
      - floatingip
      - network_floating_ips
  networks:
    description:
      - Neutron's limit on networks.
    type: int
    aliases:
      - network
  ports:
    description:
      - Neutron's limit on ports.
    type: int
    aliases:
      - port
  rbac_policies:
    description:
      - Neutron's limit on RBAC policies.
    type: int
    aliases:
      - rbac_policy
  routers:
    description:
      - Neutron's limit on routers.
    type: int
    aliases:
      - router
  security_groups:
    description:
      - Neutron's limit on security groups.
    type: int
    aliases:
      - security_group
  security_group_rules:
    description:
      - Neutron's limit on security group rules.
    type: int
    aliases:
      - security_group_rule
  subnets:
    description:
      - Neutron's limit on subnets.
    type: int
    aliases:
      - subnet
  subnet_pools:
    description:
      - Neutron's limit on subnet pools.
    type: int
    aliases:
      - subnetpool
  volumes:
    description:
      - Cinder's limit on volumes.
    type: int
  snapshots:
    description:
      - Cinder's limit on snapshots.
    type: int
  gigabytes:
    description:
      - Cinder's limit on the size of all volumes and snapshots, in GiB.
    type: int
  volumes_types:
    description:
      - Like O(volumes), for single volume types, with keys such as C(volumes_fast). Other types keep
        theirs.
    type: dict
  snapshots_types:
    description:
      - Like O(snapshots), for single volume types, with keys such as C(snapshots_fast). Other types keep
        theirs.
    type: dict
  gigabytes_types:
    description:
      - Like O(gigabytes), for single volume types, with keys such as C(gigabytes_fast). Other types keep
        theirs.
    type: dict
  per_volume_gigabytes:
    description:
      - Cinder's limit on the size of one volume, in GiB.
    type: int
  backups:
    description:
      - Cinder's limit on backups.
    type: int
  backup_gigabytes:
    description:
      - Cinder's limit on the size of all backups, in GiB.
    type: int
  groups:
    description:
      - Cinder's limit on groups of volumes.
    type: int
  load_balancers:
    description:
      - Octavia's limit on load balancers.
    type: int
    aliases:
      - loadbalancer
  listeners:
    description:
      - Octavia's limit on listeners.
    type: int
  pools:
    description:
      - Octavia's limit on pools.
    type: int
    aliases:
      - pool
  members:
    description:
      - Octavia's limit on members.
    type: int
  health_monitors:
    description:
      - Octavia's limit on health monitors.
    type: int
  l7_policies:
    description:
      - Octavia's limit on layer 7 policies.
    type: int
  l7_rules:
    description:
      - Octavia's limit on layer 7 rules.
    type: int
  fixed_ips:
    description:
      - Refused, as Nova no longer has this limit. Use O(ports).
    type: int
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
- name: Limit a project's servers, and lift its limit on ports
  plumbline.cloud.quota:
    name: shop-team
    instances: 20
    cores: 80
    ports: -1

- name: Return to the cloud's defaults
  plumbline.cloud.quota:
    name: shop-team
    state: absent
"""

RETURN = r"""
quotas:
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

MODULE = ResourceModule(OPENSTACK, "quota")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
