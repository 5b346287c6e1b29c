# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A machine's categories and labels, which change in place.

Backup policies and the like add categories of their own, so only the keys that are given are managed. The machine
remembers those keys in further categories, and so loses a key that the task drops.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from ..._engine.errors import InvalidInput, joined, quoted
from ..._engine.marks import CLUSTER, PREFIX, is_mark
from ..._engine.schema.containers import ListOf, PartialMap
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Unset
from ..._engine.schema.references import Link
from ..._engine.schema.values import Resource, Text, Values
from ..cloud import Nutanix, member
from ..marks import set_keys_category
from ..prism.category import CATEGORY, CategoryRef
from ..spelling import escaped, storable
from .machine_creation import VMS

_LONGEST = 64
_KEY_FIELDS = {"categories": "category_keys", "labels": "label_keys"}  # by option, the field that holds its keys
_LABEL = "A label of machines that the Ansible collection plumbline.cloud manages."


def _key(category: Resource) -> str:
    return str(category["name"]).partition(":")[0]


def _remembered(key: str) -> str:
    """A key as it is compared with those that the machine remembers."""
    return escaped(key) if is_mark(key) else storable(key)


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
        if len(set(map(storable, written))) < len(written):
            raise InvalidInput("two keys are the same once their punctuation is stored as '_'.")
        for key, value in labels.items():
            if is_mark(key):
                raise InvalidInput(f"keys that start with {PREFIX!r} are ownership marks, and cannot be given.")
            if key.startswith("$") or value.startswith("$"):
                raise InvalidInput(f"key {quoted(key)}: a category's key and value must not start with '$'.")
        return labels


class _SetKeys(ListOf):
    """Only a dropped key differs. A new one shows in its option, and a machine of release 0.1.0 remembers none."""

    def matches(self, wanted: Any, current: Any) -> bool:
        return set(current) <= set(wanted)


class _Carried(Facet[Nutanix]):
    def observe(self, cloud: Nutanix, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        categories = carried(cloud, resource)
        values: dict[str, list[str]] = {}
        for name in sorted(category["name"] for category in categories):
            key, _colon, value = name.partition(":")
            values.setdefault(escaped(key) if is_mark(key) else key, []).append(value)
        cluster, labels = _cluster(resource), {key: " and ".join(some) for key, some in values.items()}
        set_keys = {
            name: list(map(storable, values.get(set_keys_category(option, cluster), ())))
            for option, name in _KEY_FIELDS.items()
        }
        return {"categories": categories, "labels": labels} | set_keys

    def update(self, cloud: Nutanix, resource: Resource, delta: Delta) -> None:
        """New categories are added before old ones are removed, so that no policy loses sight of the machine."""
        cluster, before = _cluster(resource), self.observe(cloud, resource, ())
        wanted = category_ids(cloud, delta.wanted, cluster, project_of(resource))
        keys: set[str] = set()
        for option, name in _KEY_FIELDS.items():
            if name in delta.wanted:
                keys |= {*delta.wanted[name], *before[name], set_keys_category(option, cluster)}
        current = [category["id"] for category in carried(cloud, resource) if _remembered(_key(category)) in keys]
        if coming := [one for one in wanted if one not in current]:
            change_categories(cloud, resource, "associate", coming)
        if going := [one for one in current if one not in wanted]:
            change_categories(cloud, resource, "disassociate", going)


def carried(cloud: Nutanix, machine: Resource) -> list[Resource]:
    named = ((one, name) for one in machine.get("category_ids", ()) for name in CATEGORY.names(cloud, [one]))
    return [{"id": one, "name": name} for one, name in named]


def _cluster(machine: Resource) -> str:
    return str(machine.get("marks", {}).get(CLUSTER, ""))


def project_of(machine: Resource) -> str:
    return str(machine.get("origin_project", ""))


def with_keys(values: Values) -> Values:
    """Adds the keys that each given option sets."""
    keys = {"categories": _keys(values.get("categories", ())), "labels": set(values.get("labels", ()))}
    return values | {
        name: sorted(set(map(storable, keys[option]))) for option, name in _KEY_FIELDS.items() if option in values
    }


def category_ids(cloud: Nutanix, values: Values, cluster: str, project: str) -> list[str]:
    """Those of the labels, and those that remember the keys, are created if need be."""
    labels = [
        CATEGORY.ensure(cloud, key, value, project, _LABEL) for key, value in sorted(values.get("labels", {}).items())
    ]
    set_keys = [
        CATEGORY.ensure(cloud, set_keys_category(option, cluster), key, project)
        for option, name in _KEY_FIELDS.items()
        for key in values.get(name, ())
        if cluster
    ]
    return [*values.get("categories", ()), *labels, *set_keys]


def change_categories(cloud: Nutanix, machine: Resource, verb: str, ids: Sequence[str]) -> None:
    body, what = {"categories": [{"extId": one} for one in ids]}, f"{verb} categories of machine {machine['id']}"
    cloud.change("POST", member(VMS, machine["id"]), what, f"{verb}-categories", lambda vm: body)


def stored_labels(cloud: Nutanix, values: Values) -> dict[str, str]:
    """The labels as categories. One that exists keeps its punctuation, as policies may refer to it."""
    names = {category["name"] for category in CATEGORY.everything(cloud)}
    labels = dict(
        (key, value) if f"{key}:{value}" in names else (storable(key), storable(value))
        for key, value in values["labels"].items()
    )
    if both := _keys(values.get("categories", ())) & {*labels, *values["labels"]}:
        raise InvalidInput(f"`categories` sets {joined(sorted(map(quoted, both)))} too. Keep one of the two.")
    spellings = {name.casefold(): name for name in names}
    for label in map(":".join, labels.items()):
        if label not in names and (other := spellings.get(label.casefold())):
            raise InvalidInput(f"{quoted(label)} exists as category {quoted(other)}. Use that letter case.")
    return labels


_CARRIED = _Carried()
CATEGORIES = Field(
    "categories",
    _Categories(CategoryRef(), most=100),
    "Categories that exist, each as V(Environment:Dev) or as a mapping with C(key) and C(value). They change in "
    "place. A machine loses other values of these keys, and any key that is dropped from here. It keeps those that "
    "others have added.",
    facet=_CARRIED,
    described=False,
    unset=Unset.REFUSED,
)
LABELS = Field(
    "labels",
    _Labels(Text(longest=_LONGEST, forbidden="/"), Text(longest=_LONGEST, forbidden=":")),
    "Like the template's categories, but created if need be. Prism Central forbids most punctuation in a new category, "
    "such as C(/), C(+) and C(,), so that is stored as C(_).",
    facet=_CARRIED,
    described=False,
)
SET_KEYS = tuple(
    Field(name, _SetKeys(Text()), f"The keys that `{option}` has set.", facet=_CARRIED, described=False, option=False)
    for option, name in _KEY_FIELDS.items()
)
