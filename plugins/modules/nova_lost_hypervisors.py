#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: nova_lost_hypervisors
short_description: Evacuate lost hypervisors, and have Nova and Neutron forget them
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Run it on a controller. Before any change it refuses a hypervisor that still reports, and one with servers unless
    O(evacuate) is set.
  - It also refuses a name of which the cloud has no record. That of a hypervisor that is forgotten already is accepted
    until Nova archives its deleted rows.
requirements:
  - openstacksdk
  - PyMySQL
options:
  cloud:
    description: Like an entry of C(clouds.yaml), for an admin, and without the password.
    type: dict
    required: true
  password:
    description: That user's password.
    type: str
    required: true
  cell_database:
    description: The SQLAlchemy URL of the cell's database, which is only read.
    type: str
    required: true
  hypervisors:
    description: The lost ones.
    type: list
    elements: dict
    required: true
    suboptions:
      name:
        description: The name that Nova knows it by.
        type: str
        required: true
      controller:
        description: Whether the host was a controller, and so need not have been a hypervisor.
        type: bool
        default: false
      reinstalled:
        description: Whether an empty host takes its place. Nova then keeps its service, with its aggregates and
          traits.
        type: bool
        default: false
      address:
        description: That host's address. It is refused if Nova knows a hypervisor of another name there.
        type: str
      chassis:
        description: That host's own chassis in OVN, if it has one yet. Its agents stay.
        type: str
  empty_hosts:
    description: The addresses of hosts that have never run C(nova-compute). An answer there is no sign of a lost one.
    type: list
    elements: str
    default: []
  evacuate:
    description: Whether to rebuild their servers elsewhere. Those lose their local disks.
    type: bool
    default: false
  network_backend:
    description:
      - What Neutron uses. Without it, no agent is deleted.
      - With V(ovn), this host must run a member of OVN's southbound database.
      - With V(agents), L3 and DHCP agents stay, as routers and networks may still depend on them.
    type: str
    choices: [ovn, agents]
  timeout:
    description: Seconds for each evacuation.
    type: int
    default: 3600
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Returns what changed in diff mode.
    support: full
"""

EXAMPLES = r"""
- name: Forget a hypervisor that has no servers
  plumbline.cloud.nova_lost_hypervisors:
    cloud: '{{ admin_login }}'
    password: '{{ admin_password }}'
    cell_database: '{{ cell_database_url }}'
    hypervisors:
      - name: compute1
"""

RETURN = r"""
changes:
  description: What changed, or would in check mode.
  returned: always
  type: list
  elements: str
node_ids:
  description: The id of each one's compute node, which a host in its place needs in its file C(compute_id).
  returned: success
  type: dict
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._hosts.host import run_on_host
from ..module_utils._hosts.hypervisors import forget

ARGUMENT_SPEC: dict[str, Any] = {
    "cloud": {"type": "dict", "required": True},
    "password": {"type": "str", "required": True, "no_log": True},
    "cell_database": {"type": "str", "required": True, "no_log": True},
    "hypervisors": {
        "type": "list",
        "elements": "dict",
        "required": True,
        "options": {
            "name": {"type": "str", "required": True},
            "controller": {"type": "bool", "default": False},
            "reinstalled": {"type": "bool", "default": False},
            "address": {"type": "str"},
            "chassis": {"type": "str"},
        },
    },
    "empty_hosts": {"type": "list", "elements": "str", "default": []},
    "evacuate": {"type": "bool", "default": False},
    "network_backend": {"type": "str", "choices": ["ovn", "agents"]},
    "timeout": {"type": "int", "default": 3600},
}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), forget)


if __name__ == "__main__":
    main()
