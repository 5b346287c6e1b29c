from tests.support.replacement import Replacement

FOR_EVERYONE = "Every other test's project would see the network."
NO_POOL = "The collection has no module for subnet pools and segments."
SUBNET = {"name": "a", "network": "a"}

REPLACEMENTS = [
    Replacement(
        "network",
        admin=True,
        key={"name": "a"},
        samples={
            "description": "Orders",
            "admin_state_up": False,
            "port_security_enabled": False,
            "mtu": 1300,
            "dns_domain": "shop.test.",
            "provider_network_type": "vxlan",
            "provider_segmentation_id": 16_000_001,  # far above those that Neutron gives to projects
            "tags": ["a"],
        },
        unsampled=dict.fromkeys(("shared", "external", "is_default"), FOR_EVERYONE)
        | {"is_vlan_transparent": "The lab's Neutron lacks it.", "provider_physical_network": "VXLAN has none."},
        attached=[{"subnet": SUBNET | {"cidr": "10.0.0.0/24", "dns_nameservers": ["192.0.2.1"], "tags": ["b"]}}],
        change={"provider_segmentation_id": 16_000_002},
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
        unsampled=dict.fromkeys(("network_segment", "subnet_pool", "prefix_length"), NO_POOL)
        | {"extra_attrs": "It names attributes of Neutron's extensions, and only the task knows which."},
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
]
