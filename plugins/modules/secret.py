#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: secret
short_description: Manage a secret of the key manager
version_added: 0.2.0
description:
  - The payload is read back and compared, and appears in no result, diff, plan, report or export.
  - Barbican cannot change a payload, so another one needs O(allow_replace). The new secret is built first.
    In a topology the containers, listeners and pools that use the old one then move, and the old one
    goes last.
  - A secret is not deleted while it has consumers, or while a container, listener or pool uses it.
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
  payload:
    description:
      - The secret itself. Null and empty text are refused.
    type: str
  payload_file:
    description:
      - A file that holds O(payload). Null and empty text are refused.
    type: path
  payload_content_encoding:
    description:
      - Says that the given payload is encoded. One of V(base64), in any letter case.
    type: str
  certificate:
    description:
      - A certificate in PEM form, perhaps with its chain and its key. The payload is then the PKCS 12
        bundle that a listener takes. Null and empty text are refused.
    type: str
  certificate_file:
    description:
      - A file that holds O(certificate). Null and empty text are refused.
    type: path
  private_key:
    description:
      - The key of O(certificate), in PEM form. Null and empty text are refused.
    type: str
  private_key_file:
    description:
      - A file that holds O(private_key). Null and empty text are refused.
    type: path
  private_key_passphrase:
    description:
      - Opens an encrypted key.
    type: str
  intermediates:
    description:
      - The chain of O(certificate), in PEM form. Null and empty text are refused.
    type: str
  intermediates_file:
    description:
      - A file that holds O(intermediates). Null and empty text are refused.
    type: path
  secret_type:
    description:
      - What the payload is. Of a PEM file, V(certificate) keeps no key and V(private) only the key. A
        V(passphrase) loses the line end after it. One of V(opaque), V(certificate), V(private), V(public),
        V(passphrase), V(symmetric), in any letter case. A new one gets V(opaque) without it. It cannot
        change in place; see O(allow_replace).
    type: str
  payload_content_type:
    description:
      - Without it, a new secret gets the one that fits its payload. One of V(text/plain), V(application/octet-stream),
        in any letter case. It cannot change in place; see O(allow_replace).
    type: str
  algorithm:
    description:
      - The algorithm that it is for, such as V(aes). It cannot change in place; see O(allow_replace).
    type: str
  bit_length:
    description:
      - The length of the key. It cannot change in place; see O(allow_replace).
    type: int
  mode:
    description:
      - The mode that it is for, such as V(cbc). It cannot change in place; see O(allow_replace).
    type: str
  expiration:
    description:
      - When Barbican stops giving it out, in ISO 8601. Without a zone, in UTC. It cannot change in place;
        see O(allow_replace).
    type: str
  metadata:
    description:
      - The exact metadata. Keys are in lower case.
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
"""

EXAMPLES = r"""
- name: Store a password
  plumbline.cloud.secret:
    name: billing-password
    secret_type: passphrase
    payload: "{{ billing_password }}"
    metadata:
      team: billing

- name: Bundle a certificate with its chain and key, for a listener
  plumbline.cloud.secret:
    name: shop-bundle
    certificate_file: "{{ tls_folder }}/fullchain.pem"
    private_key_file: "{{ tls_folder }}/privkey.pem"

- name: Store the two apart, for a container
  plumbline.cloud.secret:
    name: "{{ item.name }}"
    secret_type: "{{ item.type }}"
    payload_file: "{{ tls_folder }}/{{ item.file }}"
  loop:
    - {name: shop-certificate, type: certificate, file: fullchain.pem}
    - {name: shop-key, type: private, file: privkey.pem}
"""

RETURN = r"""
secret:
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

MODULE = ResourceModule(OPENSTACK, "secret")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
