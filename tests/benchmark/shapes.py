"""Topologies of any size in which many entries share one thing, each with the rows that a cloud would hold for it."""

import hashlib
import json
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from ipaddress import IPv4Address
from typing import Any, NamedTuple

from .stand_in import PROJECT_ID, Holdings, Row

TOPOLOGY = "scale"
_BORN, _LATER = "2026-01-01T00:00:00Z", "2026-01-02T00:00:00Z"
_FIRST_ADDRESS = IPv4Address("10.0.0.0")
_MACHINE = {"image": "cirros", "flavor": "tiny", "network": "net", "auto_ip": False}


class Part(NamedTuple):
    entry: dict[str, Row] | None  # None for what no entry lists
    rows: list[tuple[str, Row]]  # each with the path of its collection
    is_shared: bool = False  # the others hang on it, so it exists before they do


Shape = Callable[[int], Iterator[Part]]


def entries(parts: Iterable[Part]) -> list[dict[str, Row]]:
    return [part.entry for part in parts if part.entry]


def holdings(parts: Iterable[Part]) -> Holdings:
    held = defaultdict(list)
    for path, row in (*_GIVEN, *(pair for part in parts for pair in part.rows)):
        held[path].append(row)
    return held


def _id(*names: object) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, repr(names)))


def _marks(**key: str) -> dict[str, str]:
    """Those of a resource that the topology made for the entry with this key."""
    digest = hashlib.sha256(json.dumps([key, None], sort_keys=True).encode()).hexdigest()[:16]
    return {"plumbline.owner": TOPOLOGY, "plumbline.key": digest, "plumbline.born": "known"}


def _row(path: str, name: str, marks: dict[str, str] | None = None, /, **attributes: Any) -> tuple[str, Row]:
    row = {"id": _id(path, name), "name": name, "description": "", "project_id": PROJECT_ID, "tenant_id": PROJECT_ID}
    tags = [f"{mark}={value}" for mark, value in (marks or {}).items()]
    return path, row | {"tags": tags, "created_at": _BORN, "updated_at": _BORN, "revision_number": 1} | attributes


def _network(name: str, subnets: Iterable[str] = (), **changed: Any) -> Part:
    usual = {"status": "ACTIVE", "admin_state_up": True, "shared": False, "router:external": False, "mtu": 1450}
    usual |= {"port_security_enabled": True, "availability_zones": [], "availability_zone_hints": []}
    marks = _marks(name=name) | {"plumbline.born_mtu": "1450"}
    row = _row("networks", name, marks, subnets=[_id("subnets", one) for one in subnets], **usual | changed)
    return Part({"network": {"name": name}}, [row], is_shared=name == "net")


def _subnet(name: str, start: IPv4Address, bits: int) -> Part:
    cidr, key = f"{start}/{32 - bits}", {"name": name, "network": "net"}
    usual = {"ip_version": 4, "enable_dhcp": True, "dns_nameservers": [], "host_routes": [], "subnetpool_id": None}
    usual |= {"ipv6_ra_mode": None, "ipv6_address_mode": None, "network_id": _id("networks", "net")}
    pools = [{"start": str(start + 2), "end": str(start + 2**bits - 2)}]
    row = _row("subnets", name, _marks(**key), cidr=cidr, gateway_ip=str(start + 1), allocation_pools=pools, **usual)
    return Part({"subnet": key | {"cidr": cidr}}, [row], is_shared=name == "net")


def _one_network() -> list[Part]:
    return [_network("net", ["net"]), _subnet("net", _FIRST_ADDRESS, 16)]


def _port(key: str, subnet: str, address: IPv4Address, marks: dict[str, str], **changed: Any) -> tuple[str, Row]:
    usual = {"network_id": _id("networks", "net"), "mac_address": "fa:16:" + address.packed.hex(":"), "status": "DOWN"}
    usual |= {"device_id": "", "device_owner": "", "binding:vnic_type": "normal"}
    lists = {"security_groups": [_id("security-groups", "default")], "allowed_address_pairs": [], "extra_dhcp_opts": []}
    fixed_ips = [{"subnet_id": _id("subnets", subnet), "ip_address": str(address)}]
    switches = {"admin_state_up": True, "port_security_enabled": True}
    return _row("ports", key, marks, fixed_ips=fixed_ips, **usual | lists | switches | changed)


