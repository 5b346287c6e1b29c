"""The parts of the manual that follow from the modules."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import yaml

from plugins.plugin_utils._migration.differences import differences, peer, shared_modules, spellings

from .checkout import ROOT

NOTICE = "<!-- Written by `make generate`. -->"


def files() -> Iterator[tuple[Path, str]]:
    yield ROOT / "docs/modules.md", _index()
    page = ROOT / "docs/migrating.md"
    yield page, _filled(page.read_text(), {"behaviour": _behaviour(), "options": _options()})


def _filled(page: str, parts: dict[str, str]) -> str:
    marked = re.compile(r"(<!-- `make generate` writes: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
    return marked.sub(lambda found: f"{found[1]}\n{parts[found[2]]}\n{found[3]}", page)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (headings, ["---"] * len(headings), *rows))


def _code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _behaviour() -> str:
    texts: dict[str, list[str]] = {}
    for one in differences():
        texts.setdefault(_code(one.modules), []).append(one.sentence)
    return _table(("Module", "Difference"), ((modules, "<br>".join(texts[modules])) for modules in sorted(texts)))


def _options() -> str:
    rows = []
    for name, module in shared_modules().items():
        ours, theirs = set(spellings(module.options)), {*peer().modules[name], *peer().connection}
        ours |= set(spellings(module.connection_options))
        # An option that is a free mapping on one side has no keys to compare.
        comparable = {"", *({one.rpartition(".")[0] for one in ours} & {one.rpartition(".")[0] for one in theirs})}
        missing, added = (
            _code(sorted(one for one in names if one.rpartition(".")[0] in comparable))
            for names in (theirs - ours, ours - theirs - {"allow_replace"})
        )
        if missing or added:
            rows.append((f"`{name}`", missing, added))
    return _table(("Module", "Only in openstack.cloud", "Only here"), rows)


def _index() -> str:
    sections: dict[str, list[tuple[str, str, str]]] = {}
    for file in sorted(ROOT.glob("plugins/modules/*.py")):
        assignment = next(node for node in ast.parse(file.read_text()).body if isinstance(node, ast.Assign))
        about = yaml.load(ast.literal_eval(assignment.value), yaml.CSafeLoader)
        group = next(iter(about.get("attributes", {}).get("action_group", {}).get("membership", ())), "")
        link = f"[`{file.stem}`](../plugins/modules/{file.name})"
        row = (link, about["short_description"], "yes" if file.stem in shared_modules() else "")
        sections.setdefault(f"Action group `{group}`" if group else "Without a cloud", []).append(row)
    tables = (
        f"\n## {title}\n\n{_table(('Module', 'Purpose', 'In openstack.cloud too'), rows)}"
        for title, rows in sorted(sections.items())
    )
    return (
        f"{NOTICE}\n# Modules\n\n"
        "`ansible-doc plumbline.cloud.NAME` shows a module's options, examples and results, and so does its file.\n"
        f"{''.join(tables)}"
    )
