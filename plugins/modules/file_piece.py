#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: file_piece
short_description: Copy a piece of one file on a host into another
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - With it, M(plumbline.cloud.nova_backup_fetch) and M(plumbline.cloud.nova_backup_send) move files of any size
    that only root may touch. M(ansible.builtin.fetch) would hold such a file in memory,
    and print it at a high verbosity.
  - The target ends with the piece. It belongs to the owner of its directory, and nobody else may read it.
options:
  src:
    description: The source.
    type: path
    required: true
  dest:
    description: The target.
    type: path
    required: true
  src_offset:
    description: Where the piece starts in the source.
    type: int
    default: 0
  dest_offset:
    description: Where it starts in the target.
    type: int
    default: 0
  length:
    description: Its most bytes.
    type: int
    required: true
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Returns what changed in diff mode.
    support: full
"""

EXAMPLES = r"""
- name: Cut the first megabyte off a file
  plumbline.cloud.file_piece:
    src: /var/backups/large
    dest: /home/debian/piece
    length: 1000000
"""

RETURN = r"""
changes:
  description: What changed, or would in check mode.
  returned: always
  type: list
  elements: str
length:
  description: The bytes that were copied, which are fewer at the source's end.
  returned: success
  type: int
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._hosts.host import run_on_host
from ..module_utils._hosts.pieces import copy

ARGUMENT_SPEC: dict[str, Any] = {
    "src": {"type": "path", "required": True},
    "dest": {"type": "path", "required": True},
    "src_offset": {"type": "int", "default": 0},
    "dest_offset": {"type": "int", "default": 0},
    "length": {"type": "int", "required": True},
}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), copy)


if __name__ == "__main__":
    main()
