#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: host_files
short_description: Write, link and remove several files in one task
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Each file is replaced in one step, with its owner and mode already set. Missing directories above
    it are created.
  - Passwords, keys and the logins in URLs are masked in the diff before it leaves the host.
options:
  files:
    description: The files, in the order in which they are written.
    type: list
    elements: dict
    required: true
    suboptions:
      path:
        description: The file.
        type: path
        required: true
      state:
        description: What the path is to be. V(absent) removes no directory, and V(link) replaces only
          a link.
        type: str
        choices:
          - file
          - directory
          - link
          - absent
        default: file
      content:
        description: A file's whole text.
        type: str
      target:
        description: Where a link points.
        type: str
      owner:
        description: The owner's name.
        type: str
        default: root
      group:
        description: The group's name.
        type: str
        default: root
      mode:
        description: In octal digits. By default V(0644), for a secret V(0600), and for a directory V(0755).
        type: str
      secret:
        description: Whether to show no diff at all.
        type: bool
        default: false
      validate:
        description: A command that must accept a new file, whose path is added to it. It does not run
          in check mode.
        type: list
        elements: str
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Returns what changed in diff mode.
    support: full
"""

EXAMPLES = r"""
- name: Configure a service
  plumbline.cloud.host_files:
    files:
      - path: /etc/example/example.conf
        content: 'port = 8080

          '
      - path: /etc/example/former.conf
        state: absent
"""

RETURN = r"""
changes:
  description: What changed, or would in check mode.
  returned: always
  type: list
  elements: str
"""

from typing import Any

from ..module_utils._hosts.files import converge_all
from ..module_utils._hosts.host import UnloggedModule, run_on_host

ARGUMENT_SPEC: dict[str, Any] = {
    "files": {
        "type": "list",
        "elements": "dict",
        "required": True,
        "required_if": [["state", "file", ["content"]], ["state", "link", ["target"]]],
        "options": {
            "path": {"type": "path", "required": True},
            "state": {"type": "str", "choices": ["file", "directory", "link", "absent"], "default": "file"},
            "content": {"type": "str", "no_log": True},
            "target": {"type": "str"},
            "owner": {"type": "str", "default": "root"},
            "group": {"type": "str", "default": "root"},
            "mode": {"type": "str"},
            "secret": {"type": "bool", "default": False, "no_log": False},
            "validate": {"type": "list", "elements": "str"},
        },
    },
}


def main() -> None:
    run_on_host(UnloggedModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), converge_all)


if __name__ == "__main__":
    main()
