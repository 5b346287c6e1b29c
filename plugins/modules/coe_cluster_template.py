#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: coe_cluster_template
short_description: Manage a Magnum cluster template
version_added: 0.2.0
description:
  - While a cluster uses a template, Magnum changes only its name and O(is_public), and does not delete
    it.
  - The values of labels whose names speak of a password, a secret or a token are never shown.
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
  coe:
    description:
      - The orchestration engine. One of V(kubernetes), V(swarm), V(mesos), in any letter case. Required
        to create.
    type: str
  image_id:
    description:
      - The image of the nodes, which must have the property C(os_distro). By name or id. Required to
        create.
    type: str
  server_type:
    description:
      - Virtual or bare-metal nodes. One of V(vm), V(bm), in any letter case.
    type: str
  flavor_id:
    description:
      - The flavor of the workers. By name or id. V(false) means none.
    type: raw
  master_flavor_id:
    description:
      - The flavor of the masters. By name or id. V(false) means none.
    type: raw
  keypair_id:
    description:
      - The keypair for logging in to the nodes. By name or id. V(false) means none.
    type: raw
  external_network_id:
    description:
      - The network of routers and floating IPs. By name or id.
    type: str
  fixed_network:
    description:
      - The nodes' network, if not one of the cluster's own. By name or id. V(false) means none.
    type: raw
  fixed_subnet:
    description:
      - The nodes' subnet in it. By name or id. V(false) means none.
    type: raw
  dns_nameserver:
    description:
      - The nodes' DNS servers, with commas between them. V(false) means none.
    type: raw
  network_driver:
    description:
      - The container network, such as V(calico), V(cilium) or V(flannel).
    type: str
  volume_driver:
    description:
      - The driver of container volumes, such as V(cinder). V(false) means none.
    type: raw
  docker_storage_driver:
    description:
      - The storage of images, such as V(overlay2). V(false) means none.
    type: raw
  docker_volume_size:
    description:
      - GiB of each node's volume for container images.
    type: int
  insecure_registry:
    description:
      - A registry that is used without TLS. V(false) means none.
    type: raw
  http_proxy:
    description:
      - The URL of the nodes' proxy for HTTP. It may hold a password. V(false) means none.
    type: raw
  https_proxy:
    description:
      - The URL of the nodes' proxy for HTTPS. It may hold a password. V(false) means none.
    type: raw
  no_proxy:
    description:
      - The addresses that need no proxy, with commas between them. V(false) means none.
    type: raw
  labels:
    description:
      - The exact settings for the driver, as a mapping or as C(a:1,b:2).
    type: raw
  is_floating_ip_enabled:
    description:
      - Whether the nodes get floating IPs. A new one gets V(true) without it.
    type: bool
    aliases:
      - floating_ip_enabled
  is_master_lb_enabled:
    description:
      - Whether the masters get a load balancer, which several need. A new one gets V(false) without it.
    type: bool
    aliases:
      - master_lb_enabled
  is_public:
    description:
      - Whether every project may use it. That takes an admin. Null and empty text are refused.
    type: bool
    aliases:
      - public
  is_registry_enabled:
    description:
      - Whether the cluster runs a registry of its own.
    type: bool
    aliases:
      - registry_enabled
  is_tls_disabled:
    description:
      - Whether the cluster's API goes without TLS.
    type: bool
    aliases:
      - tls_disabled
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
  renamed_from:
    description:
      - Its former name. A resource of that name is renamed in place, unless one has the new name already.
    type: str
"""

EXAMPLES = r"""
- name: Tell Magnum which of its drivers an image is for
  plumbline.cloud.image:
    name: kube-node
    properties: {os_distro: "{{ kube_distro }}"}

- name: Describe small Kubernetes clusters
  plumbline.cloud.coe_cluster_template:
    name: kube-small
    coe: kubernetes
    image_id: kube-node
    flavor_id: m1.small
    master_flavor_id: m1.small
    external_network_id: public
    labels: {kube_tag: v1.31.1}
"""

RETURN = r"""
cluster_template:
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

MODULE = ResourceModule(OPENSTACK, "coe_cluster_template")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
