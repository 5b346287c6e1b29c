#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: ovn_databases_info
short_description: Read the state of this host's members of OVN's database clusters
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Works whether or not the servers run.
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
- name: Ask the members
  plumbline.cloud.ovn_databases_info:
"""

RETURN = r"""
databases:
  description: For C(nb) and C(sb), whether the file C(exists) and is C(clustered), the id of its C(cluster),
    and while it runs its C(role), its C(leader) and the number of C(servers).
  returned: success
  type: dict
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._hosts.host import run_on_host
from ..module_utils._hosts.ovn_databases import inspect

ARGUMENT_SPEC: dict[str, Any] = {}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), inspect)


if __name__ == "__main__":
    main()
