#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: nova_restore_info
short_description: Read what decides whether a backup fits a host
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - M(plumbline.cloud.nova_restore_plan) compares the results of all hosts with the backup.
options:
  image_directory:
    description: Where Glance keeps the images.
    type: path
    default: /var/lib/glance/images
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Returns what changed in diff mode.
    support: N/A
    details: It changes nothing.
"""

EXAMPLES = r"""
- name: Ask the host
  plumbline.cloud.nova_restore_info:
"""

RETURN = r"""
found:
  description: The fingerprint of its C(cloud), its C(release), the files of its C(images), its C(name) in Nova,
    the backup that an unfinished restore has C(loaded), and on a hypervisor the state of each of its C(guests) and
    the C(last_instance_id) in their names.
  returned: success
  type: dict
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._hosts.host import run_on_host
from ..module_utils._hosts.restore import inspect

ARGUMENT_SPEC: dict[str, Any] = {"image_directory": {"type": "path", "default": "/var/lib/glance/images"}}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), inspect)


if __name__ == "__main__":
    main()
