#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: nutanix_cluster_pool_info
short_description: List cluster pools on Nutanix
version_added: 0.1.0
description:
  - List cluster pools on Nutanix.
  - This module is not yet verified on a real Prism Central. It is tested against a stand-in, and against
    the models of Nutanix's own SDKs. C(ansible-playbook plumbline.cloud.nutanix_verify) verifies it on
    yours.
author:
  - The plumbline.cloud maintainers (@plumbline)
extends_documentation_fragment:
  - plumbline.cloud.nutanix
attributes:
  check_mode:
    description: Returns the real plan and sends no write.
    support: full
  diff_mode:
    description: Shows each field before and after.
    support: N/A
    details: It changes nothing.
  action_group:
    description: Use C(group/plumbline.cloud.nutanix) in C(module_defaults).
    support: full
    membership:
      - plumbline.cloud.nutanix
options:
  name:
    description:
      - The pool's name. Null and empty text are refused.
    type: str
"""

EXAMPLES = r"""
- name: See how many clusters are spare
  plumbline.cloud.nutanix_cluster_pool_info:
    name: ci
  register: found
"""

RETURN = r"""
cluster_pools:
  description: The pools that have clusters, each with C(name), C(spare), C(claimed) and C(clusters),
    each of which has C(name), C(claim) and C(state) (C(running), C(hibernated), C(busy), C(failed), C(mixed)
    or C(unfinished)).
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.query import QueryModule
from ..module_utils._nutanix.provider import NUTANIX

MODULE = QueryModule(NUTANIX, "nutanix_cluster_pool_info")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
