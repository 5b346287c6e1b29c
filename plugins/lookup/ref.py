# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: ref
short_description: Stand for an attribute of another entry of a topology
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Returns a word that M(plumbline.cloud.topology) replaces with the attribute, alone or inside text.
    The other entry is built first, and until then a plan shows the value as known after apply.
  - Ansible runs filters before the value is known, so they see only that word. Joining and quoting, as with C(to_json),
    keep it. One that edits, encodes or drops it, such as C(replace) or C(b64encode), fails the task.
options:
  _terms:
    description:
      - The kind of the entry, its name or C(twin_id), and the attribute as the kind's module returns it.
      - Dots lead into a list or a mapping, as in V(fixed_ips.0.ip_address).
    type: list
    elements: str
    required: true
"""

EXAMPLES = r"""
topology_resources:
  - server: {name: db, image: debian-13, flavor: m1.small, network: shop}
  - security_group_rule:
      security_group: backups
      protocol: tcp
      remote_ip_prefix: "{{ lookup('plumbline.cloud.ref', 'server', 'db', 'access_ipv4') }}/32"
"""

RETURN = r"""
_raw:
  description: The word, which means nothing outside this run of the playbook.
  type: list
  elements: str
"""

from typing import Any

from ansible.errors import AnsibleLookupError
from ansible.plugins.lookup import LookupBase

from ..module_utils._ansible.references import reference_word
from ..module_utils._engine.schema.entries import kind_name
from ..module_utils._engine.schema.templates import Attribute
from ..plugin_utils._reference_key import issued, key


class LookupModule(LookupBase):
    def run(self, terms: Any, variables: Any = None, **options: Any) -> list[str]:
        if len(terms) != 3 or options or not all(isinstance(term, (str, int)) and term != "" for term in terms):
            raise AnsibleLookupError(
                "plumbline.cloud.ref takes a kind, a name and an attribute, such as 'server', 'db', 'id'."
            )
        kind, name, path = map(str, terms)
        word = reference_word(Attribute(kind_name(kind), name, path), key())
        issued.add(word)
        return [word]
