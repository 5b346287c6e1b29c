#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: config
short_description: Read the settings of the configured clouds
version_added: 0.2.0
description:
  - Reads C(clouds.yaml), its companions and the C(OS_*) variables, and logs in nowhere. It accepts the
    options of a login so that C(module_defaults) can give them to every module, and ignores them.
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
  clouds:
    description:
      - The names of the clouds to read, or none for all. Null and empty text are refused.
    type: list
    elements: str
    default: []
  show_secrets:
    description:
      - Also return passwords, tokens and other secrets. Set C(no_log) on such a task.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Read the settings of every cloud, without their secrets
  plumbline.cloud.config:
  register: settings
"""

RETURN = r"""
clouds:
  description: One for each cloud and region, with its C(name) and its settings as C(config).
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.query import QueryModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = QueryModule(OPENSTACK, "config")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
