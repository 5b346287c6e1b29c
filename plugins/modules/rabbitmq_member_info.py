#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: rabbitmq_member_info
short_description: Read the state of a RabbitMQ cluster from this host's member
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Fails if the member is not running.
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
- name: Ask the member
  plumbline.cloud.rabbitmq_member_info:
"""

RETURN = r"""
cluster:
  description: Its C(nodes), those that are C(running), and any C(alarms) and C(partitions).
  returned: success
  type: dict
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._hosts.host import run_on_host
from ..module_utils._hosts.rabbitmq import inspect

ARGUMENT_SPEC: dict[str, Any] = {}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), inspect)


if __name__ == "__main__":
    main()
