# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: nova_backup_fetch
short_description: Fetch a backup off a controller, and check it
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - The backup becomes a directory that is named after its time, and that only the user who runs Ansible may read.
  - An image that an earlier backup in O(dest) holds is checked and linked, and not fetched again.
options:
  src:
    description: The directory that M(plumbline.cloud.nova_backup) has returned. Check mode needs none.
    type: str
  dest:
    description: The local directory of all backups.
    type: path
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
- name: Fetch the backup
  plumbline.cloud.nova_backup_fetch:
    src: "{{ staged.directory }}"
    dest: /srv/backups
"""

RETURN = r"""
path:
  description: The backup's directory.
  returned: success
  type: str
size:
  description: Its bytes.
  returned: unless it is yet to be fetched
  type: int
images:
  description: How many images it holds.
  returned: unless it is yet to be fetched
  type: int
missing_images:
  description: The files of the images whose data the controller lacked.
  returned: unless it is yet to be fetched
  type: list
  elements: str
images_elsewhere:
  description: How many images have their data in another store, such as Ceph, and so not in the backup.
  returned: unless it is yet to be fetched
  type: int
"""
