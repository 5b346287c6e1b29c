# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Turns names into links, and links back into names."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any

from ..cloud import Cloud
from ..errors import Ambiguous, Failure, Unresolved, concerning, joined, quoted
from ..kind import Kind
from ..marks import OWNER, TWIN, mark_value
from ..plan import HIDDEN
from ..schema.fields import Field
from ..schema.pending import PENDING, has_pending, is_pending, pending_id, without_serials
from ..schema.references import ASSUMED, Link, Ref
from ..schema.table import Table
from ..schema.values import Resource, Values, suggestion
from ..traits import Explaining, WithCandidates

_MOST_SUGGESTIONS = 100  # each compares all names, and a message shows only the first few failures


def only(kind: Kind[Any], text: str, found: Collection[Resource]) -> Resource | None:
    """The one match, if any. More than one is never a reason to guess."""
    if len(found) > 1:
        owners = ((without_serials(resource["id"]), kind.marks(resource).get(OWNER)) for resource in found)
        ids = joined(sorted(f"{one} (of topology {quoted(owner)})" if owner else one for one, owner in owners))
        raise Ambiguous(
            f"{len(found)} resources of kind {kind.name} match {quoted(text)}: {ids}. Use the id of one in place of "
            "the name, or as an entry's `twin_id`. With `state: absent`, that also deletes the one that is too many."
        )
    return next(iter(found), None)


def namesakes(cloud: Cloud, kind: Kind[Any], identity: Values, twin_id: str | None) -> list[Resource]:
    """The resources with this natural key."""
    found = [] if has_pending(identity) else kind.find(cloud, identity)
    if twin_id:
        return [one for one in found if one["id"] == twin_id or kind.marks(one).get(TWIN) == mark_value(twin_id)]
    return found


def created_at(resource: Resource) -> str:
    """When the resource was made, to the second, in a form that sorts. Empty if the cloud does not say."""
    return str(resource.get("created_at") or resource.get("created") or "")[: len("2000-01-01T00:00:00")]


class Resolver:
    def __init__(self, *, missing: str = "", declared: Collection[tuple[str, str]] = ()) -> None:
        """With `missing`, a reference to nothing is a warning that ends in this text, and not an error."""
        self._missing = missing
        self._declared = declared  # kinds and names that a mistyped reference may have meant
        self._suggestions = itertools.count()
        self.twins: dict[tuple[str, str], Resource] = {}  # by kind and twin id
        self._entries: dict[tuple[str, str | None, str], set[str]] = {}  # ids by kind, scope and name

    def note_entry(self, kind_name: str, scope: str | None, name: str, resource: Resource | None) -> None:
        """From now on the name means this entry's resource, and no namesake under another parent."""
        self._entries.setdefault((kind_name, scope, name), set()).update([resource["id"]] if resource else [])

    def resolve(
        self, cloud: Cloud, kind: Table, values: Values, names: Iterable[str], current: Values | None = None
    ) -> Values:
        """Resolve the named fields. What `current` already links to needs no lookup, and need not exist any more."""
        unresolved = {field.name for field, ref, text in kind.references(values) if not isinstance(text, Link)}
        if not (chosen := unresolved.intersection(names)):
            return dict(values)
        in_use = {(ref.kind, str(link)): link for field, ref, link in kind.references(current or {})}

        def visit(ref: Ref, text: str, siblings: Mapping[str, Any]) -> Link:
            if isinstance(text, Link):
                return text
            if twin := next(filter(None, (self.twins.get((name, text)) for name in ref.kinds)), None):
                return ref.link(twin)
            within = {key: siblings[name] for key, name in ref.within if isinstance(siblings.get(name), Link)}
            return in_use.get((ref.kind, text)) or self._look_up(cloud, ref, text, within)

        for field in kind.fields:
            if field.name in chosen:
                with concerning(field.name):
                    values = kind.rewrite(values, visit, [field.name])
        return values

    def _look_up(self, cloud: Cloud, ref: Ref, text: str, within: Values) -> Link:
        kind, what = cloud.kinds[ref.kind], " or ".join(ref.kinds)
        kinds = () if is_pending(text) else map(cloud.kinds.__getitem__, ref.kinds)
        found = list(filter(None, (only(one, text, self._matches(cloud, one, text, within)) for one in kinds)))
        if len(found) > 1:
            raise Ambiguous(f"{quoted(text)} may mean a {what}, as each has that name. Rename one, or give its id.")
        if found:
            return ref.link(found[0])
        why = kind.why_missing(cloud, text) if isinstance(kind, Explaining) and not is_pending(text) else ""
        why = why and f" {why}"
        if is_pending(text) and not self._missing:  # an attribute of another entry
            return ref.link({"id": text, "name": PENDING, ASSUMED: True})
        if not self._missing:
            place = "".join(f" in {key} {quoted(name_of(cloud, link))}" for key, link in within.items())
            hint = why or self._near_name(cloud, kind, text)
            raise Unresolved(f"there is no {what} {quoted(text)}{place}.{hint}")
        if not is_pending(text):  # or else an earlier task has already said that it creates this
            cloud.warn(f"There is no {what} {quoted(text)}.{why} {self._missing}")
        return ref.link({"id": pending_id(), "name": text, ASSUMED: True})

    def miss(self, cloud: Cloud, message: str) -> None:
        if not self._missing:
            raise Unresolved(message)
        cloud.warn(f"{message} {self._missing}")

    def _matches(self, cloud: Cloud, kind: Kind[Any], text: str, within: Values) -> list[Resource]:
        found = kind.lookup(cloud, text, within)
        ids = None if within else self._entries.get((kind.name, cloud.scope, text))
        return found if ids is None else [resource for resource in found if resource["id"] in ids]

    def _near_name(self, cloud: Cloud, kind: Kind[Any], text: str) -> str:
        if next(self._suggestions) >= _MOST_SUGGESTIONS:
            return ""
        known: list[Resource] = []
        with suppress(Failure):  # a suggestion is not worth failing for
            if not isinstance(kind, WithCandidates):
                known = kind.everything(cloud)
            elif kind.suggests_names:
                known = kind.candidates(cloud)
        names = {str(other.get("name")) for other in known}
        names |= {name for kind_name, name in self._declared if kind_name == kind.name}
        return suggestion(text, names - {text})


def name_of(cloud: Cloud, link: Link) -> str:
    """The target's name, or its id where it has none or is out of sight."""
    found = [link.resource] if "name" in link.resource else cloud.kinds[link.kind].lookup(cloud, link.id, {})
    return str(found[0].get("name") or link.id) if len(found) == 1 else link.id


def shown(cloud: Cloud, field: Field, value: Any) -> Any:
    """A value as users read it."""
    if value is None:
        return None
    if field.secret:
        return HIDDEN

    def visit(ref: Ref, reference: str, siblings: Mapping[str, Any]) -> str:
        return name_of(cloud, reference) if isinstance(reference, Link) else reference

    return without_serials(field.type.tidy(field.type.rewrite(value, visit, {})))


def all_shown(cloud: Cloud, kind: Kind[Any], values: Values) -> Values:
    return {field.name: shown(cloud, field, values[field.name]) for field in kind.fields if field.name in values}
