#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: lb_listener
short_description: Manage a listener of a load balancer
version_added: 0.1.0
description:
  - Manage a listener of a load balancer.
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
      - The load balancer that it is in. Other names are then looked up only there. By name or id. Required
        to create.
    type: str
    aliases:
      - loadbalancer
  description:
    description:
      - A description.
    type: str
  protocol:
    description:
      - What clients speak. One of V(HTTP), V(HTTPS), V(TCP), V(TERMINATED_HTTPS), V(UDP), V(SCTP), V(PROMETHEUS),
        in any letter case. A new one gets V(HTTP) without it. It cannot change in place; see O(allow_replace).
    type: str
  protocol_port:
    description:
      - The port to listen on. Required to create. It cannot change in place; see O(allow_replace).
    type: int
  default_pool:
    description:
      - The pool for requests that no policy matches. By name or id. V(false) means none.
    type: raw
  connection_limit:
    description:
      - The most connections at once, or V(-1) for no limit.
    type: int
  timeout_client_data:
    description:
      - Milliseconds for which a client may be idle.
    type: int
  timeout_member_connect:
    description:
      - Milliseconds allowed for connecting to a member.
    type: int
  timeout_member_data:
    description:
      - Milliseconds for which a member may be idle.
    type: int
  timeout_tcp_inspect:
    description:
      - Milliseconds to wait for more packets to inspect.
    type: int
  allowed_cidrs:
    description:
      - The exact networks that may connect. An empty list allows all. Null and empty text are refused.
    type: list
    elements: str
  insert_headers:
    description:
      - The exact headers to add to requests, each with V(true) or V(false), such as C(X-Forwarded-For).
    type: dict
  default_tls_container_ref:
    description:
      - The certificate and key, as a secret or a secret_container, or its URL. By name or id. V(false)
        means none.
    type: raw
  sni_container_refs:
    description:
      - The exact further certificates, for SNI. Each is a secret or a secret_container, or its URL. By
        name or id.
    type: list
    elements: str
  client_authentication:
    description:
      - Whether clients show a certificate. One of V(NONE), V(OPTIONAL), V(MANDATORY), in any letter case.
        Null and empty text are refused.
    type: str
  client_ca_tls_container_ref:
    description:
      - The CA that signs clients' certificates, as a secret or its URL. By name or id. V(false) means
        none. Null and empty text are refused.
    type: raw
  client_crl_container_ref:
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
  hsts_max_age:
    description:
      - Seconds for which browsers must insist on HTTPS.
    type: int
  hsts_include_subdomains:
    description:
      - Whether that holds for subdomains too.
    type: bool
  hsts_preload:
    description:
      - Whether browsers may know it in advance.
    type: bool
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
- name: Listen for HTTP
  plumbline.cloud.lb_listener:
    name: http
    load_balancer: shop
    protocol: HTTP
    protocol_port: 80

- name: Admit only two networks, and pass on the client's address
  plumbline.cloud.lb_listener:
    name: http
    load_balancer: shop
    allowed_cidrs: [192.0.2.0/24, 198.51.100.0/24]
    insert_headers:
      X-Forwarded-For: true

- name: Delete a listener
  plumbline.cloud.lb_listener:
    name: old-http
    load_balancer: shop
    state: absent
"""

RETURN = r"""
listener:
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

MODULE = ResourceModule(OPENSTACK, "lb_listener")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
