# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: nova_restore_plan
short_description: Check a backup, and whether it belongs on the hosts
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Reads every file of the backup, and fails if it is damaged, is another cloud's, or does not fit the hosts.
options:
  src:
    description: The backup's local directory.
    type: path
    required: true
  hosts:
    description: What M(plumbline.cloud.nova_restore_info) has found on each host.
    type: dict
    required: true
  controllers:
    description: The names of all controllers.
    type: list
    elements: str
    required: true
  hypervisors:
    description: The names of all hypervisors.
    type: list
    elements: str
    default: []
  databases:
    description: Those that the inventory deploys.
    type: list
    elements: str
    required: true
  image_directory:
    description: Where Glance keeps the images.
    type: str
    default: /var/lib/glance/images
  credential_fingerprint:
    description: The SHA-256 of the credential key that Keystone is to have.
    type: str
  despite:
    description: Refusals to waive, among V(another_cloud), V(another_credential_key) and V(absent_hypervisors).
    type: list
    elements: str
    default: []
  verify:
    description: Whether to check the backup's files, and not only its manifest.
    type: bool
    default: true
attributes:
  action:
    description: Runs on the controller as an action plugin.
    support: full
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Returns what changed in diff mode.
    support: N/A
    details: It changes nothing.
"""

EXAMPLES = r"""
- name: Check the backup
  plumbline.cloud.nova_restore_plan:
    src: /srv/backups/2030-01-01T020000Z
    hosts: {ctl1: "{{ asked.found }}"}
    controllers: [ctl1]
    databases: [nova_api, nova, nova_cell0]
"""

RETURN = r"""
path:
  description: The backup's directory.
  returned: success
  type: str
backup:
  description: What M(plumbline.cloud.nova_restore) needs to know of it.
  returned: success
  type: dict
is_loaded:
  description: Whether an interrupted restore has loaded this backup already.
  returned: success
  type: bool
losses:
  description: The images and guests that the restore cannot bring back in order, as sentences.
  returned: success
  type: list
  elements: str
states:
  description: The state of each server of the backup whose guest is not stopped, by id.
  returned: success
  type: dict
guest_hosts:
  description: Nova's names of the hypervisors that have each guest, by its id.
  returned: success
  type: dict
last_instance_id:
  description: The highest number in the name of any guest, or 0.
  returned: success
  type: int
"""
