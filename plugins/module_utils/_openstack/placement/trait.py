# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Placement's traits."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..._engine.errors import InvalidInput, NotFound
from ..._engine.kind import Kind, Proposal, Tenancy
from ..._engine.marks import Marks
from ..._engine.plan import Blocker
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.values import Resource, Text, Values
from ..._engine.traits import WithCandidates
from ..api.cloud import OpenStack, path
from .service import PLACEMENT

_VERSION = "1.6"  # the first with traits
_CUSTOM = "CUSTOM_"


class _Name(Text):
    def parse(self, given: Any) -> str:
        if not re.fullmatch("[A-Z0-9_]+", text := super().parse(given)):
            raise InvalidInput("may have only capital letters, digits and _, as in CUSTOM_GOLD.")
        return text


def _traits(cloud: OpenStack, **query: str) -> list[Resource]:
    names = cloud.request(PLACEMENT, "GET", "/traits", params=query, microversion=_VERSION)["traits"]
    return [{"id": name, "name": name} for name in names]


class Trait(Kind[OpenStack], WithCandidates[OpenStack]):
    name = "trait"
    summary = "Manage a custom trait in Placement"
    details = ("Deleting one that a resource provider has fails.",)
    tenancy = Tenancy.CLOUD
    optional_service = PLACEMENT.type
    fields = (Field("id", _Name(), "The name. That of a new one starts with V(CUSTOM_).", Role.KEY, required=True),)

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        return _traits(cloud, name=f"in:{identity['id']}")

    def candidates(self, cloud: OpenStack) -> list[Resource]:
        return _traits(cloud, name=f"startswith:{_CUSTOM}")

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        return next(iter(self.find(cloud, resource)), None)

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        name = proposal.resource.get("id") or proposal.values["id"]
        if proposal.builds and not name.startswith(_CUSTOM):
            yield Blocker(f"Placement has no such standard trait, and the name of any other starts with {_CUSTOM}.")
        elif proposal.deletes and not name.startswith(_CUSTOM):
            yield Blocker("Placement does not delete a standard trait.")
        elif proposal.deletes and _traits(cloud, name=f"in:{name}", associated="true"):
            yield Blocker("a resource provider has it. Take it off every provider first.")

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return {"id": values["id"], "name": values["id"]}

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        cloud.request(PLACEMENT, "PUT", path("traits", values["id"]), microversion=_VERSION)
        return self.draft(cloud, values)

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        with suppress(NotFound):
            cloud.request(PLACEMENT, "DELETE", path("traits", resource["id"]), microversion=_VERSION)

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return {"id": resource["name"], "name": resource["name"]}
