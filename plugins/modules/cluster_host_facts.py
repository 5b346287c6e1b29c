#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: cluster_host_facts
short_description: Gather what a control plane's layout needs to know of a host
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Sets the fact C(cluster_host), which holds no secret.
options: {}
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
- name: Read the host's addresses
  plumbline.cloud.cluster_host_facts:
"""

RETURN = r"""
ansible_facts:
  description: Under C(cluster_host) are C(addresses) with their interfaces, C(distribution), C(version),
    C(nodename), C(processors), C(time), C(is_container), the installed C(time_daemons) and C(neutron_agents),
    C(has_ovn_database), C(resolvers), C(ssh_ports), a controller's C(roster) of all controllers, a hypervisor's
    C(chassis) and whether it C(has_compute_id), and digests of the internal C(authority) and of Keystone's
    C(credential_key).
  returned: success
  type: dict
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._hosts.facts import gather
from ..module_utils._hosts.host import run_on_host

ARGUMENT_SPEC: dict[str, Any] = {}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), gather)


if __name__ == "__main__":
    main()
