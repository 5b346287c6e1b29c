#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: tls_certificate_info
short_description: Check that clients will accept a certificate
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Shakes hands with the certificate in memory. Fails if it has expired, does not belong to the key,
    lacks a name or is not trusted.
options:
  certificate:
    description: The certificate and its chain, as PEM text.
    type: str
    required: true
  key:
    description: Its key, as PEM text without a passphrase.
    type: str
    required: true
  names:
    description: The host names and addresses that it must cover.
    type: list
    elements: str
    default: []
  verify:
    description: Whether to check its issuer.
    type: bool
    default: true
  authorities:
    description: The trusted authorities, as PEM text. By default the host's own.
    type: str
    default: ''
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Returns what changed in diff mode.
    support: N/A
    details: It changes nothing.
"""

EXAMPLES = r"""
- name: Check the certificate of the API
  plumbline.cloud.tls_certificate_info:
    certificate: '{{ nova_ha_tls.certificate }}'
    key: '{{ nova_ha_tls.key }}'
    names:
      - cloud.example.org
"""

RETURN = r"""
days_left:
  description: Whole days until it expires.
  returned: success
  type: int
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._hosts.certificates import inspect
from ..module_utils._hosts.host import run_on_host

ARGUMENT_SPEC: dict[str, Any] = {
    "certificate": {"type": "str", "required": True},
    "key": {"type": "str", "required": True, "no_log": True},
    "names": {"type": "list", "elements": "str", "default": []},
    "verify": {"type": "bool", "default": True},
    "authorities": {"type": "str", "default": ""},
}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), inspect)


if __name__ == "__main__":
    main()
