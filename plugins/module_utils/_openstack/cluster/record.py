# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A cluster pool's records, kept as ports on a network without subnets.

Neutron's database holds each MAC address once a network, so a port whose address follows from its name can be created
only once. Tags, names and even If-Match all let two writers succeed.
"""

from __future__ import annotations

import hashlib
from collections.abc import Hashable
from contextlib import suppress

from ..._engine.errors import Conflict, NotFound
from ..._engine.kind import Kind
from ..._engine.marks import Marks
from ..._engine.schema.values import Resource, Values
from ..._pools.ledger import RECORD_FIELDS
from ..api.cloud import OpenStack, path
from ..api.rest import rest_kind
from ..network.network import LEDGER
from ..network.port_holders import RECORD_OWNER
from ..network.service import NEUTRON

_PREFIX = "plumbline.pool."
_EMPTY = "empty"  # the name of the record that stands for a ledger without any, so that it can be removed


class ClusterRecord(Kind[OpenStack]):
    name = "cluster_record"
    fields = RECORD_FIELDS

    def everything(self, cloud: OpenStack) -> list[Resource]:
        records = []
        for network in _ledgers(cloud):
            place = {"ledger": network["name"].removeprefix(_PREFIX), "network_id": network["id"]}
            ports = _ports(cloud, network["id"]) or [{"id": network["id"], "name": _EMPTY, "description": ""}]
            records += [_record(port, place) for port in ports]
        return records

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        return [record for record in self.everything(cloud) if identity.items() <= record.items()]

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        kind = rest_kind(cloud, "network" if resource["name"] == _EMPTY else "port")
        return resource if kind.refresh(cloud, resource) else None

    def lock(self, values: Values, resource: Resource) -> Hashable:
        return self.name, resource["ledger"]

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        name = _PREFIX + values["ledger"]
        # Should two first runs have raced, everyone still agrees on one network.
        network_id = min((one["id"] for one in _ledgers(cloud) if one["name"] == name), default=None)
        if not network_id:
            body = {"network": {"name": name, "description": LEDGER}}
            network_id = cloud.post(NEUTRON, "/networks", body)["network"]["id"]
        port = {
            "network_id": network_id,
            "name": values["name"],
            "description": values["note"],
            "mac_address": (b"\x02" + hashlib.sha256(values["name"].encode()).digest()[:5]).hex(":"),
            "device_owner": RECORD_OWNER,
            "fixed_ips": [],
        }
        made = cloud.post(NEUTRON, "/ports", {"port": port})["port"]
        return _record(made, {"ledger": values["ledger"], "network_id": network_id})

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        if resource["name"] != _EMPTY:
            cloud.remove(NEUTRON, path("ports", resource["id"]))
        if not _ports(cloud, resource["network_id"]):
            with suppress(Conflict, NotFound):  # someone has just added a record
                cloud.remove(NEUTRON, path("networks", resource["network_id"]))


def _ledgers(cloud: OpenStack) -> list[Resource]:
    return cloud.as_found().where(rest_kind(cloud, "network").listing(cloud), description=LEDGER)


def _ports(cloud: OpenStack, network_id: str) -> list[Resource]:
    return cloud.where(rest_kind(cloud, "port").listing(cloud), network_id=network_id, device_owner=RECORD_OWNER)


def _record(port: Resource, place: Values) -> Resource:
    return place | {"id": port["id"], "name": port["name"], "note": port["description"]}
