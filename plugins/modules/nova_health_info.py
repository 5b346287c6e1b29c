#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: nova_health_info
short_description: Read the state of all that a controller or hypervisor runs
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Finds out by itself what the roles have deployed on the host, so it needs no settings and no secrets.
  - A part that cannot be read is named in the result, and does not fail the task.
  - M(plumbline.cloud.nova_status_report) judges the results of all hosts.
options:
  members:
    description: The number of controllers. If given, it is also a fault that a cluster has another number of
      members, or that a queue cannot spare this host.
    type: int
    default: 0
  images:
    description: Whether it is a fault that the host lacks copies of images.
    type: bool
    default: true
  leaving:
    description: A controller that is about to stop. If given, it is also a fault that HAProxy has another one
      drained, or that a disk has less than 1 GiB free.
    type: str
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
- name: Wait until this host does its share again
  plumbline.cloud.nova_health_info:
  register: found
  until: found.faults == []
  retries: 60
"""

RETURN = r"""
faults:
  description: What keeps this host from doing its share, as sentences.
  returned: success
  type: list
  elements: str
health:
  description:
    - The state of each of its C(units), its C(addresses), whether it is C(fit) to hold the virtual IPs,
      and whether it is C(restoring).
    - Its view of the C(database), the C(queue), C(ovn), HAProxy's C(backends),
      and Nova's services and Neutron's agents as C(reporters).
    - Its C(images), C(disks), C(certificates), C(clock) and C(backups).
    - A part is null if the host lacks it, or if C(errors) says why it could not be read.
  returned: success
  type: dict
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._hosts.health import inspect
from ..module_utils._hosts.host import run_on_host

ARGUMENT_SPEC: dict[str, Any] = {
    "members": {"type": "int", "default": 0},
    "images": {"type": "bool", "default": True},
    "leaving": {"type": "str"},
}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), inspect)


if __name__ == "__main__":
    main()
