# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: playbook_variables
short_description: Refuse slips in the variables of this collection's playbooks
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - The collection's playbooks and the role C(tenant) run this before they touch a cloud or a file.
  - It fails on an unknown variable with one of O(prefixes), and on a name that is empty or that YAML does not read as
    text, such as V(1.10) or V(no).
  - Many variables start with V(plan_) or V(tenant_), so of those it refuses only a near miss of one of ours.
  - It fails on a key that a mapping gives twice, in extra variables or in a file that defines one of the variables.
options:
  prefixes:
    description: What the variables' names start with. V(topology_) stands for the variable C(cloud) too.
    type: list
    elements: str
    required: true
  files:
    description: More files to check, such as those that M(ansible.builtin.include_vars) has read.
    type: list
    elements: path
    default: []
attributes:
  action:
    description: Runs on the controller as an action plugin.
    support: full
  check_mode:
    description: Changes nothing in any mode.
    support: full
  diff_mode:
    description: Changes nothing, so it has no diff.
    support: N/A
"""

EXAMPLES = r"""
- name: Check a topology's variables without a cloud
  plumbline.cloud.playbook_variables:
    prefixes: [topology_]
"""

RETURN = r""" # """
