#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: volume_service_info
short_description: List Cinder's services
version_added: 0.2.0
description:
  - List Cinder's services.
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
  binary:
    description:
      - Only those of this program, such as V(cinder-volume). Null and empty text are refused.
    type: str
  host:
    description:
      - Only those of this host, or of one back end as V(HOST@BACKEND). Null and empty text are refused.
    type: str
"""

EXAMPLES = r"""
- name: List the volume back ends and their states
  plumbline.cloud.volume_service_info:
    binary: cinder-volume
  register: cinder
"""

RETURN = r"""
volume_services:
  description: The services, with the attribute names of openstacksdk.
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.query import QueryModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = QueryModule(OPENSTACK, "volume_service_info")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
