# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Describes the machines of pools as those pools, for an export."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from urllib.parse import unquote

from ..._engine.errors import quoted
from ..._engine.marks import CLUSTER, TEMPLATE, mark_value
from ..._engine.schema.fields import Role
from ..._engine.schema.references import Ref, Target
from ..._engine.schema.values import Resource, Values, without
from ..._engine.traits import Group
from ..._pools.machines import POOL, digest
from ..api.cloud import OpenStack
from ..compute.server.addresses import held
from ..compute.server.ports import ordered_ports
from ..compute.server.server import Server
from ..load_balancer.member import by_machine
from ..network.floating.addresses import was_assigned
from .lb_pools import LB_POOLS, as_item

_ZONE = "availability_zone"
_UNREADABLE = [f"template.{field.name}" for field in Server.fields if field.role is Role.CREATE_ONLY]


def pools(cloud: OpenStack, entries: Mapping[Target, Values], leave_out: Callable[[str], None]) -> Iterator[Group]:
    kind = cloud.kinds["server"]
    members: dict[tuple[str, str], list[Resource]] = defaultdict(list)
    for server in kind.everything(cloud):
        if POOL in (marks := kind.marks(server)) and CLUSTER in marks:
            members[marks[CLUSTER], marks[POOL]].append(server)
    referrers = defaultdict(set)
    for target, values in entries.items():
        for named in (link.target for field, ref, link in cloud.kinds[target[0]].references(values)):
            referrers[named].add(target)
    balanced = _balanced(cloud, entries)
    for (cluster, pool), machines in members.items():
        title = f"that pool {quoted(unquote(pool))} of cluster {quoted(unquote(cluster))} is a pool"
        addresses = [one for machine in machines for one in _own_addresses(cloud, machine)]
        parts = [*(("server", one["id"]) for one in machines), *(("floating_ip", one["id"]) for one in addresses)]
        parts += (("lb_member", one["id"]) for one in balanced[cluster, pool])
        templates = [_template(cloud, machine, entries["server", machine["id"]]) for machine in machines]
        if any(mark_value(unquote(mark)) != mark for mark in (cluster, pool)):
            leave_out(f"{title}, as its marks do not hold its whole name. Its machines are listed as servers.")
        elif any(template != templates[0] for template in templates):
            leave_out(f"{title}, as its machines differ. They are listed as servers.")
        elif {one for part in parts for one in referrers[part]}.difference(parts) or not _can_be_shared(templates[0]):
            leave_out(f"{title}, as some of its machines have what no other can share. They are listed as servers.")
        else:
            zones = sorted({entries["server", one["id"]].get(_ZONE, "") for one in machines} - {""})
            values = {"name": unquote(pool), "cluster": unquote(cluster), "replicas": len(machines)}
            values |= {"template": templates[0]} | ({"availability_zones": zones} if zones else {})
            if (lb_pools := _shared_lb_pools(cloud, balanced[cluster, pool], machines)) is None:
                leave_out(f"the {LB_POOLS.name} of pool {quoted(unquote(pool))}, as its machines differ in them.")
            values |= {LB_POOLS.name: lb_pools} if lb_pools else {}
            is_plain = all(
                kind.marks(one).get(TEMPLATE) in (None, digest({CLUSTER: cluster, POOL: pool}, {})) for one in machines
            )
            ignored = [*(() if is_plain else _UNREADABLE), *([LB_POOLS.name] if lb_pools is None else ())]
            yield Group(values | ({"ignore_changes": ignored} if ignored else {}), parts)


def _balanced(cloud: OpenStack, entries: Mapping[Target, Values]) -> dict[tuple[str, str], list[Resource]]:
    """The members of load balancers' pools, by the marks of the cluster and the machine pool that they are for."""
    kind, grouped = cloud.kinds["lb_member"], defaultdict(list)
    for member in kind.everything(cloud) if any(name == kind.name for name, resource_id in entries) else ():
        if POOL in (marks := kind.marks(member)) and CLUSTER in marks:
            grouped[marks[CLUSTER], marks[POOL]].append(member)
    return grouped


def _shared_lb_pools(cloud: OpenStack, members: list[Resource], machines: list[Resource]) -> list[Values] | None:
    theirs = by_machine(cloud, members, machines)
    first, *others = ([as_item(cloud, member, one) for member in theirs.get(one["id"], ())] for one in machines)
    return first if all(other == first for other in others) else None


def _own_addresses(cloud: OpenStack, machine: Resource) -> list[Resource]:
    return [one for one in held(cloud, ordered_ports(cloud, machine)) if was_assigned(cloud, one)]


def _template(cloud: OpenStack, machine: Resource, options: Values) -> Values:
    """A machine's options, without what the cloud gives each machine for itself."""
    sources = {
        one["port_id"]: Ref("network").load(one["floating_network_id"]) for one in _own_addresses(cloud, machine)
    }
    nics = [
        without(nic, "fixed_ip", "port_id", "addresses")
        | ({"floating_ip": sources[nic["port_id"]]} if nic["port_id"] in sources else {})
        for nic in options.get("nics", ())
    ]
    template = without(options, "name", _ZONE) | {"nics": nics}
    return template | (
        {"security_groups": sorted(template["security_groups"])} if "security_groups" in template else {}
    )


def _can_be_shared(template: Values) -> bool:
    return "boot_volume" not in template and not any("port" in nic for nic in template["nics"])
