# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Describes a live project as the entries of a topology."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from ..cloud import Cloud
from ..errors import joined, quoted
from ..kind import Kind, Tenancy
from ..marks import mark_value
from ..schema.containers import ListOf, Record
from ..schema.declaration import MARKED_BY, TWIN_ID
from ..schema.references import Link, Ref, Target
from ..schema.values import Value, Values
from .graph import reading_order
from .survey import Coverage, Found, inventory, surveyed_kinds

DEFAULT_NAME = "exported"

Entries = dict[Target, tuple[Found, Values]]


@dataclass(frozen=True)
class Topology:
    name: str
    resources: list[dict[str, Values]]


def export(cloud: Cloud, name: str | None) -> Topology:
    everything = [
        (found, found.kind.export(cloud, found.resource)) for found in inventory(cloud, surveyed_kinds(cloud))
    ]
    covered = Coverage(cloud, everything)
    entries: Entries = {found.target: (found, values) for found, values in everything if found not in covered}
    entries |= {
        found.target: (found, found.kind.export(cloud, found.resource)) for found in _of_the_user(cloud, entries)
    }
    if with_data := [f"{one.kind.name} {quoted(one.label(cloud))}" for one in _all(entries) if one.kind.holds_data]:
        cloud.warn(f"An export holds no data, so a copy elsewhere lacks the contents of: {joined(with_data)}.")
    name = name or _sole_owner(entries) or DEFAULT_NAME
    writer = _Writer(cloud, entries, mark_value(name))
    by_kind: dict[Kind[Any], list[Values]] = defaultdict(list)
    for found, values in entries.values():
        by_kind[found.kind].append(writer.options(found, values))
    return Topology(
        name,
        [
            {kind.name: options}
            for kind in _kinds_in_order(entries)
            for options in sorted(by_kind[kind], key=lambda one: (kind.label(one), one.get(TWIN_ID.name, "")))
        ],
    )


def _all(entries: Entries) -> list[Found]:
    return [found for found, values in entries.values()]


def _links(entries: Entries) -> Iterator[tuple[Kind[Any], Link]]:
    for found, values in entries.values():
        yield from ((found.kind, link) for field, ref, link in found.kind.references(values))


def _of_the_user(cloud: Cloud, entries: Entries) -> Iterator[Found]:
    """Keypairs and the like are exported only where the project uses them."""
    for kind_name, resource_id in dict.fromkeys(link.target for kind, link in _links(entries)):
        kind = cloud.kinds[kind_name]
        if kind.tenancy is Tenancy.USER:
            yield from (Found(kind, resource) for resource in kind.lookup(cloud, resource_id, {}))


def _sole_owner(entries: Entries) -> str | None:
    """The topology that created these resources, if there is just one and its mark holds its whole name."""
    marks = {found.owner for found in _all(entries) if found.owner}
    return next((unquote(mark) for mark in marks if len(marks) == 1 and mark_value(unquote(mark)) == mark), None)


def _kinds_in_order(entries: Entries) -> list[Kind[Any]]:
    kinds = {found.kind.name: found.kind for found in _all(entries)}
    uses = {(kind.name, link.kind) for kind, link in _links(entries) if link.kind in kinds}
    return [kinds[name] for name in reading_order(kinds, uses)]


class _Writer:
    """Writes references as names, and as ids only where a name would not lead back to the same resource."""

    def __init__(self, cloud: Cloud, entries: Entries, mark: str) -> None:
        self._cloud, self._mark = cloud, mark
        names = {target: values.get("name", "") for target, (found, values) in entries.items()}
        namesakes = Counter((kind_name, name) for (kind_name, resource_id), name in names.items())
        referred_to = {link.target for kind, link in _links(entries)}
        identities = {target: _identity(*entry) for target, entry in entries.items()}
        lookalikes = Counter(identities.values())
        self._twins = {
            target
            for target, name in names.items()
            if lookalikes[identities[target]] > 1
            or entries[target][1].get("name") == ""  # the cloud's by-products are nameless too
            or (target in referred_to and (not name.strip() or namesakes[target[0], name] > 1))
        }
        self._texts = {target: target[1] if target in self._twins else name for target, name in names.items()}

    def options(self, found: Found, values: Values) -> Values:
        kind = found.kind
        named = kind.rewrite(values, self._text)
        options = {f.name: _brief(f.type, f.type.tidy(named[f.name])) for f in kind.fields if f.name in named}
        if found.target in self._twins:
            options[TWIN_ID.name] = found.resource["id"]
        if found.owner not in (None, self._mark):
            options[MARKED_BY.name] = found.owner
        return options

    def _text(self, ref: Ref, link: Link, siblings: Mapping[str, Any]) -> str:
        if link.target not in self._texts:
            self._texts[link.target] = self._outside_name(link) or str(link)
        return self._texts[link.target]

    def _outside_name(self, link: Link) -> str | None:
        kind = self._cloud.kinds[link.kind]
        for resource in kind.lookup(self._cloud, link.id, {}):
            name = resource.get("name")
            if name and [one["id"] for one in kind.lookup(self._cloud, name, {})] == [resource["id"]]:
                return str(name)
        return None


def _brief(value_type: Value, value: Any) -> Any:
    """The value without what its records would get anyway."""
    if isinstance(value_type, ListOf):
        return [_brief(value_type.item, item) for item in value]
    if isinstance(value_type, Record):
        said = (
            field for field in value_type.fields if field.name in value and value[field.name] != field.cloud_default
        )
        return {field.name: _brief(field.type, value[field.name]) for field in said}
    return value


def _identity(found: Found, values: Values) -> tuple[str, str]:
    return found.kind.name, repr(found.kind.identity(values))
