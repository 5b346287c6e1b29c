# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The modules that take, or give, many resources of any kind."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial

from .._engine.cloud import Cloud
from .._engine.errors import InvalidInput, ServiceError, concerning
from .._engine.plan import Change
from .._engine.planning.export import DEFAULT_NAME, export
from .._engine.planning.item import Goal
from .._engine.planning.orchestration import Builders
from .._engine.planning.patterns import check_patterns, ignores
from .._engine.planning.selection import Selection
from .._engine.planning.survey import Found, inventory, surveyed_kinds, unaccounted
from .._engine.provider import Provider
from .._engine.reconcile import Report, reconcile
from .._engine.scheduler import State
from .._engine.schema.containers import ListOf, MapOf, Struct
from .._engine.schema.declaration import ADOPT, ALLOW_REPLACE, CONCURRENCY, STATE
from .._engine.schema.entries import DEEPEST, MOST_ENTRIES, MOST_VALUES, declare_all
from .._engine.schema.fields import Field, Role, Unset
from .._engine.schema.pending import is_pending, without_serials
from .._engine.schema.values import Boolean, Text, Value, Values
from .._engine.traits import Reachable
from .module import Context, Result
from .movable import CHDIR, MovableModule
from .plan_file import PLAN_OPTIONS, PlanFiles
from .plan_text import left_alone, plan_lines
from .references import split_references
from .results import COMMON_RETURNS, ENTRIES, TARGET, common_result, finding_result

_PLAIN_NAME = re.compile(r"[\w .:/@-]+")
_UNRECORDED = (
    "What cannot carry a mark, such as a rule, keypair or role assignment, is neither audited nor pruned once its "
    "entry is gone. Keeping track of it takes a login to a project whose default security group can have tags."
)


class _StackModule(MovableModule):
    names_its_target = True

    def __init__(self, provider: Provider) -> None:
        super().__init__(provider)
        kinds = provider.kinds.registrations
        provider.preload(
            name for name, one in kinds.items() if one.surveyed and not (one.optional_service or one.seldom_used)
        )


