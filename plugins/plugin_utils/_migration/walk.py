# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Follows plays through their blocks, includes and roles, to learn what each task inherits."""

from __future__ import annotations

import os
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from ...module_utils._engine.errors import InvalidInput
from .arguments import TEMPLATE, Action, actions
from .names import defaults_target
from .nodes import Entry, Node
from .source import Source
from .tree import Tree

MOST_VISITS = 200_000  # a task counts once for each set of defaults and collections that it inherits

_BUILTIN = re.compile(r"^ansible\.(builtin|legacy)\.")
_OWN_FOLDER = re.compile(r"^\{\{\s*playbook_dir\s*\}\}/")


class Default(NamedTuple):
    """One entry of a `module_defaults`."""

    source: Source
    entry: Entry
    keyword: Node  # the whole value of that `module_defaults`

    def siblings(self) -> list[Entry]:
        return _entries(self.keyword)


@dataclass(frozen=True)
class Scope:
    folder: Path  # the playbook's
    role: Path | None = None
    collections: tuple[str, ...] = ()
    defaults: tuple[Default, ...] = ()  # those for openstack.cloud, outermost first

    @property
    def is_bare(self) -> bool:
        return not self.defaults and not self.collections


class Visit(NamedTuple):
    """A task as one play reaches it."""

    source: Source
    task: Node
    action: Action
    scope: Scope


