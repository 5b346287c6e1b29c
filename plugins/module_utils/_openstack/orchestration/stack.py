# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Heat's stacks."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..._engine.applying.operations import took_effect
from ..._engine.errors import InvalidInput, NotFound, ServiceError, Uncertain, joined, quoted
from ..._engine.kind import Health, Order, Proposal
from ..._engine.marks import Marks
from ..._engine.plan import HIDDEN, Action, Blocker, Loss, SideEffect
from ..._engine.schema.containers import ListOf
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Note, Role
from ..._engine.schema.pending import has_pending, is_pending
from ..._engine.schema.values import Boolean, Resource, Text, Value, Values, suggestion
from ..._engine.store import Filters
from ..._engine.traits import Implying, Orchestrating, PartlyExported, Recoverable, StackView, Unwatched
from ..api.cloud import OpenStack
from ..api.marks import keeping_marks, with_marks
from ..api.rest import NAME, UUID, Listing, RestKind
from .definition import Definition, read_definition
from .documents import DEFAULTS, PARAMETERS, section
from .hidden import differing_secrets
from .losses import losses
from .marks import InStackTags, update_as_it_is
from .options import ENVIRONMENTS, NEW_SECRET, PARAMETERS_TYPE, Location, NewSecrets, StackName, StackTags, as_lines
from .parts import failure_reason, failures, parts_of
from .preview import Forecast, forecast_if_possible, preview_creation
from .service import HEAT, stack_url
from .sources import Sources, load

_SOURCES: Note[Sources | None] = Note("sources", None)
_IGNORED: Note[Sequence[str]] = Note("ignored", ())
_DEFINING = ("template", "environment", PARAMETERS)
_HEATS_TIMEOUT = 60  # minutes, unless its operator has chosen otherwise


