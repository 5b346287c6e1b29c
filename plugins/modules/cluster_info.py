#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: cluster_info
short_description: List clusters
version_added: 0.1.0
description:
  - List clusters.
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
      - The cluster's name, matched exactly. Null and empty text are refused.
    type: str
"""

EXAMPLES = r"""
- name: See what a cluster holds
  plumbline.cloud.cluster_info:
    name: prod
  register: found
"""

RETURN = r"""
clusters:
  description: The clusters, each with C(name), C(state) (C(running), C(hibernated), C(busy), C(failed)
    or C(mixed)), C(machine_pools) (names), C(machines), and C(resources), which gives the C(kind), C(name)
    and C(id) of all that carries its mark.
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.query import QueryModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = QueryModule(OPENSTACK, "cluster_info")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
