#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: tls_identity
short_description: Keep a host's private key and its certificate from the internal authority
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Keeps C(host.key), C(host.pem) and C(ca.pem) in a directory. The key is made on the host and never
    leaves it.
  - It asks for a certificate if there is none, or that has other names, another issuer or less than five
    years left.
requirements:
  - cryptography 42 or newer
options:
  directory:
    description: The directory.
    type: path
    required: true
  group:
    description: The group that may read the key. It is created if missing.
    type: str
    required: true
  name:
    description: The host's name.
    type: str
    required: true
  purposes:
    description: What the host is, such as V(controller). Each becomes an organizational unit and a DNS
      name.
    type: list
    elements: str
    required: true
  addresses:
    description: Its IPv4 addresses.
    type: list
    elements: str
    required: true
  authority:
    description: The authority's certificate.
    type: str
    required: true
  certificate:
    description: A certificate that M(plumbline.cloud.tls_authority) has issued for RV(request).
    type: str
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Returns what changed in diff mode.
    support: full
"""

EXAMPLES = r"""
- name: Ask for a certificate if one is due
  plumbline.cloud.tls_identity:
    directory: /etc/plumbline/tls
    group: plumbline-tls
    name: ctl1
    purposes:
      - controller
    addresses:
      - 192.0.2.11
    authority: '{{ authority.certificate }}'
"""

RETURN = r"""
changes:
  description: What changed, or would in check mode.
  returned: always
  type: list
  elements: str
request:
  description: What to have signed, or null.
  returned: success
  type: dict
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._hosts.authority import keep_identity
from ..module_utils._hosts.host import run_on_host

ARGUMENT_SPEC: dict[str, Any] = {
    "directory": {"type": "path", "required": True},
    "group": {"type": "str", "required": True},
    "name": {"type": "str", "required": True},
    "purposes": {"type": "list", "elements": "str", "required": True},
    "addresses": {"type": "list", "elements": "str", "required": True},
    "authority": {"type": "str", "required": True},
    "certificate": {"type": "str"},
}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), keep_identity)


if __name__ == "__main__":
    main()
