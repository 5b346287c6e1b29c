# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Finds where the result of a task that moves is read under a key of openstack.cloud 1.x."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable

from .differences import shared_modules
from .findings import Findings, Rank
from .tree import Tree

_IRREGULAR = {"image_info": ("openstack_image",), "server": ("openstack",)}  # the others are like `openstack_servers`
_OLD_KEY = re.compile(r"""(\w*)(?:["']\])?(?:\.|\[?\\?["'])(openstack(?:_\w+)?)\b(?!-)""")


def note_old_keys(tree: Tree, findings: Findings, registered: Iterable[tuple[str, str]]) -> None:
    """`registered` holds the name of a variable and the module whose result it gets."""
    modules = defaultdict(set)
    for variable, module in registered:
        modules[variable].add(module)
    for file, lines in tree.texts() if modules else ():
        texts = [text for start, text in lines]
        in_sight = modules.keys() & set(re.findall(r"\w+", "".join(texts)))
        near = {module for variable in in_sight for module in modules[variable]}
        for number, line in enumerate(texts, 1):
            for owner, key in _OLD_KEY.findall(line) if not line.lstrip().startswith("#") else ():
                # A loop or a filter hides whose key it is. `openstack` alone may be the inventory's variable.
                suspects = modules.get(owner) or (near if key != "openstack" else ())
                for module in (module for module in suspects if key in _old_keys(module)):
                    why = (
                        f"{module}: `{key}` is a key of openstack.cloud 1.x, and is undefined once the task has moved. "
                        f"Read `{_key_of(module)}`, whose attributes may have other names too."
                    )
                    findings.add(Rank.BREAKING, tree.label(file), number, why)


def _key_of(module: str) -> str:
    return shared_modules()[module].returns[0].name


def _old_keys(module: str) -> tuple[str, ...]:
    return (f"openstack_{_key_of(module)}", *_IRREGULAR.get(module, ()))
