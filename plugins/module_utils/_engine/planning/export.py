# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Describes a live project as the entries of a topology."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, cast
from urllib.parse import unquote

from ..cloud import Cloud
from ..errors import quoted
from ..kind import Kind, Tenancy
from ..marks import PROTECT, mark_value
from ..schema.containers import ListOf, Struct
from ..schema.declaration import ADOPT, IGNORE_CHANGES, MARKED_BY, PROTECT_OPTION, TWIN_ID
from ..schema.fields import Role
from ..schema.references import Link, OnDelete, Ref, Target
from ..schema.values import Value, Values, without
from ..traits import Regrouping
from .asked import unreadable_differences
from .omissions import unexportable
from .orchestration import Builders
from .survey import Coverage, Found, inventory, surveyed_kinds

DEFAULT_NAME = "exported"

Entries = dict[Target, tuple[Found, Values]]


@dataclass(frozen=True)
class Topology:
    name: str
    resources: list[dict[str, Values]]
    left_out: list[str]


def export(cloud: Cloud, name: str | None, *, adopt: bool = False) -> Topology:
    held, builders = inventory(cloud, surveyed_kinds(cloud)), Builders(cloud)
    held = [found for found in held if not builders.of(found)]
    everything = _without_lossy_lists(cloud, [(found, found.kind.export(cloud, found.resource)) for found in held])
    covered = Coverage(cloud, everything)
    entries: Entries = {found.target: (found, values) for found, values in everything if found not in covered}
    entries |= {found.target: (found, found.kind.export(cloud, found.resource)) for found in _named(cloud, entries)}
    name = name or _sole_owner(entries) or DEFAULT_NAME
    left_out = list(_left_out(cloud, entries))
    groups = _regroup(cloud, entries, left_out.append)
    writer = _Writer(cloud, entries, mark_value(name), left_out.append, adopt=adopt)
    written = [(found.kind, writer.options(found, values)) for found, values in entries.values()]
    written += [(kind, writer.group_options(kind, first, values)) for kind, first, values in groups]
    places = {kind_name: place for place, kind_name in enumerate(cloud.kind_order)}

    def order(kind: Kind[Any], options: Values) -> tuple[int, str, str, str]:
        return places.get(kind.name, len(places)), kind.name, kind.label(options), options.get(TWIN_ID.name, "")

    for sentence in left_out:
        cloud.warn(f"The export leaves out {sentence}")
    return Topology(name, [{kind.name: one} for kind, one in sorted(written, key=lambda pair: order(*pair))], left_out)


def _without_lossy_lists(cloud: Cloud, everything: list[tuple[Found, Values]]) -> list[tuple[Found, Values]]:
    """Parts get entries of their own where their parent's list cannot say all that one has, such as a member's tags."""
    lossy: dict[Target, set[str]] = defaultdict(set)
    for found, values in everything:
        references = found.kind.references(values)
        own = values.keys() - {field.name for field, ref, link in references}
        for ref, link in ((ref, link) for field, ref, link in references if ref.exact_list):
            list_type = cloud.kinds[ref.kind].field[ref.exact_list].type
            struct = list_type.item if isinstance(list_type, ListOf) else None
            if isinstance(struct, Struct) and own - {field.name for field in struct.fields}:
                lossy[link.target].add(ref.exact_list)
    return [(found, without(values, *lossy[found.target])) for found, values in everything]


def _left_out(cloud: Cloud, entries: Entries) -> Iterator[str]:
    lacking: dict[str, list[str]] = defaultdict(list)
    for found in _all(entries):
        kind, resource = found
        what = ["the contents"] if kind.holds_data else []
        what += [f"the {name}" for name in unexportable(cloud, kind, resource)]
        for field in (field for field in kind.fields if field.remembered and field.role is Role.CREATE_ONLY):
            has_one = unreadable_differences(kind, resource, {field.name: ""}).get(field)
            what += [] if has_one is False else [f"{'the' if has_one else 'any'} {field.name}"]
        for one in what:
            lacking[one].append(f"{kind.name} {quoted(found.label(cloud) or resource['id'])}")
    yield from (f"{what} of {', '.join(sorted(names))}." for what, names in sorted(lacking.items()))
    yield from (f"every {kind_name}. {reason}" for kind_name, reason in sorted(cloud.refused_kinds.items()))


def _regroup(cloud: Cloud, entries: Entries, leave_out: Callable[[str], None]) -> list[tuple[Kind[Any], Found, Values]]:
    """Take the parts of composites out of the entries, and return those composites, each with its first part."""
    groups: list[tuple[Kind[Any], Found, Values]] = []
    for kind in (cloud.kinds[name] for name, one in cloud.kinds.registrations.items() if one.regroups):
        options = {target: values for target, (found, values) in entries.items()}
        for values, parts in cast(Regrouping[Any], kind).regrouped(cloud, options, leave_out):
            groups.append((kind, entries[parts[0]][0], values))
            for part in parts:
                del entries[part]
    return groups