class Stack(RestKind, Recoverable[OpenStack], Orchestrating[OpenStack], Implying[OpenStack], PartlyExported[OpenStack]):
    name = "stack"
    summary = "Manage a Heat stack"
    details = (
        "A stack that has this template, these files and these values is left alone, and one that has failed is "
        "updated. Check mode shows what Heat's preview says of each resource, nested ones too.",
        "An update in which Heat replaces a resource or rebuilds a server needs O(allow_replace). "
        "An update or a deletion in which it deletes data, such as a volume, needs O(allow_data_loss).",
        "The result has the stack's C(outputs), and as C(output_values) a mapping of their names to their values.",
    )
    service = HEAT
    mark_store = InStackTags()
    collection, singular, plural = "/stacks", "stack", "stacks"
    sdk_class = "orchestration.v1.stack.Stack"
    project_attribute = "project"
    default_timeout = 3600
    can_be_renamed = False
    deletable_while_busy = True
    deletion_clears_failure = True
    deletion_is_repeatable = False  # Heat would cancel the first deletion and start over
    fields = (
        replace(NAME, type=StackName(blank=True)),
        Field(
            "template",
            Location(),
            "The path or URL of the template. Nested templates and the files of C(get_file) are read relative to it.",
            required_to_create=True,
            described=False,
        ),
        Field(
            "environment",
            ENVIRONMENTS,
            "The paths or URLs of environment files. A later one overrides an earlier one.",
            described=False,
        ),
        Field(
            PARAMETERS,
            PARAMETERS_TYPE,
            "Values for the template's parameters, which override those in O(environment). Once either option is "
            "given, a parameter that neither sets has its default. The values of hidden parameters are never shown.",
            described=False,
        ),
        Field("tags", StackTags(Text(longest=80, forbidden=",")), "The exact tags.", aliases=("tag",)),
        Field("rollback", Boolean(), "Whether Heat takes back a change that fails.", Role.SETTING, default=False),
        Field(
            "allow_data_loss",
            Boolean(),
            "Let an update or a deletion delete the stack's volumes, images, shares, containers, secrets and zones.",
            Role.SETTING,
            default=False,
        ),
        Field("failed_resources", ListOf(Text()), "Those that an update heals.", option=False, described=False),
        Field("secrets", NewSecrets(), "The hidden values that are sent.", secret=True, option=False, described=False),
        # It is never observed, and so is reported as unchecked where the cloud refuses the comparison.
        Field("hidden_parameters", Value(), "Their names.", option=False, described=False),
    )

    def prepare(self, values: Values) -> Values:
        return values | _IGNORED.set(values.get("ignore_changes", ()))

    def order(self, values: Values) -> Order:
        """A template may name any of these."""
        return Order(follows=("network", "subnet", "router", "security_group", "port", "keypair", "image", "volume"))

    # Reading.

    def url(self, resource: Resource, *more: object) -> str:
        return stack_url(resource, *more)

    def query(self, listing: Listing, filters: Filters) -> dict[str, Any]:
        wire = {"name": "name", "stack_id": "id", "parent": "owner_id"}
        query = {"show_hidden": True, "show_nested": "parent" in filters, "tenant": listing.project_id}
        return query | {wire[key]: value for key, value in filters.items()}

    def named(self, cloud: OpenStack, listing: Listing, text: str, **filters: Any) -> list[Resource]:
        """An id goes through the listing too, which alone leaves out deleted stacks and those of other projects."""
        by_id = cloud.where(listing, stack_id=text, **filters) if UUID.fullmatch(text) else []
        return by_id or cloud.where(listing, name=text, **filters)

    def reshape(self, row: Resource) -> Resource:
        added = {"name": row["stack_name"], "stack_id": row["id"], "created_at": row.get("creation_time")}
        return row | added | {"tags": row.get("tags") or []}

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        """Heat goes on showing a deleted stack. Its name is free only once it has a time of deletion."""
        latest = self.fetch(cloud, f"{self.url(resource)}?resolve_outputs=false")
        return None if latest is None or latest.get("deletion_time") else latest

    def health(self, resource: Resource) -> Health:
        status = resource.get("status", "")
        if status.endswith("_IN_PROGRESS") or status == "DELETE_COMPLETE":
            return Health.BUSY
        return Health.FAILED if status.endswith("_FAILED") or status == "ROLLBACK_COMPLETE" else Health.READY

    def fault(self, cloud: OpenStack, resource: Resource) -> str:
        return failure_reason(cloud, resource)

    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        readers: dict[str, Callable[[], Any]] = {
            "name": lambda: resource["name"],
            "tags": lambda: resource["tags"],
            "template": lambda: read_definition(cloud, resource).template_outline(cloud.secret),
            "environment": lambda: as_lines(read_definition(cloud, resource).environment_outline(cloud.secret)),
            PARAMETERS: lambda: read_definition(cloud, resource).shown_parameters(),
            "failed_resources": lambda: [part.path for part in failures(parts_of(cloud, resource))],
            "secrets": lambda: HIDDEN,
        }
        return {field.name: readers[field.name]() for field in fields if field.name in readers}

    def built_ids(self, cloud: OpenStack, resource: Resource) -> Iterator[str]:
        """A part such as a keypair goes by a name, which a container of the user's may have too."""
        for part in parts_of(cloud, resource):
            if UUID.fullmatch(part.resource_id) or part.type in ("OS::Swift::Container", "AWS::S3::Bucket"):
                yield part.resource_id

    def implied(self, cloud: OpenStack, resource: Resource, values: Values, usual: Values, stack: StackView) -> Values:
        if "template" in values:
            return usual
        unknown = Unwatched("Without `template`, the entry does not say what the stack is built from.")
        return usual | dict.fromkeys(usual.keys() & _DEFINING, unknown)

    def left_out(self, cloud: OpenStack, resource: Resource, names: list[str]) -> list[str]:
        """Any of it may hold secrets."""
        return [*names, "template, environment and parameters"]

    # Planning.

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        """The files are read once, so that a run applies what it has planned."""
        values = values | _SOURCES.set(_SOURCES.of(values) or self._load(cloud, values, resource))
        current = read_definition(cloud, resource) if resource else Definition()
        wanted = current.changed_by(_sources(values))
        cloud.secret_values.update(wanted.secret_texts())
        declared = section(wanted.template, PARAMETERS)
        for name in sorted(wanted.parameters.keys() - declared.keys()):
            raise InvalidInput(f"the template has no parameter {quoted(name)}.{suggestion(name, declared)}")
        if resource is None:
            if not cloud.writable and not has_pending(wanted.parameters):
                preview_creation(cloud, _creation(values, wanted))
            return values | _outlines(cloud, values, wanted, {}) | _secrets(wanted.hidden_values(), differ=False)
        try:
            new = differing_secrets(cloud, resource, current, wanted)
        except ServiceError as error:
            if error.status != 403:
                raise
            new, values = {}, values | {"hidden_parameters": sorted(wanted.hidden)}
        return values | _outlines(cloud, values, wanted, new) | _secrets(new, differ=True) | {"failed_resources": []}

    @staticmethod
    def _load(cloud: OpenStack, values: Values, resource: Resource | None) -> Sources:
        if has_pending([values.get("template"), values.get("environment")]):
            raise InvalidInput("the name of a template or an environment cannot depend on what is not built yet.")
        sources = load(values.get("template"), values.get("environment"), values.get(PARAMETERS), cloud.deadline)
        if resource and sources.parameters is not None and {"environment", PARAMETERS} & set(_IGNORED.of(values)):
            # Heat does not tell which of the two options a value came from, so the ignored one may have set any.
            return sources._replace(keeps_other_parameters=True)
        return sources

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return self.reshape({"id": "", "stack_name": values["name"], "tags": values.get("tags")})

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        if proposal.action is not Action.UPDATE:
            return
        if refusal := _refusal(proposal.resource["status"]):
            yield Blocker(refusal)
        elif not proposal.may_replace and (outcome := _forecast(cloud, proposal)):
            # What failed to be created has never served.
            replaced = sorted(str(part) for part in outcome.replaced if part.exists and part.status != "CREATE_FAILED")
            replaced += sorted(f"any member of {group}" for group in outcome.at_risk if group.children)
            if replaced:
                yield Blocker(f"the update would have Heat replace {joined(replaced)}. Set `allow_replace: true`.")
            if rebuilt := joined(sorted(map(str, outcome.rebuilt))):
                yield Blocker(
                    f"the update would have Heat erase the root disk of {rebuilt}. Set `allow_replace: true`."
                )

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect | Loss]:
        stack, is_allowed = proposal.resource, bool(proposal.values.get("allow_data_loss"))
        if proposal.deletes:
            yield from losses(cloud, stack, parts_of(cloud, stack), is_allowed=is_allowed)
        elif proposal.action is Action.UPDATE and (outcome := _forecast(cloud, proposal)):
            told: dict[str, Iterable[object]] = {
                "replaces": [part for part in outcome.replaced if part.exists],
                "rebuilds, and so erases the root disk of": outcome.rebuilt,
                "deletes": [part for part in outcome.deleted if part.exists],
                "may replace or delete any member of": outcome.at_risk,
            }
            if not cloud.writable:  # only what is destructive stops a run whose plan has not shown it
                told |= {"updates": outcome.updated - outcome.rebuilt, "adds": outcome.added}
            yield from (SideEffect(f"Heat {verb} {one}.") for verb in told for one in sorted(map(str, told[verb])))
            yield from losses(cloud, stack, sorted(outcome.doomed, key=str), is_allowed=is_allowed)

    # Writing.

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        tags = with_marks(values.get("tags"), marks)
        body = _creation(values, Definition().changed_by(_sources(values))) | _settings(cloud, values, tags)
        made = cloud.post(HEAT, self.collection, body)["stack"]
        return self.normalize(made | {"stack_name": values["name"], "stack_status": "CREATE_IN_PROGRESS", "tags": tags})

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        current = read_definition(cloud, resource)
        method, body = current.changed_by(_sources(delta.wanted)).request(current)
        tags = keeping_marks(delta.changed["tags"], resource["tags"]) if "tags" in delta.changed else resource["tags"]
        body |= _settings(cloud, delta.wanted, tags)
        if method == "PATCH":  # it keeps the tags that it is not given
            body.setdefault("tags", "")
        # A repeat would interrupt the first update, or be refused by a Heat that runs one at a time.
        cloud.request(HEAT, method, self.url(resource), body, repeatable=False)

    def recover(self, cloud: OpenStack, resource: Resource) -> None:
        update_as_it_is(cloud, resource, {})

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        """After a lost answer the engine would call this again at once, as a busy stack can be deleted."""

        def has_begun() -> bool:
            latest = self.refresh(cloud, resource)
            return latest is None or latest["status"] in ("DELETE_IN_PROGRESS", "DELETE_COMPLETE")

        try:
            with suppress(NotFound):
                super().delete(cloud, resource, values)
        except Uncertain as error:
            if not took_effect(cloud, error, has_begun):
                raise

    # Reporting.

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        """Only this read has Heat work out the outputs, which may take a request to each of the stack's services."""
        if not is_pending(resource["id"]):
            url = self.url(resource)
            latest = cloud.store.once(("stack outputs", resource["id"]), lambda: self.fetch(cloud, url))
            resource = latest or resource
        shown = super().present(cloud, resource | {"tags": list(filter(None, resource["tags"]))}, values)
        secret = [name for name, value in values.get(PARAMETERS, {}).items() if value in (HIDDEN, NEW_SECRET)]
        for name in set(secret) & set(shown[PARAMETERS] or ()):
            shown[PARAMETERS][name] = "******"
        if any(text and text in (shown["status_reason"] or "") for text in cloud.secret_values):
            shown["status_reason"] = HIDDEN
        outputs = resource.get("outputs") or ()
        return shown | {"output_values": {one["output_key"]: one.get("output_value") for one in outputs}}


