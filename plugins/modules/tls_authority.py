#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: tls_authority
short_description: Keep a cloud's internal certificate authority, and sign requests with it
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Creates the authority in C(/etc/plumbline/authority.json) if the host has none. It is never replaced.
  - The result holds private keys, so give the task C(no_log).
requirements:
  - cryptography 42 or newer
options:
  copy_of:
    description: Another host's RV(authority), to keep instead of creating one.
    type: str
  requests:
    description: Requests from M(plumbline.cloud.tls_identity).
    type: list
    elements: dict
    default: []
    suboptions:
      name:
        description: The host's name.
        type: str
        required: true
      purposes:
        description: What the host is, such as V(controller). Each becomes an organizational unit and
          a DNS name.
        type: list
        elements: str
        required: true
      addresses:
        description: Its IPv4 addresses.
        type: list
        elements: str
        required: true
      public_key:
        description: Its public key, as PEM text.
        type: str
        required: true
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Returns what changed in diff mode.
    support: full
"""

EXAMPLES = r"""
- name: Create the authority
  plumbline.cloud.tls_authority:
  no_log: true
"""

RETURN = r"""
changes:
  description: What changed, or would in check mode.
  returned: always
  type: list
  elements: str
authority:
  description: The whole file, with its private keys.
  returned: success
  type: str
certificate:
  description: The authority's certificate. It is empty if check mode did not create it.
  returned: success
  type: str
qemu_certificate:
  description: That of a second authority, which signs the requests with the purpose V(qemu).
  returned: success
  type: str
ssh_key:
  description: A private SSH key that was made with the authority, for the hypervisors to share.
  returned: success
  type: str
ssh_public_key:
  description: Its public key.
  returned: success
  type: str
certificates:
  description: The certificate for each request, by name.
  returned: success
  type: dict
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._hosts.authority import keep_authority
from ..module_utils._hosts.host import run_on_host

ARGUMENT_SPEC: dict[str, Any] = {
    "copy_of": {"type": "str", "no_log": True},
    "requests": {
        "type": "list",
        "elements": "dict",
        "default": [],
        "options": {
            "name": {"type": "str", "required": True},
            "purposes": {"type": "list", "elements": "str", "required": True},
            "addresses": {"type": "list", "elements": "str", "required": True},
            "public_key": {"type": "str", "required": True, "no_log": False},
        },
    },
}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), keep_authority)


if __name__ == "__main__":
    main()
