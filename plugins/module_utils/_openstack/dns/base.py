# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What zones and record sets share."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..._engine.kind import Proposal
from ..._engine.plan import Action, Blocker
from ..._engine.schema.values import Resource, Values
from ..._engine.store import Filters
from ..._engine.traits import Recoverable
from ..api.cloud import OpenStack
from ..api.rest import Listing, RestKind
from .service import DESIGNATE

FOLDED_NAME = "folded_name"  # Designate keeps a name's letter case, but DNS ignores it


class DesignateKind(RestKind, Recoverable[OpenStack]):
    service = DESIGNATE
    can_be_renamed = False
    singular = ""
    busy_states, failed_states = ("PENDING",), ("ERROR",)
    deletable_while_busy = True
    deletion_clears_failure = True

    def reshape(self, row: Resource) -> Resource:
        return row | {FOLDED_NAME: row["name"].lower()}

    def query(self, listing: Listing, filters: Filters) -> dict[str, Any]:
        """Designate refuses a `project_id` filter. Its `name` filter ignores letter case, and `*` matches any text."""
        return {"limit": "max"} | ({"name": filters[FOLDED_NAME]} if FOLDED_NAME in filters else {})

    def named(self, cloud: OpenStack, listing: Listing, text: str, **filters: Any) -> list[Resource]:
        key = "id" if self.id_pattern.fullmatch(text) else FOLDED_NAME
        return cloud.where(listing, **{key: text}, **filters)

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return self.reshape(super().draft(cloud, values))

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        if proposal.action is Action.UPDATE and "name" in proposal.changing:
            yield Blocker(f"Designate cannot rename {proposal.resource['name']}. Delete that, or keep its name.")

    def fault(self, cloud: OpenStack, resource: Resource) -> str:
        change = {"CREATE": "creation", "DELETE": "deletion"}.get(resource.get("action", ""), "last change")
        return (
            f"the cloud's name servers did not confirm its {change}. "
            "Designate tells the reason only to the cloud's operator, in the log of designate-worker"
        )

    def recover(self, cloud: OpenStack, resource: Resource) -> None:
        """Any update raises the zone's serial, and so sends the zone to the name servers again."""
        self.send_update(cloud, resource, {"ttl": resource["ttl"]})
