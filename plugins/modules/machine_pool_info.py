#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: machine_pool_info
short_description: List pools of machines
version_added: 0.1.0
description:
  - List pools of machines.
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
      - The pool's name within its cluster. Null and empty text are refused.
    type: str
  cluster:
    description:
      - The name of one cluster. Null and empty text are refused.
    type: str
"""

EXAMPLES = r"""
- name: List the pools of a cluster
  plumbline.cloud.machine_pool_info:
    cluster: prod
  register: found
"""

RETURN = r"""
machine_pools:
  description: The pools that have machines, each with C(name), C(cluster), C(replicas) and C(machines).
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.query import QueryModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = QueryModule(OPENSTACK, "machine_pool_info")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
