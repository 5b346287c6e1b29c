# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The files beside the tasks that name the collection: inventory sources, requirements and execution environments."""

from __future__ import annotations

import re
from pathlib import Path

from ...module_utils._engine.errors import InvalidInput
from ...module_utils._engine.files import read_text
from .differences import OURS, THEIRS, differences, peer
from .findings import Findings, Rank
from .nodes import Node
from .source import Source
from .tree import MOST_BYTES, Tree

INVENTORY = "inventory"  # stands for the plugin among the modules of a Difference

_OUR_PLUGIN = f"{OURS}.openstack"
_INVENTORY_FILES = ("openstack.yml", "openstack.yaml", "clouds.yml", "clouds.yaml")
_REPOSITORY = "ansible-collections-openstack"
_COMMENT = re.compile(r"\s[;#].*")
_ENABLED = re.compile(r"^enable_plugins\s*[=:](.*(?:\n[ \t]+.*)*)", re.MULTILINE | re.IGNORECASE)


def rewrite_settings(tree: Tree, findings: Findings) -> None:
    """After the tasks, as a tree that does not need this collection must not come to require it."""
    sources = filter(None, (tree.read(file) for file in tree.yaml_files() if not tree.is_inert(file)))
    documents = [(source, document) for source in sources for document in source.documents]
    for source, document in documents:
        plugin = document["plugin"].text if source.path.name.lower().endswith(_INVENTORY_FILES) else None
        findings.needs_ours |= plugin == _OUR_PLUGIN
        if plugin in (f"{THEIRS}.openstack", "openstack"):
            _rewrite_inventory(tree, source, document, findings)
    for source, document in documents if findings.needs_ours or tree.edited() else ():
        name, dependencies = source.path.name.lower(), document["dependencies"]
        if "requirements" in name or source.path.stem == "collections":
            _rewrite_requirements(source, document["collections"], findings)
        elif inline := dependencies["galaxy"]["collections"]:
            _rewrite_requirements(source, inline, findings)
        elif name == "galaxy.yml" and dependencies[THEIRS] and not dependencies[OURS]:
            findings.add(Rank.LEFT, source.label, dependencies[THEIRS].line, f"Add {OURS} to these dependencies.")


def _rewrite_inventory(tree: Tree, source: Source, config: Node, findings: Findings) -> None:
    plugin, given = config["plugin"], {entry.name: entry.value.text for entry in config.entries()}
    obstacles = [f"{_OUR_PLUGIN} has no option `{name}`." for name in given if name not in peer().inventory]
    obstacles += [
        f"`enable_plugins` in {tree.label(file)} has neither `auto` nor `{_OUR_PLUGIN}`. Add one and run again."
        for file in tree.files
        if file.name == "ansible.cfg" and tree.holds(file) and not _enables_ours(file)
    ]
    for why in obstacles:
        findings.add(Rank.LEFT, source.label, plugin.line, why)
    if not obstacles:
        source.rename(plugin, plugin.text or "", _OUR_PLUGIN)
        for one in differences():
            if INVENTORY in one.modules and one.may_concern(given, is_partial=False, is_registered=False):
                findings.add(one.rank, source.label, plugin.line, f"{INVENTORY}: {one.sentence}")


def _enables_ours(config: Path) -> bool:
    try:
        enabled = _ENABLED.search(read_text(str(config), MOST_BYTES)) if config.is_file() else None
    except InvalidInput:
        return False
    return not enabled or not {"auto", "ansible.builtin.auto", _OUR_PLUGIN}.isdisjoint(
        re.findall(r"[\w.]+", _COMMENT.sub("", enabled[1]))
    )


def _rewrite_requirements(source: Source, collections: Node, findings: Findings) -> None:
    """openstack.cloud stays in the list, as roles from elsewhere may need it."""
    entries = {(item["name"] or item).text or "": item for item in collections.items}
    theirs = entries.get(THEIRS) or next((item for name, item in entries.items() if _REPOSITORY in name), None)
    if not theirs or any("plumbline" in name for name in entries):
        return
    if THEIRS not in entries or theirs["source"] or theirs["type"].text not in (None, "galaxy"):
        why = f"{THEIRS} has a source of its own here, so add {OURS} from yours."
        findings.add(Rank.LEFT, source.label, theirs.line, why)
        return
    entry = f"name: {OURS}" if theirs.is_mapping else OURS
    source.add_item(collections, theirs, f"{{{entry}}}" if theirs.is_mapping and theirs.is_flow else entry)
    why = f"{OURS} is added. If your Galaxy server lacks it, give the entry a `source`."
    findings.add(Rank.MINOR, source.label, theirs.line, why)
