# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Nova server groups."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from ..._engine.errors import InvalidInput
from ..._engine.kind import Proposal
from ..._engine.plan import Action, Blocker, SideEffect
from ..._engine.schema.containers import MapOf
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.values import Integer, Resource, Text, Values, without
from ..api.cloud import OpenStack
from ..api.info import KindQuery
from ..api.paging import UntilEmpty
from ..api.quotas import Counted
from ..api.rest import NAME
from ..features import Feature
from .base import NovaKind
from .service import NOVA


class ServerGroup(NovaKind):
    name = "server_group"
    summary = "Manage a server group"
    service = replace(
        NOVA, paging=UntilEmpty(parameter="offset"), project_query=lambda project_id: {"all_projects": True}
    )
    collection, singular, plural = "/os-server-groups", "server_group", "server_groups"
    usage = Counted(NOVA, "server_groups")
    sdk_class = "compute.v2.server_group.ServerGroup"
    filterable = False
    can_be_renamed = False
    fields = (
        NAME,
        Field(
            "policy",
            Text(("affinity", "anti-affinity", "soft-affinity", "soft-anti-affinity")),
            "Whether members run together or apart. A soft policy is only a preference.",
            Role.FIXED,
            required_to_create=True,
        ),
        Field(
            "rules",
            MapOf(Integer(least=1), Text(("max_server_per_host",))),
            "For V(anti-affinity), C(max_server_per_host).",
            Role.FIXED,
        ),
    )

    def prepare(self, values: Values) -> Values:
        if values.get("rules") and values.get("policy", "anti-affinity") != "anti-affinity":
            raise InvalidInput("rules are only for the anti-affinity policy.")
        return values

    def reshape(self, row: Resource) -> Resource:
        return row if "policy" in row else row | {"policy": row["policies"][0], "rules": {}}

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        kept = self.export(cloud, replacement.resource)
        return (without(kept, "rules") if "policy" in replacement.changing else kept) | replacement.values

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterable[Blocker]:
        has_rules = proposal.action is Action.CREATE and proposal.values.get("rules")
        return Feature.GROUP_RULES.blockers(cloud) if has_rules else ()

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect]:
        for member in proposal.resource.get("members", ()) if proposal.deletes else ():
            yield SideEffect(f"Server {member} is then in no group, and Nova cannot add it to another.")

    def create_body(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        if cloud.speaks(NOVA, Feature.GROUP_RULES.since):
            return {name: value for name, value in self.body(values).items() if value}
        return {"name": values["name"], "policies": [values["policy"]]}


class ServerGroupInfo(KindQuery):
    name = "server_group_info"
    summary = "List server groups"
    kind, returned_as = "server_group", "server_groups"
