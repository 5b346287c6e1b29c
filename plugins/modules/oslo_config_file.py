#!/usr/bin/python
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: oslo_config_file
short_description: Write an OpenStack configuration file, with a diff that hides its secrets
version_added: 0.1.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Replaces a file such as C(nova.conf) in one step.
  - Passwords, keys and the logins in URLs are masked in the diff before it leaves the host, also those that were typed
    into the file by hand. A changed secret shows as a changed line.
options:
  path:
    description: The file. Its directory must exist, except in check mode.
    type: path
    required: true
  content:
    description: The whole text, as from P(plumbline.cloud.to_oslo_config#filter).
    type: str
    required: true
extends_documentation_fragment:
  - ansible.builtin.files
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Returns what changed in diff mode.
    support: full
"""

EXAMPLES = r"""
- name: Write a client's settings
  plumbline.cloud.oslo_config_file:
    path: "{{ playbook_dir }}/client.conf"
    content: "{{ {'placement': {'username': 'nova', 'region_name': 'RegionOne'}} | plumbline.cloud.to_oslo_config }}"
    mode: "0640"
"""

RETURN = r"""
path:
  description: The file.
  returned: always
  type: str
"""

from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._engine.files import atomic_write
from ..module_utils._hosts.masking import masked_diff


def replace(module: AnsibleModule, path: Path, content: bytes) -> None:
    """The file holds secrets, so it gets its owner and mode before its name. `atomic_move` would set them after."""
    with atomic_write(path, 0o600) as file:
        file.write(content)
        attributes = module.load_file_common_arguments(module.params, path=file.name)
        module.set_fs_attributes_if_different(attributes, True)


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "path": {"type": "path", "required": True},
            "content": {"type": "str", "required": True, "no_log": True},
        },
        add_file_common_args=True,
        supports_check_mode=True,
    )
    path, content = Path(module.params["path"]), module.params["content"]
    result: dict[str, Any] = {"path": str(path), "changed": True}
    try:
        before = path.read_bytes() if path.exists() else None
        if before == content.encode():
            result["diff"] = {}
            attributes = module.load_file_common_arguments(module.params)
            result["changed"] = module.set_fs_attributes_if_different(attributes, False, result["diff"])
        else:
            result["diff"] = {"prepared": masked_diff(str(path), (before or b"").decode(errors="replace"), content)}
            if not module.check_mode:
                replace(module, path, content.encode())
    except OSError as error:
        module.fail_json(msg=f"Cannot write {path}: {error}")
    module.exit_json(**result)


if __name__ == "__main__":
    main()
