#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: object
short_description: Upload, download or delete an object
version_added: 0.2.0
description:
  - Content is compared by hash, so an unchanged file is neither sent nor fetched again, whichever tool
    uploaded the object. Other content overwrites the object, which keeps its metadata.
  - A cut transfer leaves the old object or the old file whole. A rerun sends only the missing segments,
    and removes those that are no longer needed.
  - Without O(data), O(filename) and O(dest), a task creates a missing object empty. A topology refuses
    that, as an export's entries have no content.
  - Time spent reading or transferring the file does not count toward O(timeout).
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
  container:
    description:
      - Its container. By name or id.
    type: str
    required: true
  name:
    description:
      - The name, which may hold slashes.
    type: str
    required: true
  data:
    description:
      - The content, as text.
    type: str
  filename:
    description:
      - The file to upload. Null and empty text are refused.
    type: path
  dest:
    description:
      - The file to download the object to. The object itself is then never changed or deleted.
    type: path
  segment_size:
    description:
      - Larger content is uploaded in segments of this many bytes, or as near to it as the cloud's limits
        allow. Without it, 512 MiB. Changing it uploads nothing again.
    type: int
  state:
    description:
      - Whether the resource should exist. One of V(present), V(absent), in any letter case.
    type: str
    default: present
  allow_replace:
    description:
      - Delete and recreate a resource that differs in what cannot change in place, or that has failed.
        The new one keeps whatever the task leaves out. Without it such a difference fails the task, and
        check mode reports a C(replace) with a blocker.
    type: bool
    default: false
  ignore_changes:
    description:
      - Options that are used on creation, and never compared or audited.
    type: list
    elements: str
  protect:
    description:
      - V(true) is kept as a mark. Nothing in the collection then deletes or replaces the resource, until
        an earlier run has set V(false).
    type: bool
"""

EXAMPLES = r"""
- name: Store text
  plumbline.cloud.object:
    container: assets
    name: robots.txt
    data: |
      User-agent: *
      Disallow: /cart

- name: Download it, unless the file is already the same
  plumbline.cloud.object:
    container: assets
    name: robots.txt
    dest: "{{ playbook_dir }}/robots.txt"

- name: Upload a file, in segments if it is larger than 100 MiB
  plumbline.cloud.object:
    container: assets
    name: staging/robots.txt
    filename: "{{ playbook_dir }}/robots.txt"
    segment_size: 104857600

- name: Delete an object and its segments
  plumbline.cloud.object:
    container: assets
    name: staging/robots.txt
    state: absent
"""

RETURN = r"""
object:
  description: The resource, unless it is absent. In check mode a new one is a forecast.
  returned: success
  type: dict
id:
  description: The resource's id, or C(\(known after apply\)) for a new one in check mode.
  returned: success
  type: str
target:
  description: 'In check mode only. Where the task acted: C(cloud), C(region), C(project) and C(project_id).'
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
from ..module_utils._ansible.resource import ResourceModule
from ..module_utils._openstack.provider import OPENSTACK

MODULE = ResourceModule(OPENSTACK, "object")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