def _all(entries: Entries) -> list[Found]:
    return [found for found, values in entries.values()]


def _links(entries: Entries) -> Iterator[tuple[Kind[Any], Link]]:
    for found, values in entries.values():
        yield from ((found.kind, link) for field, ref, link in found.kind.references(values))


def _named(cloud: Cloud, entries: Entries) -> Iterator[Found]:
    """What is exported only where an entry names it: the user's keypairs, and a nameless volume that a server boots."""
    links = ((ref, link) for found, values in entries.values() for field, ref, link in found.kind.references(values))
    for ref, link in {link.target: (ref, link) for ref, link in links if link.target not in entries}.values():
        kind = cloud.kinds[link.kind]
        if kind.tenancy is Tenancy.USER:
            yield from (Found(kind, resource) for resource in kind.lookup(cloud, link.id, {}))
        elif kind.holds_data and ref.on_delete is not OnDelete.KEEP:
            yield from (Found(kind, one) for one in kind.find(cloud, {"name": link.id}))


def _sole_owner(entries: Entries) -> str | None:
    """The topology that created these resources, if there is just one and its mark holds its whole name."""
    marks = {found.owner for found in _all(entries) if found.owner}
    return next((unquote(mark) for mark in marks if len(marks) == 1 and mark_value(unquote(mark)) == mark), None)


class _Writer:
    """Writes references as names, and as ids only where a name would not lead back to the same resource."""

    def __init__(
        self, cloud: Cloud, entries: Entries, mark: str, leave_out: Callable[[str], None], *, adopt: bool
    ) -> None:
        self._cloud, self._mark, self._leave_out, self._adopt = cloud, mark, leave_out, adopt
        names = {target: values.get("name", "") for target, (found, values) in entries.items()}
        namesakes = Counter((kind_name, name) for (kind_name, resource_id), name in names.items())
        referred_to = {link.target for kind, link in _links(entries)}
        identities = {target: _identity(*entry) for target, entry in entries.items()}
        lookalikes = Counter(identities.values())
        self._twins = {
            target
            for target, name in names.items()
            if lookalikes[identities[target]] > 1
            or entries[target][0].kind.is_irreplaceable
            or entries[target][1].get("name") == ""  # the cloud's by-products are nameless too
            or (target in referred_to and (not name.strip() or namesakes[target[0], name] > 1))
        }
        self._texts = {target: target[1] if target in self._twins else name for target, name in names.items()}

    def options(self, found: Found, values: Values) -> Values:
        twin = {TWIN_ID.name: found.resource["id"]} if found.target in self._twins else {}
        return self._written(found.kind, values) | twin | self._steering(found)

    def group_options(self, kind: Kind[Any], first: Found, values: Values) -> Values:
        ignored = {IGNORE_CHANGES.name: values[IGNORE_CHANGES.name]} if IGNORE_CHANGES.name in values else {}
        return self._written(kind, values) | ignored | self._steering(first)

    def _written(self, kind: Kind[Any], values: Values) -> Values:
        named = kind.rewrite(values, self._text)
        return {f.name: brief(f.type, f.type.tidy(named[f.name])) for f in kind.fields if f.name in named}

    def _steering(self, found: Found) -> Values:
        protection = {PROTECT_OPTION.name: True} if PROTECT in found.kind.marks(found.resource) else {}
        if found.owner is None:  # a user's keypair may serve other projects too
            return protection | ({ADOPT.name: True} if self._adopt and found.kind.tenancy is not Tenancy.USER else {})
        return protection | ({} if found.owner == self._mark else {MARKED_BY.name: found.owner})

    def _text(self, ref: Ref, link: Link, siblings: Mapping[str, Any]) -> str:
        if link.target not in self._texts:
            self._texts[link.target] = self._outside_name(link) or str(link)
        return self._texts[link.target]

    def _outside_name(self, link: Link) -> str | None:
        kind = self._cloud.kinds[link.kind]
        found = kind.lookup(self._cloud, link.id, {})
        if not found:
            self._leave_out(f"{kind.name} {link.id}, which is gone or out of sight. A copy needs another in its place.")
        for resource in found:
            name = resource.get("name")
            if name and [one["id"] for one in kind.lookup(self._cloud, name, {})] == [resource["id"]]:
                return str(name)
        return None


def brief(value_type: Value, value: Any) -> Any:
    """The value without what its structs would get anyway."""
    if isinstance(value_type, ListOf):
        return [brief(value_type.item, item) for item in value]
    if isinstance(value_type, Struct):
        said = (
            field for field in value_type.fields if field.name in value and value[field.name] != field.cloud_default
        )
        return {field.name: brief(field.type, value[field.name]) for field in said}
    return value


def _identity(found: Found, values: Values) -> tuple[str, str]:
    return found.kind.name, repr(found.kind.identity(values))