def server_attributes(volumes: Iterable[str]) -> Row:
    return {
        "status": "ACTIVE",
        "created": _BORN,
        "user_id": "user",
        "metadata": {},
        "image": {"id": _id("images", "cirros")},
        "flavor": {"original_name": "tiny", "vcpus": 1, "ram": 512, "disk": 1, "ephemeral": 0, "swap": 0},
        "security_groups": [{"name": "default"}],
        "key_name": None,
        "config_drive": "",
        "locked": False,
        "accessIPv4": "",
        "accessIPv6": "",
        "OS-EXT-AZ:availability_zone": "nova",
        "OS-EXT-STS:vm_state": "active",
        "OS-EXT-STS:task_state": None,
        "OS-EXT-STS:power_state": 1,
        "os-extended-volumes:volumes_attached": [{"id": one, "delete_on_termination": False} for one in volumes],
    }


def _server(name: str, number: int, marks: dict[str, str], volumes: Iterable[str] = ()) -> list[tuple[str, Row]]:
    address = _FIRST_ADDRESS + 10 + number
    port = _port(name, "net", address, {}, name="", device_id=_id("servers", name), device_owner="compute:nova")
    shown = {"addr": str(address), "version": 4, "OS-EXT-IPS:type": "fixed"}
    addresses = {"net": [shown | {"OS-EXT-IPS-MAC:mac_addr": port[1]["mac_address"]}]}
    return [_row("servers", name, marks, addresses=addresses, **server_attributes(volumes)), port]


_GIVEN = (
    _row("security-groups", "default", security_group_rules=[], stateful=True),
    _row("flavors", "tiny", vcpus=1, ram=512, disk=1, swap=0, extra_specs={}),
    _row("images", "cirros", owner="provider", status="active", visibility="public", min_disk=0, min_ram=0, size=1),
)


def networks(count: int) -> Iterator[Part]:
    """plain networks"""
    return (_network(f"net{number}") for number in range(count))


def rules(count: int) -> Iterator[Part]:
    """rules of one group"""
    group = _row("security-groups", "web", _marks(name="web"), stateful=True)
    usual = {"security_group_id": group[1]["id"], "ethertype": "IPv4", "remote_group_id": None}
    held = [
        _row("security-group-rules", family, direction="egress", **usual | {"ethertype": family})[1]
        for family in ("IPv4", "IPv6")
    ]
    yield Part({"security_group": {"name": "web"}}, [(group[0], group[1] | {"security_group_rules": held})])
    for port in range(1, count):
        rule = {"protocol": "tcp", "port_range_min": port, "port_range_max": port, "remote_ip_prefix": "10.0.0.0/8"}
        row = _row("security-group-rules", str(port), direction="ingress", **usual | rule)
        held.append(row[1])
        yield Part({"security_group_rule": {"security_group": "web"} | rule}, [row])


