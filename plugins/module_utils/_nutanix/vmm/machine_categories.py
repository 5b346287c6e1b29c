# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A machine's categories and labels, which change in place.

Backup policies and the like add categories of their own, so only the keys that are given are managed.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from ..._engine.errors import InvalidInput, joined, quoted
from ..._engine.marks import PREFIX, is_mark
from ..._engine.schema.containers import ListOf, PartialMap
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Unset
from ..._engine.schema.references import Link
from ..._engine.schema.values import Resource, Text, Values
from ..cloud import Nutanix, member
from ..prism.category import CATEGORY, CategoryRef
from .machine_creation import VMS

_LONGEST = 64
_LABEL = "A label of machines that the Ansible collection plumbline.cloud manages."


def _key(category: Resource) -> str:
    return str(category["name"]).partition(":")[0]


def _keys(categories: Iterable[Link]) -> set[str]:
    return {_key(link.resource) for link in categories}


class _Categories(ListOf):
    def load(self, observed: Any) -> list[Any]:
        return [CategoryRef().link(category) for category in observed]

    def relevant(self, current: Any, wanted: Any) -> list[Link]:
        keys = _keys(wanted)
        return [link for link in current if _key(link.resource) in keys]

    def matches(self, wanted: Any, current: Any) -> bool:
        return set(wanted) == set(self.relevant(current, wanted))


class _Labels(PartialMap):
    def parse(self, given: Any) -> dict[str, Any]:
        written = super().parse(given)
        labels = {key.replace("/", "_"): value for key, value in written.items()}
        if len(labels) < len(written):
            raise InvalidInput("two keys are the same once '/' is stored as '_'.")
        for key, value in labels.items():
            if is_mark(key):
                raise InvalidInput(f"keys that start with {PREFIX!r} are ownership marks, and cannot be given.")
            if key.startswith("$") or value.startswith("$"):
                raise InvalidInput(f"key {quoted(key)}: a category's key and value must not start with '$'.")
        return labels


class _Carried(Facet[Nutanix]):
    def observe(self, cloud: Nutanix, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        categories = _carried(cloud, resource)
        values: dict[str, list[str]] = {}
        for name in sorted(category["name"] for category in categories):
            key, _colon, value = name.partition(":")
            values.setdefault(key, []).append(value)
        return {"categories": categories, "labels": {key: " and ".join(some) for key, some in values.items()}}

    def update(self, cloud: Nutanix, resource: Resource, delta: Delta) -> None:
        """What comes does so before its predecessor goes, so that no policy loses sight of the machine."""
        wanted = category_ids(cloud, delta.changed)
        keys = _keys(delta.changed.get("categories", ())) | set(delta.changed.get("labels", ()))
        current = [category["id"] for category in _carried(cloud, resource) if _key(category) in keys]
        if coming := [one for one in wanted if one not in current]:
            change_categories(cloud, resource, "associate", coming)
        if going := [one for one in current if one not in wanted]:
            change_categories(cloud, resource, "disassociate", going)


def _carried(cloud: Nutanix, machine: Resource) -> list[Resource]:
    named = ((one, name) for one in machine.get("category_ids", ()) for name in CATEGORY.names(cloud, [one]))
    return [{"id": one, "name": name} for one, name in named]


def category_ids(cloud: Nutanix, values: Values) -> list[str]:
    """Those of the labels are created if need be."""
    labels = sorted(values.get("labels", {}).items())
    return [*values.get("categories", ()), *(CATEGORY.ensure(cloud, key, value, _LABEL) for key, value in labels)]


def change_categories(cloud: Nutanix, machine: Resource, verb: str, ids: Sequence[str]) -> None:
    body, what = {"categories": [{"extId": one} for one in ids]}, f"{verb} categories of machine {machine['id']}"
    cloud.change("POST", member(VMS, machine["id"]), what, f"{verb}-categories", lambda vm: body)


def check_labels(cloud: Nutanix, values: Values) -> None:
    if both := _keys(values.get("categories", ())) & values["labels"].keys():
        raise InvalidInput(f"`categories` sets {joined(sorted(map(quoted, both)))} too. Keep one of the two.")
    names = {category["name"] for category in CATEGORY.everything(cloud)}
    spellings = {name.casefold(): name for name in names}
    for label in map(":".join, values["labels"].items()):
        if label not in names and (other := spellings.get(label.casefold())):
            raise InvalidInput(f"{quoted(label)} exists as category {quoted(other)}. Use that letter case.")


_CARRIED = _Carried()
CATEGORIES = Field(
    "categories",
    _Categories(CategoryRef(), most=100),
    "Categories that exist, each as V(Environment:Dev) or as a mapping with C(key) and C(value). They change in "
    "place. A machine loses other values of these keys, and keeps those of other keys.",
    facet=_CARRIED,
    described=False,
    unset=Unset.REFUSED,
)
LABELS = Field(
    "labels",
    _Labels(Text(longest=_LONGEST, forbidden="/"), Text(longest=_LONGEST, forbidden=":")),
    "Like the template's categories, but created if need be. Prism Central allows no C(/) in a key, so that is stored "
    "as C(_).",
    facet=_CARRIED,
    described=False,
)
