# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The modules that take, or give, many resources of any kind."""

from __future__ import annotations

import os
import pathlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import asdict, replace
from typing import Any

from .._engine.cloud import Cloud
from .._engine.errors import InvalidInput
from .._engine.plan import Change
from .._engine.planning.export import DEFAULT_NAME, export
from .._engine.planning.item import Goal
from .._engine.planning.survey import Found, surveyed_kinds, undeclared
from .._engine.provider import Provider
from .._engine.reconcile import Report, reconcile
from .._engine.schema.containers import ListOf, MapOf, Record
from .._engine.schema.declaration import ALLOW_REPLACE, CONCURRENCY, STATE
from .._engine.schema.entries import DEEPEST, MOST_ENTRIES, MOST_VALUES, declare_all
from .._engine.schema.fields import Field, Role
from .._engine.schema.pending import is_pending
from .._engine.schema.values import Boolean, Path, Text, Value, Values
from .arguments import given
from .module import Context, Module, Result
from .results import COMMON_RETURNS, ENTRIES, common_result

_CHDIR = Field(
    "chdir",
    Path(),
    "Where relative paths start and C(clouds.yaml) is looked for first. Without it, the playbook's directory.",
    Role.SETTING,
)

_TARGET = Field("target", MapOf(), "Where the task acted: C(cloud), C(region), C(project) and C(project_id).")


class _MovableModule(Module):
    """The collection's own playbooks would otherwise look for the user's files inside the collection."""

    names_its_target = True

    def __init__(self, provider: Provider) -> None:
        super().__init__(provider)
        kinds = provider.kinds.registrations
        provider.preload(name for name, one in kinds.items() if one.surveyed and not one.optional_service)

    def run(self, arguments: Mapping[str, Any], context: Context) -> Result:
        with ExitStack() as undo:
            if directory := given(arguments, [_CHDIR]).get(_CHDIR.name):
                undo.callback(os.chdir, pathlib.Path.cwd())
                try:
                    os.chdir(directory)
                except OSError as error:
                    return {"failed": True, "changed": False, "msg": f"chdir: {directory}: {error.strerror}."}
            return super().run(arguments, context)


class TopologyModule(_MovableModule):
    name = "topology"
    summary = "Manage many resources as one stack"
    details = (
        "Checks every entry, plans them together, and then changes independent resources concurrently.",
        "A failure stops only the resources that need the one that failed, and a rerun finishes the job.",
        "There is no state file. What the topology creates carries its name as a mark.",
    )
    changes_things = True
    options = (
        Field("name", Text(), "Marks what this topology creates.", Role.KEY, required=True),
        Field(
            "resources",
            ListOf(Value(), repeats=True, most=MOST_ENTRIES),
            "Entries in any order, each a module's name with that module's options. Required unless O(state=absent). "
            "An entry may also set C(wait), C(timeout), C(twin_id), which tells it from others of the same name, "
            "C(adopt), which makes a resource that exists the topology's own, and C(marked_by), which lets it manage "
            "a resource with that other topology's mark and take it over once that topology lets go of it. "
            f"The limits are {MOST_ENTRIES} entries, {MOST_VALUES} values and {DEEPEST} levels of nesting.",
            Role.SETTING,
            secret=True,
        ),
        replace(STATE, doc="With V(absent), everything that is listed or carries this topology's mark is deleted."),
        Field("prune", Boolean(), "Delete marked resources that are no longer listed.", Role.SETTING, default=False),
        ALLOW_REPLACE,
        Field(
            "allow_data_loss",
            Boolean(),
            "Let pruning, replacing and destroying delete resources that hold data, such as volumes. Without it, "
            "one is deleted only by its own entry, by destroying the topology that made it, or with its server.",
            Role.SETTING,
            default=False,
        ),
        CONCURRENCY,
        Field("report_unmanaged", Boolean(), "Also return RV(unmanaged).", Role.SETTING, default=False),
        _CHDIR,
    )
    returns = (
        Field(
            "resources",
            MapOf(),
            "Each resource by kind and then by name, as its own module returns it. Entries that share a name go by "
            "their C(twin_id), or else by their parent and name, as in C(backend/main).",
        ),
        Field(
            "unmanaged",
            ENTRIES,
            "With O(report_unmanaged), what the project holds and no entry accounts for, each with C(kind), C(name) "
            "and C(id). The cloud's own by-products are left out.",
        ),
        _TARGET,
        *COMMON_RETURNS,
    )

    def prepare(self, options: Values, connection: Values, context: Context) -> Callable[[Cloud], Result]:
        values = Record(self.options).parse(options)
        present = values["state"] == "present"
        if present and "resources" not in values:
            raise InvalidInput(
                "`resources` is missing or null. To delete all that this topology created, use `state: absent`."
            )
        goal = Goal(
            declare_all(self.provider.kinds, values.get("resources", ()), connection | values),
            context.check_mode,
            owner=values["name"],
            prune=values["prune"] or not present,
            destroy=not present,
            allow_data_loss=values["allow_data_loss"],
            concurrency=values["concurrency"],
        )

        def work(cloud: Cloud) -> Result:
            report = reconcile(cloud, goal, context.finished)
            result = common_result(report) | {"resources": _resources(report)}
            if values["report_unmanaged"] and not result.get("failed"):
                result["unmanaged"] = _unmanaged(report)
            return result

        return work


