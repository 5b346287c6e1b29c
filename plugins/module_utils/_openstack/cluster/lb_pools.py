# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The option `lb_pools`, and how its items relate to the members in the cloud."""

from __future__ import annotations

from dataclasses import replace

from ..._engine.schema.containers import ListOf, Struct
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Boolean, Integer, Resource, Values
from ..api.cloud import OpenStack
from ..load_balancer.child import IN_LOAD_BALANCER
from ..load_balancer.member import Member, before_draining, fixed_addresses
from ..load_balancer.pool_members import MEMBER_SETTINGS, PROTOCOL_PORT
from ..load_balancer.turns import ROOT

_MEMBERS_OWN = {field.name: field for field in MEMBER_SETTINGS}
_SETTINGS = (
    replace(_MEMBERS_OWN["weight"], type=Integer(1, 256), doc="Each machine's share of new connections."),
    _MEMBERS_OWN["backup"],
    _MEMBERS_OWN["monitor_port"],
)
USUAL_SETTINGS = {field.name: field.cloud_default for field in MEMBER_SETTINGS if field.role is Role.UPDATABLE}

_ITEM = Struct(
    (
        Field("load_balancer", Ref("loadbalancer"), "The load balancer, if several have such a pool.", Role.KEY),
        Field("pool", Ref("lb_pool", within=IN_LOAD_BALANCER), "The load balancer's pool.", required=True),
        replace(PROTOCOL_PORT, required=True),
        Field(
            "network",
            Ref("network"),
            "The network whose address to use. Without it, a machine's first address, IPv4 if it has both.",
            unset=Unset.REFUSED,
        ),
        Field("subnet_id", Ref("subnet"), "The subnet whose address to use.", aliases=("subnet",), unset=Unset.REFUSED),
        *_SETTINGS,
    )
)
LB_POOLS = Field(
    "lb_pools",
    ListOf(_ITEM),
    "The exact pools of load balancers that the machines are members of. Without it, memberships stay, and new "
    "machines join the pools that the others are in.",
    Role.SETTING,
)
DRAIN_TIME = Field(
    "drain_time",
    Integer(0, 3600),
    "Seconds between draining a machine's member and deleting it, in which open connections can end.",
    Role.SETTING,
    default=Member.usual_drain_time,
)
WAIT_FOR_HEALTH = Field(
    "wait_for_health",
    Boolean(),
    "Whether a roll waits until the load balancer calls a new machine healthy. V(false) is for a provider that "
    "reports no health.",
    Role.SETTING,
    default=True,
)


def as_item(cloud: OpenStack, member: Resource, machine: Resource) -> Values:
    """The item of `lb_pools` that gives the machine this member, with links. Being drained is no part of it."""
    member = member | before_draining(cloud, member)
    item = {
        "load_balancer": Ref("loadbalancer").load(member[ROOT]),
        "pool": Ref("lb_pool").load(member["pool_id"]),
        "protocol_port": member["protocol_port"],
    }
    if fixed_addresses(cloud, machine, {})[0]["ip_address"] != member["address"]:
        item["subnet_id"] = Ref("subnet").load(member["subnet_id"])
    return item | {f.name: member[f.name] for f in _SETTINGS if member.get(f.name) and member[f.name] != f.implied}
