# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A router's gateway to an external network."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..._engine.errors import quoted
from ..._engine.plan import Blocker
from ..._engine.schema.containers import Struct
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field
from ..._engine.schema.references import Link, Ref
from ..._engine.schema.values import Address, Boolean, Resource, Values
from ..api.cloud import OpenStack, path
from ..api.rest import to_api
from .port_values import FixedAddresses
from .service import NEUTRON
from .sharing import EXTERNAL, policies_on

_ADDRESS = Struct(
    (
        Field("subnet_id", Ref("subnet"), "A subnet of the external network.", aliases=("subnet",), required=True),
        Field("ip_address", Address(), "The address there.", aliases=("ip",)),
    )
)
FIELDS = (
    Field("network", Ref("network"), "The external network of its gateway.", wire="network_id", clearable=True),
    Field(
        "enable_snat",
        Boolean(),
        "Whether the gateway translates source addresses.",
        cloud_default=True,
        cloud_chooses=True,
    ),
    Field(
        "external_fixed_ips",
        FixedAddresses(_ADDRESS),
        "The gateway's exact addresses, apart from those that IPv6 autoconfiguration adds.",
        unwatched="The cloud chooses them.",
        described=False,
    ),
)


def gateway_of(router: Resource) -> Resource:
    return router.get("external_gateway_info") or {}


def observe(router: Resource) -> dict[str, Any]:
    return {field.name: gateway_of(router).get(field.api_name) for field in FIELDS}


def blockers(cloud: OpenStack, network: Link) -> Iterator[Blocker]:
    """The same plan may make the network external first, by its option or by an RBAC policy."""
    if network.assumed or network.resource.get("router:external", not network.pending):
        return
    if all(policy["action"] != EXTERNAL for policy in policies_on(cloud, network.id)):
        yield Blocker(
            f"network {quoted(network.resource['name'])} is not an external network, so it cannot be the gateway. "
            "To join one of its subnets, use `interfaces`.",
            frozenset({network.target}),
            or_updating=("external",),
        )


def body(values: Values) -> dict[str, Any]:
    given = (field for field in FIELDS if field.name in values)
    return {field.api_name: to_api(field.type, values[field.name]) for field in given} if values.get("network") else {}


def update(cloud: OpenStack, router: Resource, delta: Delta) -> None:
    if not any(field.name in delta.changed for field in FIELDS):
        return
    current = gateway_of(router)
    # Neutron turns SNAT back on unless told otherwise, but only admins may mention it at all.
    kept = {"network": current.get("network_id")} | ({} if current.get("enable_snat", True) else {"enable_snat": False})
    values = kept | (delta.wanted if "network" in delta.changed else delta.changed)
    cloud.put(NEUTRON, path("routers", router["id"]), {"router": {"external_gateway_info": body(values)}})