class TopologyInfoModule(_MovableModule):
    name = "topology_info"
    summary = "Describe a project as a topology"
    details = (
        "Returns all that the project holds as entries for M(plumbline.cloud.topology), with references by name and "
        "without the cloud's by-products and defaults. It fails if any of it cannot be read.",
        "The playbook C(plumbline.cloud.export) writes the result to a file.",
    )
    options = (
        Field(
            "name",
            Text(),
            "What to call the topology. Without it, the name of the one topology that has marked resources in the "
            f"project, and otherwise V({DEFAULT_NAME}).",
            Role.SETTING,
        ),
        _CHDIR,
    )
    returns = (
        Field("name", Text(), "The topology's name."),
        Field("resources", ENTRIES, "The entries, each a module's name with that module's options."),
        _TARGET,
    )

    def prepare(self, options: Values, connection: Values, context: Context) -> Callable[[Cloud], Result]:
        name = Record(self.options).parse(options).get("name")
        return lambda cloud: {"changed": False, **asdict(export(cloud.reading_many(), name))}


def _resources(report: Report) -> dict[str, Result]:
    outcomes = [outcome for outcome in report.outcomes if outcome.change.present and outcome.change.declared]
    keys = _keys(report.cloud, [outcome.change for outcome in outcomes])
    resources: dict[str, Result] = defaultdict(dict)
    for outcome in outcomes:
        if outcome.resource and not outcome.error:
            kind, cloud = report.cloud.kinds[outcome.change.kind], report.cloud.within(outcome.scope)
            resources[kind.name][keys[outcome.change]] = kind.present(cloud, outcome.resource, outcome.values)
    return resources


def _keys(cloud: Cloud, changes: Collection[Change]) -> dict[Change, str]:
    """For each entry, the shortest of its names that no other entry of its kind answers to."""

    def names(one: Change) -> Iterator[str]:
        references = cloud.kinds[one.kind].references(dict(one.key))
        parents = (text for field, ref, text in references if field.role in (Role.KEY, Role.SCOPE))
        yield from dict.fromkeys((one.name, one.inputs.twin_id or "/".join((*parents, one.name))))
        yield f"{one.name} ({one.origin})"

    uses = Counter((one.kind, name) for one in changes for name in names(one))
    return {one: min(names(one), key=lambda name: uses[one.kind, name]) for one in changes}


def _unmanaged(report: Report) -> list[Result]:
    cloud = report.cloud.as_found()
    declared = []
    for outcome in report.outcomes:
        real = (one for one in (outcome.resource, outcome.change.inputs.resource) if one and not is_pending(one["id"]))
        if resource := next(real, None):
            declared.append((Found(cloud.kinds[outcome.change.kind], resource), outcome.values))
    others = (found.summary(cloud) for found in undeclared(cloud, surveyed_kinds(cloud), declared))
    return sorted(others, key=lambda other: tuple(other.values()))


TOPOLOGY_MODULES = (TopologyModule, TopologyInfoModule)