class TopologyModule(_StackModule):
    name = "topology"
    summary = "Manage many resources as one stack"
    details = (
        "Checks every entry, plans them together, and then changes independent resources concurrently.",
        "A failure stops only the resources that need the one that failed, and a rerun finishes the job.",
        "There is no state file. What the topology creates carries its name as a mark.",
    )
    changes_things = True
    takes_references = "resources"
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
        Field(
            "exact",
            Boolean(),
            "Also repair RV(undeclared): put omitted options back, and take off what hangs on its resources. "
            "It deletes no data.",
            Role.SETTING,
            default=False,
        ),
        Field(
            "audit_ignore",
            ListOf(Text(longest=1024)),
            "Patterns of what is neither undeclared nor unmanaged, such as V(port.k8s-*) or V(server.web*.metadata).",
            Role.SETTING,
        ),
        Field(
            "audit",
            Boolean(),
            "Compare as check mode does, and look in every service. An entry that cannot be planned is "
            "then a finding, and the others are still compared. O(report_unmanaged) in check mode implies it.",
            Role.SETTING,
        ),
        Field(
            "only",
            ListOf(Text(longest=1024)),
            "Change just these entries, each given as C(KIND.NAME), and what they need. With O(prune), one may name a "
            "resource that is no longer listed, and nothing else is pruned.",
            Role.SETTING,
            unset=Unset.REFUSED,
        ),
        *PLAN_OPTIONS,
        Field(
            "console",
            Boolean(),
            "Print RV(plan) as lines of text. The result of a failure is then only its first line.",
            Role.SETTING,
            default=False,
        ),
        CONCURRENCY,
        Field("report_unmanaged", Boolean(), "Also return RV(unmanaged).", Role.SETTING, default=False),
        Field(
            "return_resources",
            Boolean(),
            "V(false) leaves RV(resources) and RV(outputs) empty. For thousands of entries, Ansible takes longer to "
            "pass those on than the task takes to compare them.",
            Role.SETTING,
            default=True,
        ),
        CHDIR,
    )
    returns = (
        Field(
            "resources",
            MapOf(),
            "Each resource by kind and then by name, as its own module returns it. Entries that share a name go by "
            "their C(twin_id), or else by their parent and name, as in C(backend/main).",
        ),
        Field("plan", ListOf(Text()), "The plan, or what the run did, as lines for a person. The last has the counts."),
        Field("approval", Text(), "With O(return_approval), the saved plan in the form that O(approval) takes."),
        Field(
            "outputs",
            MapOf(),
            "As RV(resources), with only each C(id), and the C(public) and C(private) addresses of those that have "
            "any. Names with more than letters, digits, spaces and C(_.:/@-) are left out, as AWX may template them.",
        ),
        Field(
            "undeclared",
            ENTRIES,
            "Where what the topology owns differs from what its entries would build, in something that they leave out. "
            "The entries are like those of RV(changes). One that O(exact) would not repair has an C(advice).",
        ),
        Field(
            "unmanaged",
            ENTRIES,
            "With O(report_unmanaged), what the project holds and no entry accounts for, each with C(kind), C(name) "
            "and C(id). The cloud's own by-products are left out.",
        ),
        TARGET,
        *COMMON_RETURNS,
    )

    def prepare(self, options: Values, connection: Values, context: Context) -> Callable[[Cloud], Result]:
        values = Struct(self.options).parse(options)
        files = PlanFiles(values, context.check_mode or _is_audit(values, context))
        asked = self._goal(values, connection, context)

        def work(cloud: Cloud) -> Result:
            if values["exact"] and asked.only:
                cloud.warn("`exact` repairs nothing in a run with `only`, which does not see the whole stack.")
            goal = replace(asked, approval=files.approval(cloud, asked))
            with files.explaining_refusals(goal):
                report = reconcile(cloud, goal, context.finished)
            # First, as this may find more that is unchecked.
            is_whole = all(outcome.state is State.DONE for outcome in report.outcomes)
            unmanaged = {"unmanaged": _unmanaged(report, goal)} if values["report_unmanaged"] and is_whole else {}
            undeclared = [finding_result(report.cloud, finding) for finding in report.plan.undeclared]
            if undeclared and not goal.audit and not values["console"]:
                cloud.warn(left_alone(report.plan.undeclared, goal))
            resources, outputs, public = _resources(report) if values["return_resources"] else ({}, {}, {})
            lines = plan_lines(report, goal, {} if goal.check_mode else public)
            lines[-1:-1] = files.remarks(report, goal)
            own = {"resources": resources, "outputs": outputs, "undeclared": undeclared, "plan": lines}
            common = common_result(report)
            if report.plan.lacks_records:
                common["unchecked"].append(
                    {"kind": self.name, "name": goal.owner, "field": None, "reason": _UNRECORDED}
                )
                if goal.prune:
                    cloud.warn(_UNRECORDED)
            return common | own | unmanaged | files.save(report, goal, map(context.masked, lines))

        return work

    def _goal(self, values: Values, connection: Values, context: Context) -> Goal:
        destroys, is_audit = values["state"] == "absent", _is_audit(values, context)
        if not destroys and "resources" not in values:
            raise InvalidInput(
                "`resources` is missing or null. To delete all that this topology created, use `state: absent`."
            )
        for name in ("audit_ignore", "only"):
            with concerning(name):
                check_patterns(values.get(name, ()), self.provider.kinds)
        if "only" in values and (is_audit or values["report_unmanaged"] or not values["only"]):
            raise InvalidInput("only: must name an entry, and cannot narrow an audit or `report_unmanaged`.")
        split = partial(split_references, key=context.reference_key) if context.reference_key else None
        entries = declare_all(self.provider.kinds, values.get("resources", ()), connection | values, split)
        prunes = values["prune"] or destroys
        only = Selection(values["only"], entries) if "only" in values else None
        return Goal(
            only.declarations(prunes=prunes, destroys=destroys) if only else entries,
            context.check_mode or is_audit,
            owner=values["name"],
            prune=prunes,
            destroy=destroys,
            allow_data_loss=values["allow_data_loss"],
            concurrency=values["concurrency"],
            audit=is_audit,
            exact=values["exact"],
            ignored=values.get("audit_ignore", ()),
            only=only,
        )