def _sources(values: Values) -> Sources:
    """An option that has no source is one that `exact` has put back to none."""
    sources = _SOURCES.of(values) or Sources(None, None, None, {})
    if "environment" in values and sources.environment is None:
        sources = sources._replace(environment={})
    return sources._replace(parameters={}) if PARAMETERS in values and sources.parameters is None else sources


def _outlines(cloud: OpenStack, values: Values, wanted: Definition, new: dict[tuple[str, str], Any]) -> Values:
    """The given ones of the options, in the form in which they are compared."""
    environment, parameters = wanted.environment_outline(cloud.secret), wanted.shown_parameters()
    environment |= {f"{part}.{name}": NEW_SECRET for part, name in new if part == DEFAULTS}
    parameters |= {name: NEW_SECRET for part, name in new if part == PARAMETERS}
    outlines = (wanted.template_outline(cloud.secret), as_lines(environment), parameters)
    sources = _sources(values)
    return {name: one for name, one in zip(_DEFINING, outlines, strict=True) if getattr(sources, name) is not None}


def _secrets(hidden: dict[tuple[str, str], Any], *, differ: bool) -> Values:
    sent = {".".join(place): value for place, value in hidden.items()}
    return {"secrets": {"differ": differ, "values": sent}} if sent else {}


def _creation(values: Values, wanted: Definition) -> dict[str, Any]:
    return wanted.request()[1] | {"stack_name": values["name"]}


