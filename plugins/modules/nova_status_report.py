# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: nova_status_report
short_description: Judge how many more failures a control plane can take
version_added: 0.2.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Joins what M(plumbline.cloud.nova_health_info) has read on each host. It does not fail on a bad verdict.
options:
  controllers:
    description: The names of all controllers, also of those that were not read.
    type: list
    elements: str
    required: true
  hypervisors:
    description: The names of the hypervisors.
    type: list
    elements: str
    default: []
  results:
    description: The registered result of M(plumbline.cloud.nova_health_info) for each host.
    type: dict
    required: true
  virtual_ips:
    description: The addresses, as a list or with spaces between.
    type: raw
    required: true
  clocks:
    description: The time that each host told, in seconds.
    type: dict
    default: {}
  clock_window:
    description: The seconds that it took to ask all hosts for their time.
    type: float
    default: 0
  backup_days:
    description: The age in days from which the newest backup, or the newest copy of the databases, is a problem.
      0 means never.
    type: int
    default: 8
  show:
    description: Whether to print the report.
    type: bool
    default: false
  file:
    description: Where to write the report and the hosts' readings as JSON, in check mode too.
    type: path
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
- name: Print the state of one controller
  plumbline.cloud.nova_status_report:
    controllers: [ctl1]
    results: {ctl1: "{{ found }}"}
    virtual_ips: [192.0.2.10]
    show: true
"""

RETURN = r"""
status:
  description: V(healthy), V(degraded), V(at_risk) if the next failure would be an outage, or V(outage).
  returned: success
  type: str
verdict:
  description: The same as a sentence.
  returned: success
  type: str
checks:
  description: For each area, such as C(database), its C(status), C(summary) and C(problems).
  returned: success
  type: dict
problems:
  description: Those of all areas.
  returned: success
  type: list
  elements: str
"""
