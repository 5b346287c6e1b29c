# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Decides which tasks move, and makes their `module_defaults` follow."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from .advice import advise
from .arguments import TEMPLATE, Options, actions, options_in
from .differences import OURS, THEIRS, shared_modules
from .findings import Findings, Rank, Remark
from .names import GROUP, OUR_GROUP, Meaning, defaults_target, meaning
from .nodes import Node
from .results import note_old_keys
from .source import Source
from .tree import Tree
from .walk import Default, Visit, Walk


@dataclass
class _Task:
    """One task of the text. Several plays may reach it, and it moves only if that suits them all."""

    visit: Visit
    meanings: list[Meaning] = field(default_factory=list)
    defaults: set[Default] = field(default_factory=set)
    obstacles: list[str] = field(default_factory=list)
    differences: list[Remark] = field(default_factory=list)
    has_unseen_cloud: bool = False

    @property
    def module(self) -> str:
        return self.meanings[0].module

    def is_in(self, collection: str) -> bool:
        return any(one.collection == collection for one in self.meanings)

    @property
    def moves(self) -> bool:
        return self.is_in(THEIRS) and not self.obstacles


class TaskMigration:
    def __init__(self, tree: Tree, findings: Findings) -> None:
        self._tree, self._findings = tree, findings
        self._walk = Walk(tree)
        self._local_modules = {file.stem for file in tree.files if "library" in file.parts[len(tree.root.parts) :]}
        self._tasks: dict[tuple[Node, str], _Task] = {}

    def rewrite(self) -> None:
        for visit in self._walk.visits:
            self._judge(visit)
        theirs = [task for task in self._tasks.values() if task.is_in(THEIRS)]
        _keep_together(theirs)
        for task in theirs:
            self._rewrite_task(task)
        moving = [task for task in theirs if task.moves]
        self._findings.needs_ours = any(task.moves or task.is_in(OURS) for task in self._tasks.values())
        self._rewrite_defaults()
        self._warn_of_unseen_clouds([task for task in moving if task.has_unseen_cloud])
        registered = ((task.visit.task["register"].text, task.module) for task in moving)
        note_old_keys(self._tree, self._findings, [(name, module) for name, module in registered if name])

    def _judge(self, visit: Visit) -> None:
        action = visit.action
        if TEMPLATE.search(action.name) and action.name.startswith(THEIRS):
            self._findings.add(
                Rank.LEFT, visit.source.label, action.spellings[0].line, "A template chooses its module."
            )
        found = meaning(action.name, visit.scope.collections, self._local_modules)
        if not found or TEMPLATE.search(action.name) or ("." not in action.name and not _is_a_task(visit)):
            return
        task = self._tasks.setdefault((visit.task, action.name), _Task(visit))
        task.meanings.append(found)
        defaults = self._defaults_for(visit, found.module)
        task.defaults.update(defaults)
        if found.collection != THEIRS:
            task.obstacles.append(f"Another play reads `{action.name}` in {found.collection}. Write its full name.")
        elif found.doubt:
            task.obstacles.append(found.doubt)
        else:
            # An inner entry replaces an outer one whole, and a module's own beats the group's.
            latest = {self._target(default): options_in(default.entry.value) for default in defaults}
            options = latest.get(GROUP, Options()) | latest.get(found.module, Options()) | action.options
            obstacles, differences = advise(found.module, options, is_registered=bool(visit.task["register"]))
            task.obstacles += obstacles
            task.differences += differences
            # Only a play's own tasks are sure to inherit nothing from a file that was not read.
            if visit.source not in self._walk.playbooks and options.values.keys().isdisjoint(("cloud", "auth")):
                task.has_unseen_cloud = True

    def _target(self, default: Default) -> str | None:
        return defaults_target(default.entry.name, self._local_modules)

    def _defaults_for(self, visit: Visit, module: str) -> list[Default]:
        return [default for default in visit.scope.defaults if self._target(default) in (GROUP, module)]

    def _rewrite_task(self, task: _Task) -> None:
        source, action = task.visit.source, task.visit.action
        # A task that merges its module in has no line of its own for it.
        place = max(action.spellings[-1], task.visit.task, key=lambda node: node.start)
        for why in task.obstacles:
            self._findings.add(Rank.LEFT, source.label, place.line, why)
        if task.moves:
            self._findings.moved += 1
            for scalar in action.spellings:
                source.rename(scalar, action.name, f"{OURS}.{task.module}")
            for rank, why in task.differences:
                self._findings.add(rank, source.label, place.line, f"{task.module}: {why}")

    def _warn_of_unseen_clouds(self, tasks: list[_Task]) -> None:
        """Once for each file, as a project that relies on OS_CLOUD would otherwise get a line for every task."""
        lines: dict[Source, list[int]] = defaultdict(list)
        for task in tasks:
            lines[task.visit.source].append(task.visit.task.line)
        why = (
            "No `cloud` is in sight for tasks that move in this file, from this one on. If a play elsewhere gives it "
            f"in `module_defaults`, add `{OUR_GROUP}` there, or they will act on the default cloud."
        )
        for source in lines:
            self._findings.add(Rank.BREAKING, source.label, min(lines[source]), why)

    def _rewrite_defaults(self) -> None:
        """An entry serves each collection that has a task in its reach. Through an anchor it may have several uses."""
        uses: dict[Node, list[Default]] = defaultdict(list)
        for default in self._walk.defaults:
            if self._target(default) in (GROUP, *shared_modules()):
                uses[default.entry.key].append(default)
        reached: dict[Node, list[_Task]] = defaultdict(list)
        for task in self._tasks.values():
            for default in task.defaults:
                reached[default.entry.key].append(task)
        for key, defaults in uses.items():
            self._rewrite_default(defaults, reached[key])

    def _rewrite_default(self, uses: list[Default], tasks: list[_Task]) -> None:
        source, entry, target = uses[0].source, uses[0].entry, self._target(uses[0])
        name = OUR_GROUP if target == GROUP else f"{OURS}.{target}"
        is_open = not self._walk.open_ended.isdisjoint(uses)
        theirs_need_it = is_open or any(task.is_in(THEIRS) and not task.moves for task in tasks)
        ours_need_it = is_open or any(task.moves or task.is_in(OURS) for task in tasks)
        present = [one for use in uses for one in use.siblings() if one.name == name]
        if present:
            if any(task.moves for task in tasks) and options_in(present[-1].value) != options_in(entry.value):
                why = f"The tasks that move get the other values of `{name}`."
                self._findings.add(Rank.BREAKING, source.label, entry.key.line, why)
        elif self._is_overridden(uses[0]):
            return
        elif not self._findings.needs_ours and (tasks or not is_open):
            # Where nothing moves, only an entry that exists for tasks out of sight follows them.
            if is_open:
                why = f"These defaults also reach tasks that cannot be seen from here. If those move, add `{name}`."
                self._findings.add(Rank.LEFT, source.label, entry.key.line, why)
        elif not theirs_need_it:
            source.rename(entry.key, entry.name, name)
        elif ours_need_it:
            source.share_value(entry, name)

    def _is_overridden(self, default: Default) -> bool:
        """By another spelling in the same mapping. Renaming both would make a duplicate key."""
        own = [one for one in default.entry.mapping.entries() if one.mapping is default.entry.mapping]
        later = own[own.index(default.entry) + 1 :]
        return any(defaults_target(one.name, self._local_modules) == self._target(default) for one in later)


def _is_a_task(visit: Visit) -> bool:
    """A list of data may have a key such as `os_image` too, but then beside other keys or with a bare word."""
    text = visit.action.arguments.text
    is_statement = visit.action.arguments is visit.action.spellings[0]
    return len(actions(visit.task)) == 1 and (is_statement or not text or "=" in text or "{" in text)


def _keep_together(tasks: list[_Task]) -> None:
    """Tasks that share their module's name through an anchor can only move together."""
    sharing: dict[Node, list[_Task]] = defaultdict(list)
    for task in tasks:
        for scalar in task.visit.action.spellings:
            sharing[scalar].append(task)
    staying = [task for task in tasks if task.obstacles]
    for task in staying:
        for other in (other for scalar in task.visit.action.spellings for other in sharing.pop(scalar, [])):
            if not other.obstacles:
                other.obstacles.append(
                    f"It shares an anchor with the task at line {task.visit.task.line}, which stays."
                )
                staying.append(other)
