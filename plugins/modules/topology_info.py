#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: topology_info
short_description: Describe a project as a topology
version_added: 0.1.0
description:
  - Returns all that the project holds as entries for M(plumbline.cloud.topology), with references by
    name and without the cloud's by-products and defaults. It fails if any of it cannot be read.
  - The playbook C(plumbline.cloud.export) writes the result to a file.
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
      - What to call the topology. Without it, the name of the one topology that has marked resources
        in the project, and otherwise V(exported).
    type: str
  adopt:
    description:
      - Write C(adopt) on each entry that no topology owns, so that deploying makes it this one's.
    type: bool
    default: false
  chdir:
    description:
      - Where relative paths start and C(clouds.yaml) is looked for first. Without it, the playbook's
        directory.
    type: path
"""

EXAMPLES = r"""
- name: Describe the project
  plumbline.cloud.topology_info:
  register: project

- name: Show it as a topology file
  ansible.builtin.debug:
    msg: "{{ project | plumbline.cloud.to_topology_file }}"
"""

RETURN = r"""
name:
  description: The topology's name.
  returned: success
  type: str
resources:
  description: The entries, each a module's name with that module's options.
  returned: success
  type: list
  elements: dict
left_out:
  description: What the entries cannot hold, so that a copy lacks it.
  returned: success
  type: list
  elements: str
target:
  description: 'Where the task acted: C(cloud), C(region), C(project) and C(project_id).'
  returned: success
  type: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.topology import TopologyInfoModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = TopologyInfoModule(OPENSTACK)


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