class TopologyInfoModule(_StackModule):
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
        replace(
            ADOPT, doc="Write C(adopt) on each entry that no topology owns, so that deploying makes it this one's."
        ),
        CHDIR,
    )
    returns = (
        Field("name", Text(), "The topology's name."),
        Field("resources", ENTRIES, "The entries, each a module's name with that module's options."),
        Field("left_out", ListOf(Text()), "What the entries cannot hold, so that a copy lacks it."),
        TARGET,
    )

    def prepare(self, options: Values, connection: Values, context: Context) -> Callable[[Cloud], Result]:
        values = Struct(self.options).parse(options)
        name, adopt = values.get("name"), values["adopt"]
        return lambda cloud: {"changed": False, **asdict(export(cloud.reading_many(), name, adopt=adopt))}


def _is_audit(values: Values, context: Context) -> bool:
    return bool(values.get("audit", context.check_mode and values["report_unmanaged"]))


def _resources(report: Report) -> tuple[Result, Result, dict[str, Sequence[str]]]:
    """Each resource in full and in brief, by kind and name, and the public addresses of each."""
    outcomes = [outcome for outcome in report.outcomes if outcome.change.present and outcome.change.declared]
    keys = _keys(report.cloud, [outcome.change for outcome in outcomes])
    resources: Result = defaultdict(dict)
    outputs: Result = defaultdict(dict)
    reached = {}
    for outcome in () if report.plan.errors else outcomes:
        if not outcome.resource or outcome.error or outcome.change.problem:
            continue
        kind, cloud, key = (
            report.cloud.kinds[outcome.change.kind],
            report.cloud.within(outcome.scope),
            keys[outcome.change],
        )
        resources[kind.name][key] = kind.present(cloud, outcome.resource, outcome.values)
        brief = {"id": outcome.resource["id"]}
        if isinstance(kind, Reachable) and not is_pending(brief["id"]):
            public, private = kind.reached_at(cloud, outcome.resource, outcome.values)
            brief |= {"public": public, "private": private}
            reached[outcome.change.subject] = public
        if _PLAIN_NAME.fullmatch(key + without_serials(brief["id"]).strip("()")):
            outputs[kind.name][key] = brief
    return resources, outputs, reached


def _keys(cloud: Cloud, changes: Collection[Change]) -> dict[Change, str]:
    """For each entry, the shortest of its names that no other entry of its kind answers to."""

    def names(one: Change) -> Iterator[str]:
        references = cloud.kinds[one.kind].references(dict(one.key))
        parents = (text for field, ref, text in references if field.role in (Role.KEY, Role.SCOPE))
        yield from dict.fromkeys((one.name, one.inputs.twin_id or "/".join((*parents, one.name))))
        yield f"{one.name} ({one.origin})"

    uses = Counter((one.kind, name) for one in changes for name in names(one))
    return {one: min(names(one), key=lambda name: uses[one.kind, name]) for one in changes}


def _unmanaged(report: Report, goal: Goal) -> list[Result]:
    cloud = report.cloud.as_found()
    declared = []
    for outcome in report.outcomes:
        real = (one for one in (outcome.resource, outcome.change.inputs.resource) if one and not is_pending(one["id"]))
        if resource := next(real, None):
            declared.append(
                (Found(cloud.kinds[outcome.change.kind], resource), outcome.change.inputs.declared | outcome.values)
            )
    # The plan of an audit has reported the services that cannot be read.
    failed = (lambda error: None) if goal.audit else None
    held = inventory(cloud, surveyed_kinds(cloud) if cloud.has_project else (), failed)
    builders = Builders(cloud, failed)
    others = []
    for one in unaccounted(cloud, (one for one in held if not builders.of(one)), declared):
        try:
            others += [] if ignores(cloud, goal.ignored, one) else [one.summary(cloud)]
        except ServiceError:  # describing it takes another service, as a server's boot volume does
            if not goal.audit:
                raise
            others.append({"kind": one.kind.name, "name": one.resource.get("name", ""), "id": one.resource["id"]})
    return sorted(others, key=lambda other: tuple(other.values()))


TOPOLOGY_MODULES = (TopologyModule, TopologyInfoModule)
