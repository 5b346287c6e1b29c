# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Looks beyond the declared resources, at everything else that the project holds."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Set
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from typing import Any, NamedTuple

from ..cloud import Cloud
from ..errors import TOO_OLD, NotOffered, ServiceError, concerning
from ..kind import Kind, Tenancy
from ..marks import BY_EXACT_LIST, HEIR, OWNER, PROTECT
from ..plan import Loss
from ..registry import Registration
from ..scheduler import Job, run_jobs
from ..schema.references import Link, Ref, Target
from ..schema.values import Resource, Values
from ..traits import Enclosing
from .resolver import all_shown

LISTINGS_AT_ONCE = 16
_REFUSED = (401, 403)  # RGW answers 401 to a user who lacks its role


class Found(NamedTuple):
    kind: Kind[Any]
    resource: Resource

    @property
    def target(self) -> Target:
        return self.kind.name, self.resource["id"]

    @property
    def owner(self) -> str | None:
        return self.kind.marks(self.resource).get(OWNER)

    @property
    def is_part_of_parent(self) -> bool:
        """Whether it is so much a part of its parent that no topology can own it apart from that, like a rule."""
        return not self.kind.mark_store or self.kind.is_link or BY_EXACT_LIST in self.kind.marks(self.resource)

    def naming(self, cloud: Cloud) -> Values:
        """Values from which the kind makes its label. A resource that would have none goes by its id."""
        values = all_shown(cloud, self.kind, self.kind.describe(cloud, self.resource))
        return values if self.kind.label(values) else values | {"name": self.resource["id"]}

    def label(self, cloud: Cloud) -> str:
        return self.kind.label(self.naming(cloud))

    def loss(self, name: str, *, is_intended: bool = False) -> Loss:
        marks = self.kind.marks(self.resource)
        listed_by = marks.get(HEIR, self.owner) if self.resource.get("name") else None  # by-products are nameless
        return Loss(*self.target, name, self.kind.holds_data, is_intended, PROTECT in marks, listed_by)

    def summary(self, cloud: Cloud) -> dict[str, str]:
        return {"kind": self.kind.name, "name": self.label(cloud), "id": self.resource["id"]}

    def links(self, cloud: Cloud, names: Collection[str]) -> list[tuple[Ref, Link]]:
        """What the named fields refer to."""
        values = self.kind.read(cloud, self.resource, names)
        return [(ref, link) for field, ref, link in self.kind.references(values)]


def surveyed_kinds(cloud: Cloud, near: Set[str] | None = None) -> list[Kind[Any]]:
    """The kinds that a topology can list or own in this cloud. Those of a missing service are not even imported.

    With `near`, only those kinds count, and the kinds of their strays. A stray of an optional service counts only if
    one of those kinds is of that service or takes it along.
    None counts if those all lie outside projects, as users do: such a topology may run where there is only Keystone.
    """
    registrations = cloud.kinds.registrations
    if near is not None and all(cloud.kinds[name].tenancy is Tenancy.CLOUD for name in near):
        return []
    services = {registrations[name].optional_service for name in near or ()}

    def is_near(name: str, one: Registration) -> bool:
        if near is None or name in near:
            return True
        is_in_reach = one.optional_service in {"", *services} or not near.isdisjoint(one.deleted_with)
        return is_in_reach and not near.isdisjoint(one.stray_on)

    return [
        cloud.kinds[name]
        for name, one in registrations.items()
        if one.surveyed and is_near(name, one) and (not one.optional_service or cloud.offers(one.optional_service))
    ]


def marked_kinds(cloud: Cloud) -> list[Kind[Any]]:
    return [kind for kind in surveyed_kinds(cloud) if kind.mark_store]


def marked_kinds_outside_projects(cloud: Cloud, near: Set[str] | None = None) -> list[Kind[Any]]:
    """With `near`, only those among these."""
    return [
        cloud.kinds[name]
        for name, one in cloud.kinds.registrations.items()
        if one.marked_outside_projects and (near is None or name in near)
        if not one.optional_service or cloud.offers(one.optional_service)
    ]


