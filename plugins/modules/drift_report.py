# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: drift_report
short_description: Write the result of an audit as JSON, JUnit and HTML reports
version_added: 0.1.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Writes C(drift.json), C(drift.xml) and C(drift.html) on the controller, from the result of a task in check mode.
  - Prints each finding in a line or two. What exposes the stack comes first, then what endangers it.
  - Each file is replaced in one step, so a reader never sees half of one.
  - Drift does not fail the task, and neither does a failed audit. Test RV(summary.status) for those.
options:
  result:
    description:
      - The registered result of a task of this collection, with or without a loop.
      - A result that failed or was skipped gives a report of an error.
      - Without it and O(hosts) the reports say that the audit has not finished. Write those before the audit, so that
        a run that dies leaves no earlier report behind.
    type: dict
  registered:
    description:
      - In place of O(result), the name of the variable that holds it.
      - For thousands of entries, Ansible takes seconds to copy a result into an option.
    type: str
    version_added: 0.2.0
  directory:
    description:
      - The directory on the controller to write to. It is created if need be.
      - A relative path starts from the directory that C(ansible-playbook) was started in.
    type: path
    required: true
  name:
    description:
      - What was audited, for the heading of the reports.
      - Without it, the name that all hosts of a fleet share, and otherwise V(the fleet) or V(audit).
    type: str
  unmanaged_is_drift:
    description: Whether resources that are in the project but not declared count as drift.
    type: bool
    default: false
  undeclared_is_drift:
    description:
      - Whether the result's C(undeclared) counts as drift. The reports list it either way.
      - Only V(false), V(no), V(off) and V(0) turn it off.
    type: raw
    default: true
  console:
    description:
      - How many findings to print. V(short) ends long lists with a count, and V(full) prints everything.
      - A task with C(no_log) prints none.
    type: str
    choices: [short, full, none]
    default: short
  publish:
    description:
      - Return values to publish as M(ansible.builtin.set_stats) would, each under the name of a variable.
      - For example, C(drift) with the value V(summary).
    type: dict
    default: {}
  hosts:
    description:
      - Makes one report of a fleet, in which each of these inventory hosts stands for a cloud, region or project.
      - A host that is in none of O(audits), O(artifacts) and O(files), or is in several, is an error in the reports.
      - Cannot be combined with O(result) or O(registered).
    type: list
    elements: str
  audits:
    description: What this run found on each host. Requires O(hosts).
    type: list
    elements: dict
    suboptions:
      host:
        description: The host's name in the inventory.
        type: str
        required: true
      result:
        description: Like O(result).
        type: dict
        required: true
      name:
        description: What was audited on this host.
        type: str
        default: ""
      unmanaged_is_drift:
        description: Overrides O(unmanaged_is_drift) for this host.
        type: bool
      undeclared_is_drift:
        description: Overrides O(undeclared_is_drift) for this host.
        type: raw
  artifacts:
    description:
      - The RV(artifact) of each slice of the fleet that another job audited, under any name. Requires O(hosts).
      - One that cannot be read is an error in the reports.
    type: dict
  files:
    description:
      - Like O(artifacts), but the C(drift.json) of each slice, or its directory, on the controller.
      - Each may have up to 256 MiB.
    type: list
    elements: path
  max_age:
    description:
      - A host of O(artifacts) or O(files) that was audited more seconds ago than this is an error in the reports.
    type: int
    default: 21600
attributes:
  action:
    description: Runs on the controller as an action plugin.
    support: full
  check_mode:
    description: Can run in check mode.
    support: full
    details: The reports are written in check mode too. The task never reports a change.
  diff_mode:
    description: Returns what changed in diff mode.
    support: none
seealso:
  - plugin: plumbline.cloud.drift
    plugin_type: callback
"""

EXAMPLES = r"""
- name: Compare the stack with the cloud
  plumbline.cloud.topology:
    name: shop
    resources: "{{ topology_resources }}"
    audit: true
    report_unmanaged: true
  check_mode: true
  ignore_errors: true
  register: audit

- name: Write the reports
  plumbline.cloud.drift_report:
    name: shop
    result: "{{ audit }}"
    directory: reports
  register: report
  failed_when: report is failed or report.summary.drifted
"""

RETURN = r"""
paths:
  description: The absolute path of each report.
  returned: success
  type: dict
  sample: {json: /srv/reports/drift.json, xml: /srv/reports/drift.xml, html: /srv/reports/drift.html}
summary:
  description: The verdict and counts. It holds no text from the cloud, so it is fit for M(ansible.builtin.set_stats).
  returned: success
  type: dict
  contains:
    status:
      description: One of V(clean), V(drifted) and V(error).
      type: str
    drifted:
      description: False only when the status is V(clean).
      type: bool
    resources:
      description: How many resources were compared.
      type: int
    changes:
      description: How many of them differ from what is declared.
      type: int
    undeclared:
      description: How many differ in something that the declaration leaves out.
      type: int
    unmanaged:
      description: How many resources are in the project but not declared.
      type: int
    unchecked:
      description: How many things could not be compared.
      type: int
    errors:
      description: How many errors the audit met.
      type: int
hosts:
  description: For each host, a summary like RV(summary).
  returned: with O(hosts)
  type: dict
hosts_by_status:
  description: The names of the hosts under each of C(clean), C(drifted) and C(error).
  returned: with O(hosts)
  type: dict
  sample: {clean: [paris], drifted: [oslo], error: []}
artifact:
  description: The report, packed for M(ansible.builtin.set_stats) and O(artifacts). It is not encrypted.
  returned: with O(hosts)
  type: str
"""
