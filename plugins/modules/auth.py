#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: auth
short_description: Log in and return the token
version_added: 0.2.0
description:
  - Whoever has the token can act as its user until it expires, so set C(no_log) on this task and on those
    that use the token. The other modules need no such task, as the tasks of a run share their login.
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
options: {}
"""

EXAMPLES = r"""
- name: Get a token for a call that no module makes
  plumbline.cloud.auth:
  register: login
  no_log: true
"""

RETURN = r"""
auth_token:
  description: The token, for the header C(X-Auth-Token).
  returned: success
  type: str
expires_at:
  description: When it expires, which is at least two minutes away unless tokens last less.
  returned: success
  type: str
user_id:
  description: The id of its user.
  returned: success
  type: str
project_id:
  description: The id of its project, or null if it has none.
  returned: success
  type: str
roles:
  description: The names of its roles.
  returned: success
  type: list
  elements: str
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.query import QueryModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = QueryModule(OPENSTACK, "auth")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
