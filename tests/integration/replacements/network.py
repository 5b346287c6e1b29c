import os

from tests.support.replacement import Replacement

FOR_EVERYONE = "Every other test's project would see it."
IN_ITS_OWN_TEST = "test_neutron_kinds.py replaces one that has this."
EXTRA = "It names attributes of Neutron's extensions, and only the task knows which."
POOL_SIZES = ("address_scope", "default_quota", *(f"{end}_prefix_length" for end in ("minimum", "default", "maximum")))
SUBNET = {"name": "a", "network": "a"}

# Far above those that Neutron gives to projects, and another for each worker.
SEGMENT = 16_000_000 + os.getpid() % 100_000 * 2

REPLACEMENTS = [
    Replacement(
        "network",
        admin=True,
        given=[{"qos_policy": {"name": "gold"}}],
        key={"name": "a"},
        samples={
            "description": "Orders",
            "admin_state_up": False,
            "port_security_enabled": False,
            "mtu": 1300,
            "dns_domain": "shop.test.",
            "qos_policy": "gold",
            "provider_network_type": "vxlan",
            "provider_segmentation_id": SEGMENT,
            "tags": ["a"],
        },
        unsampled=dict.fromkeys(("shared", "external", "is_default"), FOR_EVERYONE)
        | {"is_vlan_transparent": "The lab's Neutron lacks it.", "provider_physical_network": "VXLAN has none."}
        | {"network_segment": "A network with several segments shows none of the fields that force a replacement."},
        attached=[
            {"subnet": SUBNET | {"cidr": "10.0.0.0/24", "dns_nameservers": ["192.0.2.1"], "tags": ["b"]}},
            {"neutron_rbac_policy": {"network": "a", "target_project": "admin"}},
        ],
        change={"provider_segmentation_id": SEGMENT + 1},
    ),
    Replacement(
        "subnet",
        given=[{"network": {"name": "a"}}],
        key=SUBNET,
        samples={
            "description": "Orders",
            "cidr": "10.0.0.0/24",
            "is_dhcp_enabled": False,
            "dns_nameservers": ["192.0.2.2", "192.0.2.1"],
            "host_routes": [{"destination": "192.0.2.0/24", "nexthop": "10.0.0.9"}],
            "tags": ["a"],
        },
        unsampled=dict.fromkeys(("network_segment", "subnet_pool", "prefix_length"), IN_ITS_OWN_TEST)
        | {"extra_attrs": EXTRA},
        change={"cidr": "10.0.1.0/24"},
        follows=("subnet.gateway_ip", "subnet.allocation_pools"),
    ),
    Replacement(
        "subnet",
        given=[{"network": {"name": "a"}}],
        key=SUBNET,
        samples={
            "cidr": "2001:db8::/64",
            "ip_version": 6,
            "gateway_ip": "2001:db8::9",
            "allocation_pools": [{"start": "2001:db8::10", "end": "2001:db8::20"}],
            "ipv6_address_mode": "dhcpv6-stateful",
        },
        change={"ipv6_ra_mode": "dhcpv6-stateful"},
    ),
    Replacement(
        "security_group_rule",
        given=[{"security_group": {"name": "web"}}],
        key={"security_group": "web", "protocol": "tcp", "port_range_min": 22, "port_range_max": 22},
        samples={"description": "ssh"},
        change={"description": "secure shell"},
    ),
    Replacement(
        "address_scope",
        key={"name": "company"},
        samples={"ip_version": "6"},
        unsampled={"is_shared": FOR_EVERYONE, "extra_specs": EXTRA},
        attached=[{"neutron_rbac_policy": {"address_scope": "company", "target_project_id": "PROJECT"}}],
        change={"ip_version": "4"},
    ),
    Replacement(
        "subnet_pool",
        key={"name": "teams"},
        samples={"description": "Teams", "prefixes": ["10.64.0.0/16"], "tags": ["a"]},
        unsampled=dict.fromkeys(("is_shared", "is_default"), FOR_EVERYONE)
        | dict.fromkeys(POOL_SIZES, "It is for one IP version, and only another version forces a replacement.")
        | {"extra_specs": EXTRA},
        attached=[{"neutron_rbac_policy": {"subnet_pool": "teams", "target_project_id": "PROJECT"}}],
        change={"prefixes": ["2001:db8::/48"]},
        follows=tuple(
            f"subnet_pool.{name}" for name in ("ip_version", "min_prefixlen", "default_prefixlen", "max_prefixlen")
        ),
    ),
    Replacement(
        "network_segment",
        admin=True,
        given=[{"network": {"name": "a"}}],
        key={"name": "rack", "network": "a"},
        samples={"description": "Rack 2", "network_type": "vxlan", "segmentation_id": 16_000_011},
        unsampled={"physical_network": "VXLAN has none."},
        change={"segmentation_id": 16_000_012},
        follows=("network.segments",),
    ),
    Replacement(
        "trunk",
        given=[{"network": {"name": "a"}}, *({"port": {"name": name, "network": "a"}} for name in "abc")],
        key={"name": "uplink"},
        samples={
            "description": "Uplink",
            "port": "a",
            "sub_ports": [{"port": "c", "segmentation_id": 100}],
            "is_admin_state_up": False,
            "tags": ["a"],
        },
        change={"port": "b"},
    ),
]
