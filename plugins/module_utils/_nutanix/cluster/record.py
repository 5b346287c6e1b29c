# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A record that only one of several racing runs can create, kept as a category that nothing carries.

The category's value and description are a stored format: what is written here must stay readable.
"""

from __future__ import annotations

import hashlib
import json

from ..._engine.errors import InvalidInput
from ..._engine.marks import PREFIX, Marks
from ..._engine.schema.values import Resource, Values
from ..._engine.store import Filters
from ..._pools.ledger import RECORD_FIELDS
from ..base import PrismKind
from ..cloud import Nutanix, equal
from ..prism.category import CATEGORIES, CATEGORY

KEY = f"{PREFIX}record"

_PARTS = ("ledger", "name", "note")
_LONGEST_DESCRIPTION = 512


def _value(values: Values) -> str:
    """A digest fits any names into 64 characters, and keeps apart those that differ only in letter case."""
    return hashlib.sha256(json.dumps([values["ledger"], values["name"]]).encode()).hexdigest()[:32]


def _description(values: Values) -> str:
    return json.dumps([values.get(part, "") for part in _PARTS], ensure_ascii=False)


def _parts(category: Resource) -> Values:
    """Nothing, if someone has edited the description."""
    try:
        return dict(zip(_PARTS, json.loads(category.get("description", "")), strict=True))
    except (ValueError, TypeError):
        return {}


class ClusterRecord(PrismKind):
    name = "cluster_record"
    path = CATEGORIES
    fields = RECORD_FIELDS

    def complete(self, cloud: Nutanix, values: Values, resource: Resource | None) -> Values:
        if len(_description(values)) > _LONGEST_DESCRIPTION:
            raise InvalidInput(f"its names and note must fit into {_LONGEST_DESCRIPTION} characters.")
        return values

    def condition(self, filters: Filters) -> str:
        return equal(key=KEY, **filters)

    def reshape(self, cloud: Nutanix, answer: Resource) -> Resource:
        return {"id": answer["extId"], "value": answer["value"]} | dict.fromkeys(_PARTS, "") | _parts(answer)

    def find(self, cloud: Nutanix, identity: Values) -> list[Resource]:
        return cloud.where(self.source(cloud, identity), value=_value(identity))

    def draft(self, cloud: Nutanix, values: Values) -> Resource:
        return {"value": _value(values), "note": ""} | super().draft(cloud, values)

    def create(self, cloud: Nutanix, values: Values, marks: Marks) -> Resource:
        return self.reshape(cloud, CATEGORY.add(cloud, KEY, _value(values), _description(values)))
