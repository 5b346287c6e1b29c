# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Servers as the machines of pools."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, cast

from ..._engine.cloud import Cloud
from ..._engine.errors import InvalidInput, concerning, joined, quoted
from ..._engine.planning.composite import Planning
from ..._engine.planning.item import Item
from ..._engine.schema.containers import ListOf, MapOf, Struct
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.values import Resource, Text, Value, Values, Visitor
from ..._pools.platform import Platform
from ..._pools.traffic import Traffic
from ..api.cloud import OpenStack
from ..compute.availability_zone import AvailabilityZoneInfo
from ..compute.server import addresses
from ..compute.server.labels import ServerMetadataMap
from ..compute.server.server import Server
from ..network.floating.addresses import is_address
from .lb_pools import DRAIN_TIME, LB_POOLS, WAIT_FOR_HEALTH
from .memberships import Memberships
from .record import ClusterRecord
from .unmarked import recorded_deletions

_ZONE, _ZONES = "availability_zone", "availability_zones"
_ONE_SERVERS_OWN = ("boot_volume", "volumes", "floating_ips")


class _Template(Value):
    """A server's options, which the documentation does not repeat."""

    shape = "dict"
    _options = Struct(tuple(field for field in Server.fields if field.name != "name"))

    def parse(self, given: Any) -> Values:
        return self._options.parse(given)

    def rewrite(self, value: Any, visit: Visitor, siblings: Mapping[str, Any]) -> Values:
        return self._options.rewrite(value, visit, {})

    def tidy(self, value: Any) -> Values:
        return self._options.tidy(value)


POOL_FIELDS = (
    Field(
        "template",
        _Template(),
        "The options of M(plumbline.cloud.server), without C(name). Required to build a machine. Its root volume and "
        "a floating IP that was allocated for it go with a machine, unless C(terminate_volume) or C(delete_ips) says "
        "otherwise.",
        Role.SETTING,
        secret=True,
    ),
    Field(_ZONES, ListOf(Text()), "The zones to spread the machines over.", Role.SETTING),
    Field(
        "labels",
        MapOf(),
        "Added to the template's metadata. Nova allows no C(/) in a key, so that is stored as C(:).",
        Role.SETTING,
    ),
    LB_POOLS,
    DRAIN_TIME,
    WAIT_FOR_HEALTH,
)


class _Servers(Platform):
    def template(self, pool: Values) -> Values:
        template = dict(pool["template"])
        _refuse_what_one_server_holds(template)
        if _ZONE in template and pool.get(_ZONES):
            raise InvalidInput(f"leave out {_ZONE}, as the pool has {_ZONES}.")
        if "labels" in pool:
            with concerning("labels"):
                labels = ServerMetadataMap().parse({key.replace("/", ":"): v for key, v in pool["labels"].items()})
            template["metadata"] = template.get("metadata", {}) | labels
        if template.get("boot_from_volume"):
            template.setdefault("terminate_volume", True)
        return template

    def disposal(self, template: Values) -> Values:
        return template | addresses.RELEASES_OWN.set("delete_ips" not in template)

    def has_run(self, failed_machine: Resource) -> bool:
        return bool(failed_machine.get("OS-SRV-USG:launched_at"))

    def traffic(self, cloud: Cloud, pool: Item, planning: Planning, machines: Sequence[Resource]) -> Traffic:
        return Memberships(cast(OpenStack, cloud), pool, planning, machines)

    def unmarked_deletions(self, cloud: Cloud, cluster: str, teardown: Sequence[Item]) -> list[Item]:
        return recorded_deletions(cloud, cluster, teardown)

    def places(self, cloud: Cloud, pool: Values, machines: Sequence[Resource]) -> list[Values]:
        used = {self.machine.read(cloud, machine, [_ZONE]).get(_ZONE, "") for machine in machines} - {""}
        if not pool.get(_ZONES):
            is_spread = len(used) > 1 and _ZONE not in pool.get("template", ())
            return [{_ZONE: zone} for zone in sorted(used)] if is_spread else []
        if new := [zone for zone in pool[_ZONES] if zone not in used]:
            known = [zone["name"] for zone in AvailabilityZoneInfo().answer(cast(OpenStack, cloud), {})]
            if unknown := [quoted(zone) for zone in new if zone not in known]:
                raise InvalidInput(f"{_ZONES}: there is no zone {joined(unknown)}. Known: {joined(sorted(known))}.")
        return [{_ZONE: zone} for zone in pool[_ZONES]]


def _refuse_what_one_server_holds(template: Values) -> None:
    own = [name for name in _ONE_SERVERS_OWN if template.get(name)]
    for nic in template.get("nics", ()):
        own += [f"a {name} in nics" for name in ("port", "fixed_ip") if name in nic]
        own += ["an address as floating_ip in nics"] if is_address(nic.get("floating_ip", "")) else []
    if own:
        raise InvalidInput(f"only one machine could have {joined(own)}.")


SERVERS = _Servers(
    Server(),
    ClusterRecord.name,
    _ZONES,
    "metadata",
    disruptive=("flavor", "nics", "volume_size"),
    balanced_by=(LB_POOLS.name,),
)
