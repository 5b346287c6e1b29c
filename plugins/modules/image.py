#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
module: image
short_description: Manage an image
version_added: 0.1.0
description:
  - The file is streamed, checked against the hash that Glance computes, and compared with it on later
    runs.
  - A rerun finishes an interrupted upload. An image that stays in C(saving) for 30 seconds, or for half
    of O(timeout) if that is less, counts as interrupted, and is deleted and sent again.
  - Time spent reading or sending the file does not count toward O(timeout).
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
      - The name, matched exactly, or the id of an existing one.
    type: str
    required: true
  id:
    description:
      - The id of the image, which is then created with it, or renamed to O(name).
    type: str
  owner_domain:
    description:
      - Narrows O(owner). By name or id.
    type: str
    aliases:
      - project_domain
  owner:
    description:
      - The name or id of the project to work in, for admins. Without it, the project of the credentials.
    type: str
    aliases:
      - project
  state:
    description:
      - Whether the image should exist. V(inactive) keeps it but lets nobody use it. One of V(present),
        V(absent), V(inactive), in any letter case.
    type: str
    default: present
  disk_format:
    description:
      - Such as V(qcow2), V(raw) or V(iso). A new one gets V(qcow2) without it. It cannot change in place;
        see O(allow_replace).
    type: str
  container_format:
    description:
      - Such as V(bare) or V(ova). A new one gets V(bare) without it. It cannot change in place; see O(allow_replace).
    type: str
  visibility:
    description:
      - Who may use it. One of V(public), V(private), V(shared), V(community), in any letter case. Null
        and empty text are refused.
    type: str
  is_public:
    description:
      - Short for a O(visibility) of V(public) or V(private). Null and empty text are refused.
    type: bool
  is_protected:
    description:
      - Whether deleting it fails. To delete or replace a protected image, set this to V(false).
    type: bool
    aliases:
      - protected
  is_hidden:
    description:
      - Whether listings leave it out.
    type: bool
  min_disk:
    description:
      - The disk that it needs, in GiB.
    type: int
  min_ram:
    description:
      - The memory that it needs, in MiB.
    type: int
  kernel:
    description:
      - The image of its kernel. By name or id. V(false) means none.
    type: raw
  ramdisk:
    description:
      - The image of its initial RAM disk. By name or id. V(false) means none.
    type: raw
  properties:
    description:
      - Properties to set. Others stay, as clouds add their own.
    type: dict
  tags:
    description:
      - The exact tags.
    type: list
    elements: str
  filename:
    description:
      - The file to upload. Once the image has data, another file means replacing it.
    type: path
  rotate:
    description:
      - With another O(filename) or O(checksum), upload a new image and then give the old one a dated
        name, such as V(debian-20250131-3fa85f64). The old one is kept, and the new one gets what the
        task leaves out.
    type: bool
  uri:
    description:
      - A URL from which Glance fetches the data. It is used only on creation, and a later difference
        is not detected.
    type: str
  use_import:
    description:
      - Send the file through Glance's import, which may convert it.
    type: bool
  import_method:
    description:
      - O(uri) implies V(web-download). V(glance-download) is refused, as no option names its source.
        One of V(web-download), V(glance-download), in any letter case.
    type: str
  volume:
    description:
      - The volume that Cinder copies, which must not be attached. The task waits for the copy, even with
        O(wait=false). Another volume means replacing the image, and later writes to this one do not.
        By name or id. It cannot change in place; see O(allow_replace).
    type: str
  checksum:
    description:
      - The MD5, SHA-256 or SHA-512 that the data must have. It also selects among images of one name.
        If none has it, a new one is uploaded beside them, unless O(allow_replace) is set or a topology
        made the image. Null and empty text are refused. It cannot change in place; see O(allow_replace).
    type: str
  is_active:
    description:
      - V(false) is the same as O(state=inactive).
    type: bool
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
  renamed_from:
    description:
      - Its former name. A resource of that name is renamed in place, unless one has the new name already.
    type: str
"""

EXAMPLES = r"""
- name: Write a file that stands for a disk image
  ansible.builtin.copy:
    dest: "{{ playbook_dir }}/appliance.raw"
    content: The bytes of a disk.
    mode: "0644"

- name: Upload it, and replace the image whenever the file changes
  plumbline.cloud.image:
    name: appliance
    filename: "{{ playbook_dir }}/appliance.raw"
    disk_format: raw
    properties:
      os_distro: debian
    allow_replace: true

- name: Upload each new release under the same name, and keep the earlier ones under dated names
  plumbline.cloud.image:
    name: appliance-nightly
    filename: "{{ playbook_dir }}/appliance.raw"
    disk_format: raw
    rotate: true

- name: Tag an image and keep it to this project
  plumbline.cloud.image:
    name: appliance
    tags: [tested]
    visibility: private

- name: Delete an image, even if it is protected
  plumbline.cloud.image:
    name: old-appliance
    is_protected: false
    state: absent
"""

RETURN = r"""
image:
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

MODULE = ResourceModule(OPENSTACK, "image")


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
