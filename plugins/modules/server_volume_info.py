#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: server_volume_info
short_description: List which volumes are attached to which servers
version_added: 0.1.0
description:
  - List which volumes are attached to which servers.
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
    support: N/A
    details: It changes nothing.
  action_group:
    description: Use C(group/plumbline.cloud.openstack) in C(module_defaults).
    support: full
    membership:
      - plumbline.cloud.openstack
options:
  server:
    description:
      - Only this server's attachments. By name or id. Null and empty text are refused.
    type: str
  volume:
    description:
      - Only this volume's attachments. By name or id. Null and empty text are refused.
    type: str
"""

EXAMPLES = r"""
- name: List the volumes of a server, with their devices
  plumbline.cloud.server_volume_info:
    server: web1
  register: disks
"""

RETURN = r"""
attachments:
  description: Each has C(id), C(server_id), C(server_name), C(volume_id), C(volume_name), C(device) and
    C(status).
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.query import QueryModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = QueryModule(OPENSTACK, "server_volume_info")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