@contextmanager
def unchecked_if_refused(cloud: Cloud, kind: Kind[Any]) -> Iterator[None]:
    try:
        yield
    except ServiceError as error:
        if error.status not in (*_REFUSED, TOO_OLD):
            raise
        service = f"{kind.optional_service} service" if kind.optional_service else f"service that holds {kind.name}"
        refusal = "is too old to be listed" if error.status == TOO_OLD else "refuses this user a listing"
        reason = f"The {service} {refusal} ({error.status})."
        cloud.refused_kinds[kind.name] = reason
        cloud.warn(f"{reason} What it holds was not audited, exported, pruned or destroyed.")


def inventory(
    cloud: Cloud, kinds: Iterable[Kind[Any]], failed: Callable[[Exception], None] | None = None
) -> list[Found]:
    """Everything of these kinds in the project. With `failed`, a listing's error is passed to that and not raised.

    Many clouds keep an optional service from some users. Its kinds are then in `cloud.refused_kinds`, and stop no run.
    """
    parts: dict[Kind[Any], list[Found]] = {kind: [] for kind in kinds}

    def read(kind: Kind[Any]) -> None:
        refusal = unchecked_if_refused(cloud, kind) if kind.optional_service else nullcontext()
        with suppress(NotOffered), concerning(f"Listing {kind.name}"), refusal:
            parts[kind] = [Found(kind, resource) for resource in kind.everything(cloud)]

    read_together([partial(read, kind) for kind in parts], failed)
    return [found for part in parts.values() for found in part]


def read_together(reads: Iterable[Callable[[], None]], failed: Callable[[Exception], None] | None = None) -> None:
    jobs = [Job("", read) for read in reads]
    run_jobs(jobs, LISTINGS_AT_ONCE)
    for error in filter(None, (job.error for job in jobs)):
        if not failed:
            raise error
        failed(error)


class Coverage:
    """The resources that declarations account for without listing them: a server's floating IP, a pool's members."""

    def __init__(self, cloud: Cloud, declared: Collection[tuple[Found, Values]], *, enclosed: bool = True) -> None:
        self._cloud = cloud
        self._values = {found.target: values for found, values in declared}
        self._enclosing = list(declared) if enclosed else []
        self._enclosed: dict[str, set[Target]] = {}

    def encloses(self, target: Target) -> bool:
        """Each kind is read when it is first asked for, so a service that is down fails only questions about it."""
        name = target[0]
        if name not in self._enclosed:
            self._enclosed[name] = {
                one
                for (kind, resource), values in self._enclosing
                if isinstance(kind, Enclosing)
                for one in kind.encloses(self._cloud, resource, values, name)
            }
        return target in self._enclosed[name]

    def __contains__(self, found: Found) -> bool:
        names = [field.name for field, ref in found.kind.single_refs if ref.exact_list]
        parents = found.links(self._cloud, names)
        is_in_list = any(ref.exact_list in self._values.get(link.target, ()) for ref, link in parents)
        return is_in_list or self.encloses(found.target)


def unaccounted(cloud: Cloud, held: Iterable[Found], declared: Collection[tuple[Found, Values]]) -> list[Found]:
    targets = {found.target for found, values in declared}
    covered = Coverage(cloud, declared)
    return [found for found in held if found.target not in targets and found not in covered]


def dependants(cloud: Cloud, parent: Found, stop_at: Container[Target | None] = ()) -> list[Found]:
    """All that the cloud deletes along with a resource, at any depth, without `stop_at` and what is below those."""
    seen, found, unseen = {parent.target}, [], deque([parent])
    while unseen:
        kind, resource = unseen.popleft()
        for child in cloud.kinds.deleted_with(kind.name):
            for field, ref in child.single_refs:
                rows = (
                    child.referrers(cloud, field, ref.link(resource)) if ref.cascades and ref.kind == kind.name else ()
                )
                for one in (Found(child, row) for row in rows):
                    if one.target not in seen and one.target not in stop_at:
                        seen.add(one.target)
                        found.append(one)
                        unseen.append(one)
    return found
