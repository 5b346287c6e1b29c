# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Neutron's agents. Each registers itself, so a task can only change or delete one."""

from __future__ import annotations

from collections.abc import Iterator

from ..._engine.errors import InvalidInput, unless_refused
from ..._engine.kind import Proposal, Tenancy
from ..._engine.plan import SideEffect
from ..._engine.schema.declaration import STATE
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.values import Boolean, Resource, Text, Values
from ..api.cloud import OpenStack
from ..api.info import FILTERS, KindQuery
from ..api.paging import list_all
from ..api.rest import DESCRIPTION
from .base import ExtensionKind
from .service import NEUTRON

_KEYS = (
    Field("id", Text(), "The agent's id.", Role.KEY),
    Field("host", Text(), "The host that it runs on.", Role.KEY),
    Field("binary", Text(), "Its program, such as V(neutron-l3-agent).", Role.KEY),
    Field("agent_type", Text(), "Its type, such as V(L3 agent) or V(DHCP agent).", Role.KEY),
)
_HOSTED = {"L3 agent": ("l3-routers", "router"), "DHCP agent": ("dhcp-networks", "network")}


class NetworkAgent(ExtensionKind):
    name = "network_agent"
    summary = "Disable, enable or delete an agent of Neutron"
    details = (
        "It is for admins. The options must single out one agent. To act on all of a host's, loop over what "
        "M(plumbline.cloud.network_agent_info) finds.",
    )
    returned_as = "agent"
    collection, singular, plural = "/agents", "agent", "agents"
    extension = "agent"
    sdk_class = "network.v2.agent.Agent"
    tenancy = Tenancy.CLOUD
    mark_store = None
    is_action = True  # no topology could build it, and none must destroy it
    fields = (
        *_KEYS,
        Field(
            "is_admin_state_up",
            Boolean(),
            "Whether it is enabled. A disabled L3 or DHCP agent stops serving its routers or networks, unless Neutron "
            "has C(enable_services_on_agents_with_admin_state_down).",
            aliases=("admin_state_up",),
            wire="admin_state_up",
        ),
        DESCRIPTION,
        STATE,
    )

    def prepare(self, values: Values) -> Values:
        if not values.keys() & {"id", "host"}:
            raise InvalidInput("give id or host.")
        return values

    def label(self, values: Values) -> str:
        names = [values.get("binary") or values.get("agent_type"), values.get("host")]
        return " on ".join(filter(None, names)) or str(values["id"])

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        return super().find(cloud, identity) or self.none_if_admin(cloud)

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        if not resource:
            raise InvalidInput("no such agent has registered. An agent does that by itself when it starts.")
        return values

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect]:
        agent = proposal.resource
        if proposal.deletes and agent.get("alive"):
            yield SideEffect("It has reported lately. If it still runs, it registers again.")
        if proposal.deletes and agent["agent_type"] in _HOSTED:
            below, kind = _HOSTED[agent["agent_type"]]
            with unless_refused():  # a cloud may lack the schedulers
                hosted = list_all(cloud, NEUTRON, self.url(agent, below), f"{kind}s")
                yield from (SideEffect(f"{kind.capitalize()} {one['id']} loses this agent.") for one in hosted)


class NetworkAgentInfo(KindQuery):
    name = "network_agent_info"
    summary = "List the agents of Neutron"
    details = ("It is for admins.",)
    kind, returned_as = "network_agent", "agents"
    fields = (*_KEYS, FILTERS)

    def resources(self, cloud: OpenStack, values: Values) -> list[Resource]:
        return super().resources(cloud, values) or NetworkAgent().none_if_admin(cloud)
