#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: oslo_options_info
short_description: List the options of an installed OpenStack service
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - The result is for P(plumbline.cloud.oslo_overrides#filter).
options:
  sample:
    description: The package's sample configuration, which names the service's libraries.
    type: path
    required: true
  overrides:
    description: Values by section as JSON text, so that each option can say whether it refuses its value.
    type: str
    required: true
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
- name: List Nova's options
  plumbline.cloud.oslo_options_info:
    sample: /usr/share/nova-common/nova.conf
    overrides: '{{ {''scheduler'': {''max_attempts'': 20}} | to_json }}'
"""

RETURN = r"""
options:
  description: The options. There are none if the service is not installed.
  returned: success
  type: list
  elements: dict
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._hosts.host import run_on_host
from ..module_utils._hosts.options import inspect

ARGUMENT_SPEC: dict[str, Any] = {
    "sample": {"type": "path", "required": True},
    "overrides": {"type": "str", "no_log": True, "required": True},
}


def main() -> None:
    run_on_host(AnsibleModule(argument_spec=ARGUMENT_SPEC, supports_check_mode=True), inspect)


if __name__ == "__main__":
    main()
