"""Writes every file that follows from the kinds. With --check, only lists those that are stale."""

import argparse
import ast
import importlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from plugins.module_utils._ansible.module import Module
from plugins.module_utils._ansible.movable import MovableQueryModule
from plugins.module_utils._ansible.query import QueryModule
from plugins.module_utils._ansible.resource import ResourceModule
from plugins.module_utils._ansible.topology import TOPOLOGY_MODULES
from plugins.module_utils._engine.kind import Kind
from plugins.module_utils._engine.provider import Provider, Query
from plugins.module_utils._engine.registry import Registration

from . import documentation
from .checkout import ROOT

PROVIDERS = ("openstack", "nutanix")
WITH_TOPOLOGIES = ("openstack",)
OLDEST_CORE = "2.16.0"
HEADER = """\
# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""
NOTICE = "# Written by `make generate`"
LONGEST_LINE = 160  # that `ansible-test sanity` allows


def catalog(provider: str) -> str:
    """Module payloads hold only what an import statement names, so the kinds cannot be discovered at run time."""
    folder = ROOT / f"plugins/module_utils/_{provider}"
    loaders: list[str] = []
    rows: dict[type, list[str]] = {Kind: [], Query: []}
    for file in sorted(folder.glob("*/**/*.py")):
        path = ".".join(file.relative_to(folder).with_suffix("").parts)
        source = importlib.import_module(f"plugins.module_utils._{provider}.{path}")
        for title, member in sorted(vars(source).items()):
            for base in (base for base in rows if isinstance(member, type) and issubclass(member, base)):
                if member.__module__ == source.__name__ and "name" in vars(member):
                    load = f"_{member.name}"
                    loaders.append(
                        f"def {load}() -> Any:\n    from .{path} import {title}\n\n    return {title}()\n\n\n"
                    )
                    rows[base].append(_row(member.name, [load, *_facts(member())]))
    return (
        f'{HEADER}{NOTICE}.\n"""Every kind and query of this cloud, each imported when it is first used."""\n\n'
        "from __future__ import annotations\n\nfrom typing import Any\n\n"
        f"from .._engine.registry import Registration\n\n\n{''.join(loaders)}"
        f"KINDS = {{\n{''.join(rows[Kind])}}}\nQUERIES = {{\n{''.join(rows[Query])}}}\n"
    )


def _row(name: str, arguments: list[str]) -> str:
    row = f'    "{name}": Registration({", ".join(arguments)}),\n'
    lines = "".join(f"        {argument},\n" for argument in arguments)
    return row if len(row) <= LONGEST_LINE else f'    "{name}": Registration(\n{lines}    ),\n'


def _facts(member: object) -> list[str]:
    facts = Registration.of(member)._asdict() if isinstance(member, Kind) else {}
    return [f"{name}={value!r}".replace("'", '"') for name, value in facts.items() if value and name != "load"]


def modules(provider: Provider) -> Iterator[Module]:
    yield from (ResourceModule(provider, name) for name, kind in provider.kinds.items() if kind.summary)
    for name, query in provider.queries.items():
        yield (MovableQueryModule if query.is_movable else QueryModule)(provider, name)
    yield from (module(provider) for module in TOPOLOGY_MODULES if provider.name in WITH_TOPOLOGIES)


def examples(file: Path) -> str:
    for node in ast.parse(file.read_text() if file.exists() else "").body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "EXAMPLES":
            return str(ast.literal_eval(node.value))
    return "\n"


def module_file(module: Module, file: Path) -> str:
    factory, provider = type(module), module.provider.name
    arguments = provider.upper() + ("" if "name" in vars(factory) else f', "{module.name}"')
    return f'''#!/usr/bin/python
{HEADER}{NOTICE}, except for EXAMPLES.

from __future__ import annotations

DOCUMENTATION = r"""
{documentation.of_module(module)}"""

EXAMPLES = r"""{examples(file)}"""

RETURN = r"""
{documentation.of_returns(module)}"""

from ..module_utils._ansible.adapter import run_module
from ..module_utils._ansible.{factory.__module__.rpartition(".")[2]} import {factory.__name__}
from ..module_utils._{provider}.provider import {provider.upper()}

MODULE = {factory.__name__}({arguments})


def main() -> None:
    run_module(MODULE)


if __name__ == "__main__":
    main()
'''


def action_file(module: Module) -> str:
    return f"""{HEADER}{NOTICE}.

from __future__ import annotations

from ..plugin_utils._lasting import lasting_imports

with lasting_imports():
    from ..modules.{module.name} import MODULE
    from ..plugin_utils._action import ModuleAction


class ActionModule(ModuleAction):
    module = MODULE
"""


def fragment_file(provider: Provider) -> str:
    return f'''{HEADER}{NOTICE}.

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
{documentation.of_provider(provider)}"""
'''


def files() -> Iterator[tuple[Path, str]]:
    """Each catalog comes before anything that imports it, so that it can be written first."""
    groups: dict[str, Any] = {}
    for name in PROVIDERS:
        yield ROOT / f"plugins/module_utils/_{name}/catalog.py", catalog(name)
        provider = getattr(importlib.import_module(f"plugins.module_utils._{name}.provider"), name.upper())
        yield ROOT / f"plugins/doc_fragments/{name}.py", fragment_file(provider)
        groups[name] = sorted(module.name for module in modules(provider))
        for module in modules(provider):
            file = ROOT / f"plugins/modules/{module.name}.py"
            yield file, module_file(module, file)
            yield ROOT / f"plugins/action/{module.name}.py", action_file(module)
    runtime = {"requires_ansible": f">={OLDEST_CORE}", "action_groups": groups}
    yield ROOT / "meta/runtime.yml", f"---\n{NOTICE}.\n{documentation.as_yaml(runtime)}"
    yield from importlib.import_module("tools.manual").files()  # it imports a catalog


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    problems, expected = [], set()
    for file, text in files():
        expected.add(file)
        if file.exists() and file.read_text() == text:
            continue
        if check:
            problems.append(f"{file.relative_to(ROOT)} is stale; run `make generate`")
        else:
            file.parent.mkdir(exist_ok=True)
            file.write_text(text)
    for file in sorted(set(ROOT.glob("plugins/*/*.py")) - expected):
        if NOTICE in file.read_text():
            problems.append(f"{file.relative_to(ROOT)} belongs to no kind or query; delete it")
    print(*problems, sep="\n", end="\n" if problems else "", file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
