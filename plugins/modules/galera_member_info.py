#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: galera_member_info
short_description: Read the state of this host's Galera member
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Asks MariaDB as root, over its local socket.
requirements:
  - PyMySQL
options: {}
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
- name: Ask the member
  plumbline.cloud.galera_member_info:
"""

RETURN = r"""
member:
  description: Whether it is C(configured) and in a C(primary) component. If so, also its C(view) of the
    members, the cluster's C(history), its last transaction C(seqno), its C(state), and whether replication
    is C(encrypted).
  returned: success
  type: dict
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._hosts.galera import inspect
from ..module_utils._hosts.host import run_on_host

ARGUMENT_SPEC: dict[str, Any] = {}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), inspect)


if __name__ == "__main__":
    main()
