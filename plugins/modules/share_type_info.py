#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: share_type_info
short_description: Describe a share type
version_added: 0.2.0
description:
  - The task fails if there is no such type.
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
  name:
    description:
      - The name or id.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Describe a share type
  plumbline.cloud.share_type_info:
    name: general
  register: general
"""

RETURN = r"""
share_type:
  description: The type, with its required and optional extra specs.
  returned: success
  type: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.query import QueryModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = QueryModule(OPENSTACK, "share_type_info")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