class Walk:
    def __init__(self, tree: Tree) -> None:
        self.visits: list[Visit] = []
        self.defaults: dict[Default, None] = {}  # in the order found
        self.open_ended: set[Default] = set()  # these also reach tasks that cannot be seen from here
        self.playbooks: set[Source] = set()
        self._tree = tree
        self._seen: set[tuple[Source | Path, Scope]] = set()  # files and roles
        self._included: set[Source] = set()
        self._waiting: deque[tuple[Source, Scope]] = deque()
        self._files_below: dict[Path, list[Path]] = defaultdict(list)
        self._roles_named: dict[str, list[Path]] = defaultdict(list)
        files = tree.yaml_files()
        for file in files:
            for folder in file.parents:
                self._files_below[folder].append(file)
        for role in tree.roles:
            self._roles_named[role.name].append(role)
        sources = list(self._read_unless_inert(files))
        self._playbooks(sources)
        self._finish()
        # What no play here reaches may be run by one elsewhere.
        for role in tree.roles:
            if self._included.isdisjoint(self._read_unless_inert(self._role_paths(role))):
                self._enter_role(role, Scope(tree.root))
        self._finish()
        for source in [source for source in sources if source not in self._included]:
            self._include(source, Scope(source.path.parent))
        self._finish()

    def _inside(self, outer: Scope, source: Source, node: Node) -> Scope:
        listed, keyword = node["collections"], node["module_defaults"]
        if not listed and not keyword:
            return outer
        collections = tuple(one.text for one in listed.items or [listed] if one.text) or outer.collections
        own = [Default(source, entry, keyword) for entry in _entries(keyword) if defaults_target(entry.name, set())]
        self.defaults |= dict.fromkeys(own)
        return replace(outer, collections=collections, defaults=tuple(dict.fromkeys([*outer.defaults, *own])))

    def _include(self, source: Source, scope: Scope) -> None:
        """Files wait their turn, so that a chain of includes needs no stack and a cycle ends."""
        if self._is_new(source, scope):
            self._included.add(source)
            self._waiting.append((source, scope))

    def _is_new(self, place: Source | Path, scope: Scope) -> bool:
        """Plays that hand nothing down count as one, or each would walk all of its roles again."""
        key = place, replace(scope, folder=self._tree.root) if scope.is_bare else scope
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def _finish(self) -> None:
        while self._waiting:
            source, scope = self._waiting.popleft()
            for item in _top_items(source):
                if not _is_play(item):
                    self._task(source, item, scope)
            if scope.role and source.path.parent.name == "meta":
                for dependency in (one for meta in source.documents for one in meta["dependencies"].items):
                    self._role_entry(source, dependency, scope)

    def _playbooks(self, sources: list[Source]) -> None:
        """An imported playbook counts wherever in the tree it lies, as its defaults reach roles that move."""
        waiting, seen = deque(sources), set(sources)
        while waiting:
            source = waiting.popleft()
            for item in _top_items(source):
                if _is_play(item):
                    self._play(source, item)
                for name in _imports(item):
                    imported = self._tree.read(source.path.parent / name)
                    if imported and imported not in seen:
                        seen.add(imported)
                        waiting.append(imported)

    def _play(self, source: Source, play: Node) -> None:
        self.playbooks.add(source)
        scope = self._inside(Scope(source.path.parent), source, play)
        for section in ("pre_tasks", "tasks", "post_tasks", "handlers"):
            for task in play[section].items:
                self._task(source, task, scope)
        for role in play["roles"].items:
            self._role_entry(source, role, scope)

    def _task(self, source: Source, task: Node, outer: Scope) -> None:
        scope = self._inside(outer, source, task)
        if parts := [task[part] for part in ("block", "rescue", "always") if task[part]]:
            for child in (child for part in parts for child in part.items):
                self._task(source, child, scope)
            return
        for action in actions(task):
            self.visits.append(Visit(source, task, action, scope))
            self._follow(
                source, action, self._inside(scope, source, action.arguments["apply"] or task["args"]["apply"])
            )
        if len(self.visits) > MOST_VISITS:
            raise InvalidInput(f"The plays reach more than the limit of {MOST_VISITS} tasks. Name a part of the tree.")

    def _follow(self, source: Source, action: Action, scope: Scope) -> None:
        name = _BUILTIN.sub("", action.name)
        if name in ("include_role", "import_role"):
            given = action.options.values
            role = given.get("name", given.get("role"))
            as_written = (action.arguments["name"] or action.arguments["role"]).text or "{{ unknown }}"
            self._role(role if isinstance(role, str) else as_written, scope)
        elif name in ("include_tasks", "import_tasks", "include"):
            written = (action.arguments["file"] or action.arguments).text or ""
            file = action.options.values.get("file", written.removeprefix(action.name + " ").strip())
            self._file(source, file if isinstance(file, str) else written, scope)
        elif TEMPLATE.search(name):
            self.open_ended.update(scope.defaults)

    def _file(self, source: Source, name: str, scope: Scope) -> None:
        roles = [scope.role / "tasks", scope.role / "handlers", scope.role] if scope.role else []
        folders = [source.path.parent, *roles, scope.folder]
        if TEMPLATE.search(name):
            self.open_ended.update(scope.defaults)
            pattern = "*/" + TEMPLATE.sub("*", name).rpartition("../")[2].removeprefix("./")
            near = dict.fromkeys(file for folder in folders[:1] + roles for file in self._files_below[folder])
            paths = [file for file in near if fnmatchcase(str(file), pattern)]
        else:
            paths = [folder / name for folder in folders if os.path.lexists(folder / name)]
        self._include_all(paths, scope)

    def _include_all(self, paths: list[Path], scope: Scope) -> None:
        sources = [self._tree.read(path) for path in paths if not (scope.is_bare and self._tree.is_inert(path))]
        if not sources or None in sources:
            self.open_ended.update(scope.defaults)
        for source in filter(None, sources):
            self._include(source, scope)

    def _role_entry(self, source: Source, entry: Node, scope: Scope) -> None:
        self._role((entry["role"] or entry["name"] or entry).text or "", self._inside(scope, source, entry))

    def _role(self, name: str, scope: Scope) -> None:
        """Any role of that name may be the one, as `roles_path` is not known."""
        if TEMPLATE.search(name):
            self._templated_role(name, scope)
            return
        beside = Path(os.path.realpath(scope.folder / "roles" / name.replace("\0", "")))
        last = re.split(r"[/.]", name.rstrip("/"))[-1]
        is_beside = beside in self._roles_named[beside.name]
        if not is_beside and not self._roles_named[name]:
            self.open_ended.update(scope.defaults)
        for role in [beside] if is_beside else sorted({*self._roles_named[name], *self._roles_named[last]}):
            self._enter_role(role, scope)

    def _templated_role(self, name: str, scope: Scope) -> None:
        """Each role that fits must bear the defaults. A guess is no ground for reading its short names, though."""
        self.open_ended.update(scope.defaults)
        pattern = re.split(r"[/.]", TEMPLATE.sub("*", name))[-1]
        for role in self._tree.roles:
            if scope.defaults and fnmatchcase(role.name, pattern):
                self._enter_role(role, replace(scope, collections=()))

    def _enter_role(self, role: Path, outer: Scope) -> None:
        scope = replace(outer, role=role)
        if not self._is_new(role, scope):
            return
        metas = [path for path in self._tree.below(role / "meta") if path.stem == "main"]
        for meta in self._read_unless_inert(metas):
            for document in meta.documents:
                scope = self._inside(scope, meta, document)
        if not all(self._tree.holds(role / part) for part in ("tasks", "handlers", "meta")):
            self.open_ended.update(scope.defaults)
        self._include_all([*metas, *self._role_paths(role)], scope)

    def _role_paths(self, role: Path) -> list[Path]:
        """All of them, as `tasks_from` may name any."""
        return [*self._tree.below(role / "tasks"), *self._tree.below(role / "handlers")]

    def _read_unless_inert(self, paths: list[Path]) -> Iterator[Source]:
        return filter(None, (self._tree.read(path) for path in paths if not self._tree.is_inert(path)))


def _entries(defaults: Node) -> list[Entry]:
    """`module_defaults` is a mapping or a list of them."""
    return [entry for part in defaults.items or [defaults] for entry in part.entries()]


def _top_items(source: Source) -> list[Node]:
    return [item for document in source.documents for item in document.items]


def _imports(node: Node) -> list[str]:
    named = (entry.value.text for entry in node.entries() if _BUILTIN.sub("", entry.name) == "import_playbook")
    return [_OWN_FOLDER.sub("", name).replace("\0", "") for name in named if name]


def _is_play(node: Node) -> bool:
    return bool(node["hosts"])
