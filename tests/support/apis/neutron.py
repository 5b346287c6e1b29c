from tests.lab.profiles import PROFILE
from tests.support.api import Api


def read(reader):
    paths = {"network": "networks", "subnet": "subnets", "port": "ports", "security_group": "security-groups"}
    if PROFILE.has_routers:
        paths |= {"router": "routers", "floating_ip": "floatingips"}
    for kind, path in paths.items():
        # Only an admin sees a network's segment.
        for row in reader.get("neutron", f"/{path}?project_id={reader.project.id}", as_admin=bool(reader.admin_sdk)):
            yield kind, row
            yield from (("security_group_rule", rule) for rule in row.get("security_group_rules", ()))
    yield from reader.quota("neutron", "/quotas")


API = Api(
    "network",
    read,
    prefix="/v2.0",
    reach={
        "floating_ip": {"port": "port_id fixed_ip_address port_details router_id"},
        "port": {"fixed_ips": "dns_assignment"},
        "router": {
            "network": "external_gateway_info",
            "interfaces": "add_router_interface remove_router_interface port.*",
            "routes": "add_extraroutes remove_extraroutes",
        },
        "security_group": {"security_group_rules": "security_group_rule.*"},
    },
    derived={
        "floating_ip": "status",
        "network": "subnets",
        "port": "status",
        "security_group": "security_group_rules",
    },
)
