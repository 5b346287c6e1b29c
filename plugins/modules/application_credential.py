#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: application_credential
short_description: Manage an application credential
version_added: 0.2.0
description:
  - Without O(secret) or O(secret_file), a task generates the secret, returns it once and stores it nowhere.
    Set C(no_log) on such a task. A topology returns no secret, and so needs one of those options.
  - Keystone changes nothing in place. To rotate a credential without an outage, create one under a new
    name, hand it out, and then delete the old one.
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
  user_domain:
    description:
      - The domain in which O(user) is looked for. By name or id.
    type: str
  user:
    description:
      - Whose it is. Without it, the user of the credentials. By name or id.
    type: str
  name:
    description:
      - The name, matched exactly, or the id of an existing one.
    type: str
    required: true
  user_password:
    description:
      - The password of another O(user), as whom the task logs in to create it.
    type: str
  project:
    description:
      - The project that it logs in to, for admins. Without it, that of the credentials. Creating one
        for another O(user) requires it. By name or id. Null and empty text are refused.
    type: str
  description:
    description:
      - A description. It cannot change in place; see O(allow_replace).
    type: str
  roles:
    description:
      - The exact roles, apart from those that they imply. Without it, a new one gets all that its user
        has. Null and empty text are refused. It cannot change in place; see O(allow_replace).
    type: list
    elements: dict
    suboptions:
      name:
        description:
          - The role's name.
        type: str
      id:
        description:
          - The role's id.
        type: str
      domain_id:
        description:
          - Ignored, as a token holds only global roles. Null and empty text are refused.
        type: str
  expires_at:
    description:
      - When it stops working, as in V(2030-01-31T12:00:00), in UTC unless it has an offset. Null and
        empty text are refused. It cannot change in place; see O(allow_replace).
    type: str
  unrestricted:
    description:
      - Whether it may create credentials and trusts. A new one gets V(false) without it. It cannot change
        in place; see O(allow_replace).
    type: bool
  access_rules:
    description:
      - The only requests that it may make. An empty list allows all. Null and empty text are refused.
        It cannot change in place; see O(allow_replace).
    type: list
    elements: dict
    suboptions:
      service:
        description:
          - The service's type in the catalog, such as V(compute).
        type: str
        required: true
      path:
        description:
          - The path, in which C(*) is one segment and C(**) any.
        type: str
        required: true
      method:
        description:
          - The method. One of V(GET), V(HEAD), V(POST), V(PUT), V(PATCH), V(DELETE), in any letter case.
        type: str
        required: true
  secret:
    description:
      - The secret, which is never returned. It is compared by logging in with it. It cannot change in
        place; see O(allow_replace).
    type: str
  secret_file:
    description:
      - Where a generated secret is written, with mode 0600, before the cloud is asked. It is then not
        returned. A file that exists is never overwritten, and stands for O(secret). Null and empty text
        are refused.
    type: path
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
- name: Create a credential that may only list servers, and keep its secret in a file
  plumbline.cloud.application_credential:
    name: shop-monitoring
    roles:
      - name: reader
    access_rules:
      - {service: compute, method: GET, path: /v2.1/servers}
    secret_file: monitoring.secret

- name: Create a credential whose secret is returned once
  plumbline.cloud.application_credential:
    name: shop-pipeline
    expires_at: "2099-01-31T12:00:00"
  register: pipeline
  no_log: true
"""

RETURN = r"""
application_credential:
  description: The resource, unless it is absent. In check mode a new one is a forecast.
  returned: success
  type: dict
id:
  description: The resource's id, or C(\(known after apply\)) for a new one in check mode.
  returned: success
  type: str
cloud:
  description: Settings that log in with it, for O(cloud) or C(clouds.yaml). They hold the secret only
    in the run that returns that.
  returned: success
  type: dict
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

MODULE = ResourceModule(OPENSTACK, "application_credential")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
