#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: ovn_chassis
short_description: Make this host's Open vSwitch a chassis of OVN
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Sets what ovn-controller reads, and makes a bridge for each provider network.
  - An interface that has an address is refused, as the address would stop working.
options:
  settings:
    description: Keys of the switch's C(external_ids). Others are left alone.
    type: dict
    default: {}
  providers:
    description: Each provider network's name, with an interface or an existing bridge of Open vSwitch.
      Null leaves it out.
    type: dict
    default: {}
  datapath:
    description: V(system) is the kernel's datapath, and V(netdev) the one in user space.
    type: str
    choices:
      - system
      - netdev
    default: system
  tls_directory:
    description: The directory of M(plumbline.cloud.tls_identity).
    type: path
    default: /etc/plumbline/tls
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Returns what changed in diff mode.
    support: full
"""

EXAMPLES = r"""
- name: Connect the chassis
  plumbline.cloud.ovn_chassis:
    settings:
      ovn-remote: ssl:192.0.2.11:6642
      ovn-encap-type: geneve
      ovn-encap-ip: 192.0.2.21
    providers:
      physnet1: eth2
"""

RETURN = r"""
changes:
  description: What changed, or would in check mode.
  returned: always
  type: list
  elements: str
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._hosts.host import run_on_host
from ..module_utils._hosts.ovn_chassis import converge

ARGUMENT_SPEC: dict[str, Any] = {
    "settings": {"type": "dict", "default": {}},
    "providers": {"type": "dict", "default": {}},
    "datapath": {"type": "str", "choices": ["system", "netdev"], "default": "system"},
    "tls_directory": {"type": "path", "default": "/etc/plumbline/tls"},
}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
