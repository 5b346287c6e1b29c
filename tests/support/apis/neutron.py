from concurrent.futures import ThreadPoolExecutor

from tests.lab.profiles import PROFILE
from tests.support.api import LIFE, Api


def _paths():
    paths = {"network": "networks", "subnet": "subnets", "port": "ports", "security_group": "security-groups"}
    paths |= {"address_scope": "address-scopes", "subnet_pool": "subnetpools", "address_group": "address-groups"}
    paths |= {"neutron_rbac_policy": "rbac-policies"}
    paths |= {"router": "routers", "floating_ip": "floatingips"} if PROFILE.has_routers else {}
    return paths | ({"trunk": "trunks", "qos_policy": "qos/policies"} if PROFILE.has_service_plugins else {})


def _parts(reader, row):
    yield from (("security_group_rule", rule) for rule in row.get("security_group_rules", ()))
    if row.get("port_forwardings"):
        forwardings = reader.get("neutron", f"/floatingips/{row['id']}/port_forwardings")
        yield from (("port_forwarding", one | {"floatingip_id": row["id"]}) for one in forwardings)
    if row.get("segments"):
        segments = reader.get("neutron", f"/segments?network_id={row['id']}", as_admin=True)
        yield from (("network_segment", one) for one in segments if one["name"])
    if row.get("device_owner") == "network:router_interface" and row["device_id"]:
        for address in row["fixed_ips"]:
            interface = {"id": f"{row['device_id']}/{address['subnet_id']}", "port_id": row["id"]}
            yield "router_interface", interface | address


def read(reader):
    def listing(path):  # Only an admin sees a network's segment.
        return reader.get("neutron", f"/{path}?project_id={reader.project.id}", as_admin=bool(reader.admin_sdk))

    paths = _paths()
    with ThreadPoolExecutor(len(paths)) as pool:
        listings = list(pool.map(listing, paths.values()))
    for kind, rows in zip(paths, listings, strict=True):
        for row in rows:
            yield kind, row
            yield from _parts(reader, row)
    yield from reader.quota("neutron", "/quotas")


_EVERYONES_POLICY = "neutron_rbac_policy.*"
_JOINING = "router.add_router_interface router.remove_router_interface port.*"
_QOS_RULES = ("bandwidth_limit", "minimum_bandwidth", "packet_rate_limit", "minimum_packet_rate", "dscp_marking")

API = Api(
    "network",
    read,
    prefix="/v2.0",
    reach={
        "floating_ip": {"port": "port_id fixed_ip_address port_details router_id"},
        "address_group": {"addresses": "add_addresses remove_addresses"},
        "address_scope": {"is_shared": _EVERYONES_POLICY},
        "network": {"shared": _EVERYONES_POLICY, "external": _EVERYONES_POLICY},
        "network_segment": {
            LIFE: "network.segments network.provider:network_type network.provider:physical_network "
            "network.provider:segmentation_id"
        },
        "neutron_rbac_policy": {LIFE: "network.shared network.router:external security_group.shared"},
        "port_forwarding": {
            LIFE: "floating_ip.router_id",
            "external_protocol_port": "external_port_range",
            "internal_protocol_port": "internal_port_range",
            "network_port": "internal_ip_address",
            "server": "internal_port_id internal_ip_address",
        },
        "qos_policy": {"is_shared": _EVERYONES_POLICY, "rules": " ".join(f"{one}_rules" for one in _QOS_RULES)},
        "router_interface": {"portip": f"port_id {_JOINING}"},
        "subnet_pool": {"is_shared": _EVERYONES_POLICY, "prefixes": "remove_prefixes"},
        "trunk": {"sub_ports": "add_subports remove_subports"},
        "port": {"fixed_ips": "dns_assignment"},
        "router": {
            "network": "external_gateway_info",
            "interfaces": "add_router_interface remove_router_interface port.* router_interface.*",
            "routes": "add_extraroutes remove_extraroutes",
        },
        "security_group": {"security_group_rules": "security_group_rule.*"},
    },
    derived={
        "floating_ip": "status port_forwardings",
        "network": "subnets",
        "port": "status trunk_details qos_network_policy_id resource_request",
        "security_group": "security_group_rules",
    },
)
