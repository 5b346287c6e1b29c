#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: haproxy_backends
short_description: Drain or restore hosts in this host's HAProxy
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Every member has an HAProxy of its own, so run it on each. A reload of HAProxy also ends a drain.
options:
  state:
    description: V(drained) gives the hosts no new requests, and is refused for the last working backend
      of a service. V(ready) puts them back once they pass their checks.
    type: str
    choices:
      - drained
      - ready
    required: true
  hosts:
    description: The backends' names.
    type: list
    elements: str
    required: true
  services:
    description: The services to act on. An empty list means all.
    type: list
    elements: str
    default: []
  timeout:
    description: Seconds to wait for requests to finish, after which a drain goes on, or for the checks
      to pass, after which the task fails.
    type: int
    default: 120
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Returns what changed in diff mode.
    support: full
"""

EXAMPLES = r"""
- name: Drain a host
  plumbline.cloud.haproxy_backends:
    state: drained
    hosts:
      - ctl2
"""

RETURN = r"""
changes:
  description: What changed, or would in check mode.
  returned: always
  type: list
  elements: str
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._hosts.haproxy import converge
from ..module_utils._hosts.host import run_on_host

ARGUMENT_SPEC: dict[str, Any] = {
    "state": {"type": "str", "choices": ["drained", "ready"], "required": True},
    "hosts": {"type": "list", "elements": "str", "required": True},
    "services": {"type": "list", "elements": "str", "default": []},
    "timeout": {"type": "int", "default": 120},
}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