def _settings(cloud: OpenStack, values: Values, tags: Sequence[str]) -> dict[str, Any]:
    """A short `timeout` ends only the wait. Heat goes on, and a rerun takes the stack up where it is."""
    minutes, joined_tags = math.ceil(cloud.deadline.seconds / 60), ",".join(filter(None, tags))
    settings = {"disable_rollback": not values.get("rollback")} | ({"tags": joined_tags} if joined_tags else {})
    return settings | ({"timeout_mins": minutes} if minutes > _HEATS_TIMEOUT else {})


def _refusal(status: str) -> str:
    if status.startswith("SUSPEND"):
        return "Heat does not update a suspended stack. Resume it first."
    if status.startswith("DELETE"):
        return "its deletion has begun and cannot be undone. Finish that with `state: absent` first."
    return ""


def _forecast(cloud: OpenStack, proposal: Proposal) -> Forecast | None:
    """None where Heat cannot tell yet. It is asked again before the update, and stops that if anything would go."""
    stack, values = proposal.resource, proposal.values
    changing = set(proposal.changing) - {"protect", "owner"}  # marks are written by themselves
    current = read_definition(cloud, stack)
    wanted = current.changed_by(_sources(values))
    if _refusal(stack["status"]) or has_pending(wanted.parameters) or not changing:
        return None
    new_secrets = [place.partition(".")[2] for place in values.get("secrets", {}).get("values", ())]
    return forecast_if_possible(cloud, stack, current, wanted, new_secrets)
