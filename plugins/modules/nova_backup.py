#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: nova_backup
short_description: Ready a backup on a controller for fetching, or clear it away
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - A staged backup holds one snapshot of the databases, the keys, and hard links to the images.
    Taking it blocks no request.
  - M(plumbline.cloud.nova_backup_fetch) fetches it.
options:
  state:
    description: V(unstaged) removes the staged backup O(name). V(fetched) notes the time for the cloud's status.
    type: str
    choices: [staged, unstaged, fetched]
    required: true
  image_directory:
    description: Where Glance keeps the images.
    type: path
    default: /var/lib/glance/images
  name:
    description: A directory in C(/var/backups/plumbline). With V(staged), an earlier copy to offer
      in place of a new backup.
    type: str
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Returns what changed in diff mode.
    support: full
"""

EXAMPLES = r"""
- name: Take a backup
  plumbline.cloud.nova_backup:
    state: staged
  register: staged
"""

RETURN = r"""
changes:
  description: What changed, or would in check mode.
  returned: always
  type: list
  elements: str
directory:
  description: Where the backup is on the host. Null in check mode for a new one.
  returned: with V(staged)
  type: str
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._hosts.backups import converge
from ..module_utils._hosts.host import run_on_host

ARGUMENT_SPEC: dict[str, Any] = {
    "state": {"type": "str", "choices": ["staged", "unstaged", "fetched"], "required": True},
    "image_directory": {"type": "path", "default": "/var/lib/glance/images"},
    "name": {"type": "str"},
}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
