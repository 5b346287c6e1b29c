#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: debian_updates
short_description: Apply Debian's updates without starting a service, and tell whether a reboot is due
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - No package is removed, and changed settings are kept. An update that was cut short is finished.
  - Stop the services first. It fails if a package source cannot be read.
options:
  keep_release:
    description: Packages, each with how many numbers of its version name a release. If one of those would change,
      nothing is updated.
    type: dict
    default: {}
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Returns what changed in diff mode.
    support: full
"""

EXAMPLES = r"""
- name: Update within this release of Debian
  plumbline.cloud.debian_updates:
    keep_release:
      base-files: 1
"""

RETURN = r"""
changes:
  description: What changed, or would in check mode.
  returned: always
  type: list
  elements: str
reboot_reasons:
  description: A request of a package, a kernel that is newer than the last boot, or processes that run replaced
    code. Check mode does not foresee those that the updates bring.
  returned: success
  type: list
  elements: str
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._hosts.host import run_on_host
from ..module_utils._hosts.updates import converge

ARGUMENT_SPEC: dict[str, Any] = {"keep_release": {"type": "dict", "default": {}}}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
