#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: project_contents
short_description: List all that a project holds, in every service and region
version_added: 0.2.0
description:
  - These are the resources that keep M(plumbline.cloud.project) from deleting it. A listing that fails
    or is refused fails the task. It needs an admin who logs in to another project with a password.
author:
  - The plumbline.cloud maintainers (@plumbline)
extends_documentation_fragment:
  - plumbline.cloud.openstack
attributes:
  check_mode:
    description: Returns the real plan and sends no write.
    support: partial
    details: With O(borrow_role), a real run may enable the project, tag it and give the user a role on
      it. It takes that back, and so reports a change only if it also takes back what a killed run left.
      Check mode does none of it, and may therefore list less.
  diff_mode:
    description: Shows each field before and after.
    support: N/A
    details: It takes back what it changes.
  action_group:
    description: Use C(group/plumbline.cloud.openstack) in C(module_defaults).
    support: full
    membership:
      - plumbline.cloud.openstack
options:
  domain:
    description:
      - The domain in which O(name) is looked for. By name or id. Null and empty text are refused.
    type: str
  name:
    description:
      - Its name or id.
    type: str
    required: true
  borrow_role:
    description:
      - Swift, Barbican and Ironic show a project only to a login to it. If the user cannot log in there,
        V(true) enables the project and gives the user C(admin) on it, and takes both back before the
        task ends. With V(false), and in check mode, the task warns that it has not looked there.
    type: bool
    default: false
  skip_regions:
    description:
      - Other regions of the catalog in which not to look for what it holds, such as one that is shut
        down. Deleting the project orphans whatever it has there. Null and empty text are refused.
    type: list
    elements: str
"""

EXAMPLES = r"""
- name: See what a team's project still holds
  plumbline.cloud.project_contents:
    name: shop-team
    borrow_role: true
  register: team
"""

RETURN = r"""
contents:
  description: Each resource's C(kind), C(name), C(id) and C(region).
  returned: success
  type: list
  elements: dict
skipped_kinds:
  description: The kinds that were not listed, as the task did not borrow a role.
  returned: success
  type: list
  elements: str
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.query import QueryModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = QueryModule(OPENSTACK, "project_contents")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
