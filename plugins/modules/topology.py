#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: topology
short_description: Manage many resources as one stack
version_added: 0.1.0
description:
  - Checks every entry, plans them together, and then changes independent resources concurrently.
  - A failure stops only the resources that need the one that failed, and a rerun finishes the job.
  - There is no state file. What the topology creates carries its name as a mark.
  - An option that is left out is left as it is.
author:
  - The plumbline.cloud maintainers (@plumbline)
extends_documentation_fragment:
  - plumbline.cloud.openstack
attributes:
  check_mode:
    description: Returns the real plan and sends no write.
    support: full
  diff_mode:
    description: Shows each field before and after.
    support: full
  action_group:
    description: Use C(group/plumbline.cloud.openstack) in C(module_defaults).
    support: full
    membership:
      - plumbline.cloud.openstack
options:
  name:
    description:
      - Marks what this topology creates.
    type: str
    required: true
  resources:
    description:
      - Entries in any order, each a module's name with that module's options. Required unless O(state=absent).
        An entry may also set C(wait), C(timeout), C(twin_id), which tells it from others of the same
        name, C(adopt), which makes a resource that exists the topology's own, and C(marked_by), which
        lets it manage a resource with that other topology's mark and take it over once that topology
        lets go of it. The limits are 10000 entries, 1000000 values and 20 levels of nesting.
    type: list
    elements: raw
  state:
    description:
      - With V(absent), everything that is listed or carries this topology's mark is deleted. One of V(present),
        V(absent), in any letter case.
    type: str
    default: present
  prune:
    description:
      - Delete marked resources that are no longer listed.
    type: bool
    default: false
  allow_replace:
    description:
      - Delete and recreate a resource that differs in what cannot change in place, or that has failed.
        The new one keeps whatever the task leaves out. Without it such a difference fails the task, and
        check mode reports a C(replace) with a blocker.
    type: bool
    default: false
  allow_data_loss:
    description:
      - Let pruning, replacing and destroying delete resources that hold data, such as volumes. Without
        it, one is deleted only by its own entry, by destroying the topology that made it, or with its
        server.
    type: bool
    default: false
  exact:
    description:
      - 'Also repair RV(undeclared): put omitted options back, and take off what hangs on its resources.
        It deletes no data.'
    type: bool
    default: false
  audit_ignore:
    description:
      - Patterns of what is neither undeclared nor unmanaged, such as V(port.k8s-*) or V(server.web*.metadata).
    type: list
    elements: str
  audit:
    description:
      - Compare as check mode does, and look in every service. An entry that cannot be planned is then
        a finding, and the others are still compared. O(report_unmanaged) in check mode implies it.
    type: bool
  only:
    description:
      - Change just these entries, each given as C(KIND.NAME), and what they need. With O(prune), one
        may name a resource that is no longer listed, and nothing else is pruned. Null and empty text
        are refused.
    type: list
    elements: str
  plan_file:
    description:
      - A saved plan. The task writes nothing if it would make any change that this does not hold. Null
        and empty text are refused.
    type: path
  approval:
    description:
      - The same as O(plan_file), given as RV(approval). Null and empty text are refused.
    type: str
  save_plan:
    description:
      - In check mode, where to save the plan, unless a real run would be refused. Null and empty text
        are refused.
    type: path
  save_markdown:
    description:
      - In check mode, where to write RV(plan) as Markdown. Null and empty text are refused.
    type: path
  return_approval:
    description:
      - In check mode, also return RV(approval).
    type: bool
    default: false
  console:
    description:
      - Print RV(plan) as lines of text. The result of a failure is then only its first line.
    type: bool
    default: false
  concurrency:
    description:
      - How many resources change at once.
    type: int
    default: 16
  report_unmanaged:
    description:
      - Also return RV(unmanaged).
    type: bool
    default: false
  return_resources:
    description:
      - V(false) leaves RV(resources) and RV(outputs) empty. For thousands of entries, Ansible takes longer
        to pass those on than the task takes to compare them.
    type: bool
    default: true
  chdir:
    description:
      - Where relative paths start and C(clouds.yaml) is looked for first. Without it, the playbook's
        directory.
    type: path
