"""The clouds that the lab can be. They share the installed software and nothing else, so they can run side by side."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field

Sections = Mapping[str, Mapping[str, object]]


@dataclass(frozen=True)
class Profile:
    name: str
    port_base: int
    region: str
    zones: Mapping[str, tuple[str, ...]]  # Each compute zone and its hosts. The first is the default.
    other_region: str | None = None  # A second region, which has a Neutron of its own and nothing else.
    has_routers: bool = True  # Without them, servers plug straight into the external network.
    has_service_plugins: bool = True  # Neutron's trunks, QoS policies, segments and port forwardings.
    default_volume_type: str = "__DEFAULT__"
    name_servers: tuple[str, ...] = ()  # Neutron puts these on a new IPv4 subnet that names none.
    highest_microversions: Mapping[str, str] = field(default_factory=dict)
    withheld_roles: tuple[str, ...] = ()  # Roles that a service wants and an ordinary user does not get.
    operator_domain: str | None = None  # A second domain, which holds the admin `operator` and their project.
    settings: Mapping[str, Sections] = field(default_factory=dict)  # For each service, laid over its usual ones.
    policies: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # For each service, the rules that differ.


STANDARD = Profile(
    name="standard",
    port_base=22000,
    region="RegionOne",
    # A resize moves a server to another host of its zone, so every zone has at least two.
    zones={"nova": ("compute1", "compute2", "compute3"), "zone-b": ("compute4", "compute5")},
)

_PAGE = 2
_NEUTRON = {"service_plugins": "", "external_dns_driver": "", "pagination_max_limit": _PAGE}
_ML2 = {"extension_drivers": "port_security"}  # The DNS extensions do not load without routers.

# Wherever real clouds differ from one another, this one takes the side that the standard profile does not.
CONTRARY = Profile(
    name="contrary",
    port_base=22100,
    region="north",
    zones={"north-1": ("compute1", "compute2"), "north-2": ("compute3",)},
    other_region="east",
    has_routers=False,
    has_service_plugins=False,
    default_volume_type="replicated",
    name_servers=("192.0.2.53", "192.0.2.54"),
    highest_microversions={"nova": "2.60", "cinder": "3.50"},  # Those of Queens.
    withheld_roles=("load-balancer_member",),
    operator_domain="operators",
    settings={
        "keystone": {
            "identity": {"domain_specific_drivers_enabled": True, "list_limit": _PAGE},
            "resource": {"list_limit": _PAGE},
        },
        "glance": {"DEFAULT": {"api_limit_max": _PAGE, "limit_param_default": _PAGE}},
        "nova": {
            "DEFAULT": {"force_config_drive": True, "reclaim_instance_interval": 24 * 3600},
            "api": {"max_limit": _PAGE},
        },
        "neutron": {
            "DEFAULT": {**_NEUTRON, "global_physnet_mtu": 9000},
            "ml2": {**_ML2, "project_network_types": "vlan"},
            "ml2_type_vlan": {"network_vlan_ranges": "projects:100:1099"},
        },
        "neutron-east": {"DEFAULT": _NEUTRON, "ml2": {**_ML2, "project_network_types": ""}},
        "cinder": {"DEFAULT": {"storage_availability_zone": "storage", "osapi_max_limit": _PAGE}},
        "octavia": {"api_settings": {"pagination_max_limit": _PAGE}},
    },
    policies={
        # Until 2024.1, Octavia wanted a role of its own besides `member` or `reader`.
        "octavia": {
            "load-balancer:member_and_owner": "role:load-balancer_member and rule:project-member",
            "load-balancer:observer_and_owner": "role:load-balancer_observer and rule:project-reader",
        },
    },
)


def _chosen() -> Profile:
    profiles = {profile.name: profile for profile in (STANDARD, CONTRARY)}
    name = os.environ.get("PLUMBLINE_LAB_PROFILE") or STANDARD.name
    if name not in profiles:
        raise SystemExit(f"PLUMBLINE_LAB_PROFILE must be {' or '.join(profiles)}, not {name!r}")
    return profiles[name]


PROFILE = _chosen()
