# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Writes topology files. The documentation is in to_topology_file.yml."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping
from typing import Any

import yaml
from ansible.errors import AnsibleFilterError

from ..plugin_utils._export_seal import sealed

_TEMPLATE = re.compile(r"\{[{%#]|^#jinja2:")
_NEVER_FOLD = 2**31


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def represent_text(self, text: str) -> yaml.ScalarNode:
        tag = "!unsafe" if _TEMPLATE.search(text) else "tag:yaml.org,2002:str"
        # Only double quotes can escape the characters that YAML would read as line breaks.
        return self.represent_scalar(tag, text, style=None if text.isprintable() else '"')


_Dumper.add_representer(str, _Dumper.represent_text)


def to_topology_file(topology: Any) -> str:
    if not isinstance(topology, Mapping) or not {"name", "resources"} <= topology.keys():
        raise AnsibleFilterError("to_topology_file takes the result of a topology_info task that succeeded.")
    variables = {"topology_name": topology["name"], "topology_resources": topology["resources"]}
    plain = json.loads(json.dumps(variables))  # without Ansible's subclasses of str, list and dict
    text = yaml.dump(plain, Dumper=_Dumper, sort_keys=False, allow_unicode=True, explicit_start=True, width=_NEVER_FOLD)
    notes = "".join(f"# Left out: {' '.join(str(note).split())}\n" for note in topology.get("left_out", ()))
    return sealed(notes + text)


class FilterModule:
    def filters(self) -> dict[str, Callable[[Any], str]]:
        return {"to_topology_file": to_topology_file}