"""

EXAMPLES = r"""
- name: Deploy a stack, and delete what it once created and no longer lists
  plumbline.cloud.topology:
    name: blog
    prune: true
    resources:
      - network: {name: blog}
      - subnet: {name: blog, network: blog, cidr: 10.0.8.0/24}
      - router: {name: blog, network: public, interfaces: [blog]}
      - security_group:
          name: blog
          security_group_rules:
            - {protocol: tcp, port_range_min: 443, port_range_max: 443}
            - {direction: egress}
      - server: {name: blog1, image: cirros, flavor: m1.tiny, network: blog, security_groups: [blog]}
  register: blog

- name: Use one of its resources
  ansible.builtin.debug:
    var: blog.resources.server.blog1.access_ipv4

- name: Delete everything that a topology created
  plumbline.cloud.topology:
    name: old-blog
    state: absent
"""

RETURN = r"""
resources:
  description: Each resource by kind and then by name, as its own module returns it. Entries that share
    a name go by their C(twin_id), or else by their parent and name, as in C(backend/main).
  returned: success
  type: dict
plan:
  description: The plan, or what the run did, as lines for a person. The last has the counts.
  returned: success
  type: list
  elements: str
approval:
  description: With O(return_approval), the saved plan in the form that O(approval) takes.
  returned: success
  type: str
outputs:
  description: As RV(resources), with only each C(id), and the C(public) and C(private) addresses of those
    that have any. Names with more than letters, digits, spaces and C(_.:/@-) are left out, as AWX may
    template them.
  returned: success
  type: dict
undeclared:
  description: Where what the topology owns differs from what its entries would build, in something that
    they leave out. The entries are like those of RV(changes). One that O(exact) would not repair has
    an C(advice).
  returned: success
  type: list
  elements: dict
unmanaged:
  description: With O(report_unmanaged), what the project holds and no entry accounts for, each with C(kind),
    C(name) and C(id). The cloud's own by-products are left out.
  returned: success
  type: list
  elements: dict
target:
  description: 'Where the task acted: C(cloud), C(region), C(project) and C(project_id).'
  returned: success
  type: dict
changes:
  description: One entry for each resource that differs, with its C(kind), C(name), C(id), C(action) (C(create),
    C(update), C(replace) or C(delete)) and C(fields), which gives C(before) and C(after) for each field.
    Where it has any, it also lists the fields that a replacement is C(forced_by), its C(side_effects),
    its C(blockers), and as C(losses) the resources that go for good with it, each with C(kind), C(name),
    C(id) and C(holds_data). Its C(summary) says what was found and what is declared in sentences, and
    its C(risk) is C(exposes) or C(endangers) if what was found may do that to the stack.
  returned: success
  type: list
  elements: dict
blockers:
  description: In check mode, the reasons for which a real run would be refused.
  returned: success
  type: list
  elements: str
marked:
  description: 'The resources whose marks change, each with C(kind), C(name), C(id) and the names of those
    C(marks). That alone is no drift: a stack of an earlier release gains newer marks this way.'
  returned: success
  type: list
  elements: dict
unchecked:
  description: What could not be compared, each with C(kind), C(name), C(field) and C(reason).
  returned: success
  type: list
  elements: dict
graph:
  description: The declared resources, each with C(kind), C(name), C(id), C(refers_to) and C(depends_on),
    which holds positions in this list.
  returned: success
  type: list
  elements: dict
failures:
  description: The changes that failed, in the form of RV(changes), each with a C(msg).
  returned: success
  type: list
  elements: dict
skipped_changes:
  description: The changes that were not tried because one that they need failed.
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.topology import TopologyModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = TopologyModule(OPENSTACK)


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
