# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The record sets that Neutron writes for ports and floating IPs. It leaves no sign on them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack
from ..api.rest import rest_kind
from ..network.floating.addresses import floating_ips, floating_kind
from ..network.service import NEUTRON
from .base import FOLDED_NAME


def is_published_by_neutron(cloud: OpenStack, recordset: Resource) -> bool:
    if recordset["type"] not in ("A", "AAAA") or not recordset["records"] or not cloud.offers(NEUTRON.type):
        return False
    zone = recordset["zone_name"].lower()
    return set(recordset["records"]) <= set(_addresses(cloud, recordset[FOLDED_NAME].removesuffix(f".{zone}"), zone))


def _addresses(cloud: OpenStack, name: str, zone: str) -> Iterator[str]:
    for address in cloud.having(floating_kind(cloud).listing(cloud), _dns_name, [name]):
        if _means(address["dns_domain"], zone):
            yield address["floating_ip_address"]
    for port in cloud.having(rest_kind(cloud, "port").listing(cloud), _dns_name, [name]):
        networks = cloud.kinds["network"].lookup(cloud, port["network_id"], {})
        if any(_means(one.get("dns_domain") or "", zone) for one in (port, *networks)):
            yield from (one["ip_address"] for one in port["fixed_ips"])
            yield from (one["floating_ip_address"] for one in floating_ips(cloud, port_id=port["id"]))


def _dns_name(resource: Resource) -> list[str | None]:
    """It is no filter, as filtering by an attribute that Neutron lacks is an error."""
    return [resource.get("dns_name")]


def _means(dns_domain: str, zone: str) -> bool:
    """A domain may hold keywords such as <project_name>, which Neutron fills in."""
    return fnmatchcase(zone, re.sub(r"<\w+>", "*", dns_domain.lower()))
