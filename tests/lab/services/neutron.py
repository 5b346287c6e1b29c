"""Neutron, with no agents."""

from functools import partial
from typing import Any, ClassVar

from ..admin import Admin
from ..configuration import (
    UNLIMITED,
    client,
    common,
    database,
    of_profile,
    write_ini,
)
from ..layout import (
    ETC,
    SHIPPED,
)
from ..profiles import PROFILE, Sections
from ..service import Command, Project, Service, configured, delete_all


def _delete_router(network: Any, router: Any) -> None:
    if router.routes:
        network.update_router(router, routes=[])
    for port in network.ports(device_id=router.id, device_owner="network:router_interface"):
        network.remove_interface_from_router(router, port_id=port.id)
    network.delete_router(router)


def _delete_address(network: Any, address: Any) -> None:
    for forwarding in network.port_forwardings(address) if address.router_id and not address.port_id else ():
        network.delete_port_forwarding(forwarding, address)
    network.delete_ip(address)


def _delete_trunk(network: Any, trunk: Any) -> None:
    if not trunk.is_admin_state_up:
        network.update_trunk(trunk, is_admin_state_up=True)
    network.delete_trunk(trunk)


class Neutron(Service):
    name = "neutron"
    ports: ClassVar = {"neutron": 4}
    catalog: ClassVar = {"network": ""}
    databases = ("neutron",)
    drivers: ClassVar = {
        "neutron.ml2.mechanism_drivers": "lab_neutron:BindEverything",
        "neutron.services.external_dns_drivers": "lab_neutron:PublishNothing",
    }
    variables: ClassVar = {
        "OS_NEUTRON_CONFIG_FILES": "neutron.conf",
        "LAB_NAME_SERVERS": " ".join(PROFILE.name_servers),
    }

    def configure(self) -> None:
        quotas = ("network", "subnet", "port", "router", "floatingip", "security_group", "security_group_rule")
        neutron: Sections = {
            "DEFAULT": {
                "core_plugin": "ml2",
                "service_plugins": "router,port_forwarding,qos,segments,trunk",
                "dns_domain": "lab.test.",  # Neutron ignores a port's dns_name while this has its default value.
                "external_dns_driver": "lab",
                "my_ipv6": "::1",
                "api_paste_config": SHIPPED / "neutron/api-paste.ini",
                "api_workers": 1,
                "rpc_workers": 0,
                "dhcp_agent_notification": False,
                "network_auto_schedule": False,
                "router_auto_schedule": False,
            },
            "nova": client(),
            "placement": client(),
            "ml2": {
                "type_drivers": "flat,vlan,vxlan",
                "project_network_types": "vxlan",
                "mechanism_drivers": "lab",
                "extension_drivers": "port_security,dns_domain_ports,qos",
            },
            "ml2_type_vxlan": {"vni_ranges": "1:5000"},
            "quotas": {f"quota_{resource}": UNLIMITED for resource in quotas},
        }
        write_ini(
            ETC / f"{self.name}.conf", common(self.name), database(self.databases[0]), neutron, of_profile(self.name)
        )

    def setup(self) -> list[Command]:
        return [[*configured("neutron-db-manage", self.name), "upgrade", "heads"]]

    def processes(self) -> dict[str, Command]:
        return {self.name: self.api("neutron.wsgi.api")}

    def seed(self, admin: Admin) -> None:
        provider = {"provider:network_type": "flat", "provider:physical_network": "public"}
        holds_servers = not PROFILE.has_routers
        network = admin.ensure(
            self.name,
            "/v2.0/networks",
            "network",
            {"name": "public", "router:external": True, "shared": holds_servers, **provider},
        )
        # These addresses are only database rows: nothing is ever sent to them.
        addresses = {"ip_version": 4, "cidr": "198.18.0.0/20", "enable_dhcp": holds_servers}
        admin.ensure(
            self.name, "/v2.0/subnets", "subnet", {"name": "public-subnet", "network_id": network["id"], **addresses}
        )

    def empty(self, project: Project, admin: Any) -> None:
        network, owned = admin.network, {"project_id": project.id}  # Only an admin may delete the default group.

        if PROFILE.has_service_plugins:
            delete_all(lambda: network.trunks(**owned), partial(_delete_trunk, network))
        if PROFILE.has_routers:
            delete_all(lambda: network.ips(**owned), partial(_delete_address, network))
            delete_all(lambda: network.routers(**owned), partial(_delete_router, network))
        delete_all(lambda: network.ports(**owned), network.delete_port)
        delete_all(lambda: network.networks(**owned), network.delete_network)
        # Listing again to see them gone would make Neutron recreate the default group.
        for group in list(network.security_groups(**owned)):
            network.delete_security_group(group)
        delete_all(lambda: network.address_groups(**owned), network.delete_address_group)
        delete_all(lambda: network.subnet_pools(**owned), network.delete_subnet_pool)
        delete_all(lambda: network.address_scopes(**owned), network.delete_address_scope)
        if PROFILE.has_service_plugins:
            delete_all(lambda: network.qos_policies(**owned), network.delete_qos_policy)
