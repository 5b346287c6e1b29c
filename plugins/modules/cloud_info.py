#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: cloud_info
short_description: Tell what a cloud offers, and which options would be refused
version_added: 0.2.0
description:
  - Reads the catalog, the microversions and Neutron's extensions, and lists each kind that an audit would.
  - The playbook C(plumbline.cloud.verify) prints the result.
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
  chdir:
    description:
      - Where relative paths start and C(clouds.yaml) is looked for first. Without it, the playbook's
        directory.
    type: path
"""

EXAMPLES = r"""
- name: See what is offered and what would be refused
  plumbline.cloud.cloud_info:
  register: found
"""

RETURN = r"""
findings:
  description: Each with its C(type), such as C(service), C(kind) or C(option), its C(name), its C(state)
    and a C(detail). The state is C(offered), C(refused), or C(failed) where the cloud gave no usable
    answer.
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.movable import MovableQueryModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = MovableQueryModule(OPENSTACK, "cloud_info")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
