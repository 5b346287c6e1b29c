#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: nova_restore
short_description: Take one step of a restore on a host
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - The role C(plumbline.cloud.nova_restore) takes the steps in the order of O(state)'s choices. Each can be repeated.
options:
  state:
    description: The step.
    type: str
    required: true
    choices:
      prepared: Gathers the images that the host has already, and returns which files it wants.
      received: Checks the files that were sent.
      stopped: Stops and disables what uses the databases or OVN. Guests keep running, and their base images are kept.
      kept: Copies the present databases, unless an interrupted restore has.
      held: Keeps the deployment and new backups away from the databases.
      cleared: Sets OVN's databases aside, and puts the images in place.
      loaded: Replaces the databases, on all members of the cluster.
      released: Ends the hold.
      finished: Forgets which backup is loaded, so that it can be restored again.
  backup:
    description: What M(plumbline.cloud.nova_restore_plan) has returned under that name.
    type: dict
    default: {}
  states:
    description: For V(loaded), which servers are now C(active), C(paused) or C(suspended), whatever the backup says.
    type: dict
    default: {}
  guest_hosts:
    description: For V(loaded), the hypervisors that have each guest. An evacuation of the backup is closed unless the
      guest is on another host than its source, where Nova would destroy it.
    type: dict
    default: {}
  last_instance_id:
    description: For V(loaded), the highest number in a guest's name. New servers get higher ones.
    type: int
    default: 0
  authority:
    description: For V(received), whether to install the backup's authority on a host that has none.
    type: bool
    default: false
  keeps:
    description: For V(prepared), whether the host also needs room for a copy of the present databases.
    type: bool
    default: false
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Returns what changed in diff mode.
    support: full
"""

EXAMPLES = r"""
- name: Stop the services
  plumbline.cloud.nova_restore:
    state: stopped
"""

RETURN = r"""
changes:
  description: What changed, or would in check mode.
  returned: always
  type: list
  elements: str
wanted:
  description: For each file of the backup that the host lacks, where to send it.
  returned: with V(prepared)
  type: dict
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._hosts.host import run_on_host
from ..module_utils._hosts.restore import converge

ARGUMENT_SPEC: dict[str, Any] = {
    "state": {
        "type": "str",
        "required": True,
        "choices": ["prepared", "received", "stopped", "kept", "held", "cleared", "loaded", "released", "finished"],
    },
    "backup": {"type": "dict", "default": {}},
    "states": {"type": "dict", "default": {}},
    "guest_hosts": {"type": "dict", "default": {}},
    "last_instance_id": {"type": "int", "default": 0},
    "keeps": {"type": "bool", "default": False},
    "authority": {"type": "bool", "default": False},
}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