def servers(count: int) -> Iterator[Part]:
    """servers with a volume each"""
    yield from _one_network()
    for number in range(count // 2 - 1):
        name, volume_id = f"s{number}", _id("volumes", f"s{number}")
        attachment = {"id": volume_id, "volume_id": volume_id, "server_id": _id("servers", name), "device": "/dev/vdb"}
        usual = {"status": "in-use", "bootable": "false", "multiattach": False, "volume_type": "__DEFAULT__"}
        usual |= {"availability_zone": "nova", "snapshot_id": None, "source_volid": None}
        seal = {"plumbline.seal": hashlib.sha256(json.dumps([volume_id]).encode()).hexdigest()[:12]}
        volume = _row("volumes", name, size=1, metadata=_marks(name=name) | seal, attachments=[attachment], **usual)
        yield Part({"volume": {"name": name, "size": 1}}, [volume])
        rows = _server(name, number, _marks(name=name), [volume_id])
        yield Part({"server": {"name": name, "volumes": [name], **_MACHINE}}, rows)


def members(count: int) -> Iterator[Part]:
    """members of one pool"""
    yield from _one_network()
    state = {"provisioning_status": "ACTIVE", "operating_status": "ONLINE", "admin_state_up": True}
    pool_id, names = _id("pools", "pool"), [f"m{number}" for number in range(count - 4)]
    place = {
        "vip_subnet_id": _id("subnets", "net"),
        "vip_network_id": _id("networks", "net"),
        "vip_port_id": _id("vip"),
    }
    attributes = {"vip_address": "10.0.0.5", "provider": "amphora", "listeners": [], "pools": [{"id": pool_id}]}
    balancer = _row("loadbalancers", "lb", _marks(name="lb"), **state | place | attributes)
    yield Part({"loadbalancer": {"name": "lb", "vip_subnet": "net"}}, [balancer], is_shared=True)
    key, options = {"name": "pool", "load_balancer": "lb"}, {"protocol": "HTTP", "lb_algorithm": "ROUND_ROBIN"}
    links = {"loadbalancers": [{"id": balancer[1]["id"]}], "listeners": [], "healthmonitor_id": None}
    links |= {"members": [{"id": _id(f"pools/{pool_id}/members", name)} for name in names]}
    pool = _row("pools", "pool", _marks(**key), session_persistence=None, **state | options | links)
    yield Part({"lb_pool": key | options}, [pool], is_shared=True)
    usual = {"weight": 1, "backup": False, "subnet_id": None, "monitor_address": None, "monitor_port": None}
    for number, name in enumerate(names):
        key, endpoint = (
            {"name": name, "pool": "pool"},
            {"address": str(_FIRST_ADDRESS + 10 + number), "protocol_port": 80},
        )
        row = _row(f"pools/{pool_id}/members", name, _marks(**key), **state | usual | endpoint)
        yield Part({"lb_member": key | endpoint}, [row])


def pools(count: int) -> Iterator[Part]:
    """machine pools of one machine each"""
    yield from _one_network()
    for number in range(count - 2):
        marks = {"plumbline.owner": TOPOLOGY, "plumbline.cluster": TOPOLOGY, "plumbline.pool": f"p{number}"}
        rows = _server(f"{TOPOLOGY}-p{number}-0", number, marks | {"plumbline.born": "known"})
        yield Part({"machine_pool": {"name": f"p{number}", "replicas": 1, "template": _MACHINE}}, rows)


def subnets(count: int) -> Iterator[Part]:
    """subnets and ports of one network"""
    names = [f"sub{number}" for number in range(count // 2)]
    yield _network("net", names)
    for number, name in enumerate(names):
        start, key = _FIRST_ADDRESS + number * 256, {"name": name, "network": "net"}
        yield _subnet(name, start, 8)
        if number:
            row = _port(name, name, start + 10, _marks(**key))
            yield Part({"port": key | {"fixed_ips": [{"ip_address": str(start + 10)}]}}, [row])


def unplaced(count: int) -> Iterator[Part]:
    """servers that name no network, and for each an unlisted network that came later"""
    yield from _one_network()
    for number in range(count - 2):
        name = f"s{number}"
        yield Part(
            {"server": {"name": name, "image": "cirros", "flavor": "tiny"}}, _server(name, number, _marks(name=name))
        )
        yield Part(None, _network(f"net{number}", created_at=_LATER, tags=[]).rows)


def drifted(count: int) -> Iterator[Part]:
    """networks changed by hand, and a stray port for each"""
    yield from _one_network()
    for number in range(count - 2):
        yield _network(f"net{number}", description="by hand")
        yield Part(None, [_port(f"stray{number}", "net", _FIRST_ADDRESS + 10 + number, {})])


SHAPES: dict[str, Shape] = {
    shape.__name__: shape for shape in (networks, rules, servers, members, pools, subnets, unplaced, drifted)
}
