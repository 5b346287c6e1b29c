#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: lb_pool
short_description: Manage a pool of a load balancer and, if wanted, its exact members
version_added: 0.1.0
description:
  - Creating one requires O(listener) or O(load_balancer).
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
  load_balancer:
    description:
      - The load balancer that it is in. Other names are then looked up only there. By name or id.
    type: str
    aliases:
      - loadbalancer
  listener:
    description:
      - The listener whose default pool this is. A pool that only other listeners use is never taken for
        it. By name or id. Null and empty text are refused.
    type: str
  description:
    description:
      - A description.
    type: str
  protocol:
    description:
      - What members speak. One of V(HTTP), V(HTTPS), V(TCP), V(PROXY), V(PROXYV2), V(UDP), V(SCTP), in
        any letter case. A new one gets V(HTTP) without it. It cannot change in place; see O(allow_replace).
    type: str
  lb_algorithm:
    description:
      - How a member is chosen. One of V(ROUND_ROBIN), V(LEAST_CONNECTIONS), V(SOURCE_IP), V(SOURCE_IP_PORT),
        in any letter case. A new one gets V(ROUND_ROBIN) without it.
    type: str
  session_persistence:
    description:
      - How a client stays with one member. An empty mapping means not.
    type: dict
    suboptions:
      type:
        description:
          - What a client is known by. One of V(SOURCE_IP), V(HTTP_COOKIE), V(APP_COOKIE), in any letter
            case.
        type: str
      cookie_name:
        description:
          - The application's cookie, for V(APP_COOKIE).
        type: str
      persistence_timeout:
        description:
          - Seconds for which a UDP or SCTP flow is remembered.
        type: int
      persistence_granularity:
        description:
          - The netmask that groups UDP or SCTP clients.
        type: str
  tls_enabled:
    description:
      - Whether traffic to members is encrypted. Null and empty text are refused.
    type: bool
  tls_container_ref:
    description:
      - The certificate to show to members, as a secret or a secret_container, or its URL. By name or
        id. V(false) means none.
    type: raw
  ca_tls_container_ref:
    description:
      - The CA that signs members' certificates, as a secret or its URL. By name or id. V(false) means
        none. Null and empty text are refused.
    type: raw
  crl_container_ref:
    description:
      - That CA's revocation list, as a secret or its URL. By name or id. V(false) means none. Null and
        empty text are refused.
    type: raw
  tls_ciphers:
    description:
      - The ciphers, in OpenSSL's notation.
    type: str
  tls_versions:
    description:
      - The exact versions of TLS. TLS cannot do without, so an empty list counts as omitted. One of V(SSLv3),
        V(TLSv1), V(TLSv1.1), V(TLSv1.2), V(TLSv1.3), in any letter case.
    type: list
    elements: str
  alpn_protocols:
    description:
      - The protocols to offer. TLS cannot do without, so an empty list counts as omitted. One of V(http/1.0),
        V(http/1.1), V(h2), in any letter case.
    type: list
    elements: str
  is_admin_state_up:
    description:
      - Whether it is enabled.
    type: bool
    aliases:
      - admin_state_up
  tags:
    description:
      - The exact tags.
    type: list
    elements: str
  members:
    description:
      - The exact members, each known by its address and port, applied in one call. What an entry omits
        is kept.
    type: list
    elements: dict
    suboptions:
      name:
        description:
          - Its name.
        type: str
      address:
        description:
          - The address that gets the traffic.
        type: str
        required: true
      protocol_port:
        description:
          - The port that gets the traffic.
        type: int
        required: true
      subnet_id:
        description:
          - The name or id of the subnet through which it is reached. Without it, that of the load balancer.
        type: str
        aliases:
          - subnet
      weight:
        description:
          - Its share of new connections. V(0) drains it, except on the provider V(ovn).
        type: int
      backup:
        description:
          - Whether it gets traffic only while all others are down.
        type: bool
      monitor_address:
        description:
          - Another address for health checks. V(false) means none.
        type: raw
      monitor_port:
        description:
          - Another port for health checks. V(0) means none.
        type: int
      is_admin_state_up:
        description:
          - Whether it is enabled.
        type: bool
        aliases:
          - admin_state_up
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
- name: Create a listener's default pool
  plumbline.cloud.lb_pool:
    name: web
    listener: http
    session_persistence:
      type: HTTP_COOKIE

- name: Create a pool with exactly these members
  plumbline.cloud.lb_pool:
    name: api
    load_balancer: shop
    lb_algorithm: LEAST_CONNECTIONS
    members:
      - {address: 10.0.0.21, protocol_port: 8080}
      - {address: 10.0.0.22, protocol_port: 8080, backup: true}
"""

RETURN = r"""
pool:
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

MODULE = ResourceModule(OPENSTACK, "lb_pool")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
