#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: haproxy_backends_info
short_description: List the backends of this host's HAProxy
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Asks the HAProxy of the role C(plumbline.cloud.virtual_ip).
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
- name: List the backends
  plumbline.cloud.haproxy_backends_info:
"""

RETURN = r"""
backends:
  description: Each with its C(service), C(host), C(status), last C(check), open C(sessions) and C(address).
  returned: success
  type: list
  elements: dict
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._hosts.haproxy import inspect
from ..module_utils._hosts.host import run_on_host

ARGUMENT_SPEC: dict[str, Any] = {}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), inspect)


if __name__ == "__main__":
    main()
