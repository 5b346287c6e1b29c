# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: migration
short_description: Rewrite a playbook tree from openstack.cloud to this collection
version_added: 0.1.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Renames the modules that this collection has and makes their C(module_defaults) follow, in files on the controller.
    Every other byte stays as it is. The playbook C(plumbline.cloud.migrate) runs it and prints the report.
  - A task whose module or options this collection lacks is left working with C(openstack.cloud).
  - Each file is replaced in one step and keeps its mode. Links that lead out of O(path) are not followed.
options:
  path:
    description:
      - The directory that holds the playbooks and their roles, or one file.
      - A relative path starts from the directory that C(ansible-playbook) was started in.
    type: path
    required: true
  report_file:
    description:
      - A file for the whole report, which is written in check mode too.
      - RV(report) then shows the first places of each reason.
      - It replaces an earlier report, and no other file.
    type: path
attributes:
  action:
    description: Runs on the controller as an action plugin.
    support: full
  check_mode:
    description: Returns the same report and writes nothing but O(report_file).
    support: full
  diff_mode:
    description: Shows each file before and after.
    support: full
"""

EXAMPLES = r"""
- name: Fail while a task could still move
  plumbline.cloud.migration:
    path: .
  check_mode: true
  register: migration
  failed_when: migration is failed or migration.moved > 0
"""

RETURN = r"""
moved:
  description: How many tasks were renamed.
  returned: success
  type: int
files:
  description: The files that were rewritten, relative to O(path).
  returned: success
  type: list
  elements: str
differences:
  description: What moved and will behave differently, the most harmful first, each with C(file), C(line) and C(why).
  returned: success
  type: list
  elements: dict
left:
  description: What still needs C(openstack.cloud), in the form of RV(differences).
  returned: success
  type: list
  elements: dict
unread:
  description: The files that could not be parsed or were passed over, in the form of RV(differences).
  returned: success
  type: list
  elements: dict
mentions:
  description: Every other line that still names C(openstack.cloud), in the form of RV(differences).
  returned: success
  type: list
  elements: dict
report:
  description: All of this as lines of text, grouped by reason and ranked by harm.
  returned: success
  type: list
  elements: str
"""
