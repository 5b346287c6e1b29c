# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: nova_backup_send
short_description: Send files of a backup to a controller
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Each file belongs to the owner of the directory that it is sent to, and nobody else may read it.
options:
  src:
    description: The backup's local directory.
    type: path
    required: true
  files:
    description: For each file's name in the backup, its path on the host.
    type: dict
    required: true
attributes:
  action:
    description: Runs on the controller as an action plugin.
    support: full
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Returns what changed in diff mode.
    support: none
"""

EXAMPLES = r"""
- name: Send what the host lacks
  plumbline.cloud.nova_backup_send:
    src: /srv/backups/2030-01-01T020000Z
    files: "{{ prepared.wanted }}"
"""

RETURN = r"""
#
"""
