from tests.support.scenario import Scenario, network

ROUTED = [*network("a", "10.0.0.0/24"), {"router": {"name": "edge", "network": "public", "interfaces": ["a"]}}]
LIMIT = {"type": "bandwidth_limit", "max_kbps": 1000}
MINIMUM = {"type": "minimum_bandwidth", "min_kbps": 800}


def ports(*names):
    return [{"port": {"name": name, "network": "a"}} for name in names]


SCENARIOS = [
    Scenario(
        "address_scope",
        key={"name": "company (eu)+1"},
        options={"ip_version": 4},
        bad=({"ip_version": 5}, "must be one of 4, 6"),
        drift=lambda sdk, made: sdk.network.delete_address_scope(made["id"]),
        drifted=None,
        replace={"ip_version": "6"},
        info=("address_scope_info", {"name": "company (eu)+1"}),
    ),
    Scenario(
        "subnet_pool",
        given=[{"address_scope": {"name": "company"}}],
        key={"name": "PROJECT"},
        options={"prefixes": ["10.64.0.0/24", "10.64.1.0/24"], "default_prefix_length": 26, "address_scope": "company"},
        bad=({"minimum_prefix_length": 27}, "None may be above the next"),
        drift=lambda sdk, made: sdk.network.update_subnet_pool(made["id"], default_prefix_length=25),
        drifted=["default_prefix_length"],
        update={
            "prefixes": ["10.64.1.0/24", "10.80.0.0/24"],
            "address_scope": False,
            "default_quota": 9,
            "tags": ["a"],
        },
        info=("subnet_pool_info", {"name": "PROJECT"}),
    ),
    Scenario(
        "network_segment",
        admin=True,
        given=[{"network": {"name": "a"}}],
        key={"name": "rack", "network": "a"},
        options={"network_type": "flat", "physical_network": "PROJECT-1", "description": "first"},
        bad=({"segmentation_id": "ten"}, "ten"),
        drift=lambda sdk, made: sdk.network.update_segment(made["id"], description="by hand"),
        drifted=["description"],
        update={"description": ""},
        replace={"physical_network": "PROJECT-2"},
        info=("network_segment_info", {"network": "a", "name": "ra*"}),
    ),
    Scenario(
        "neutron_rbac_policy",
        given=[{"network": {"name": "a"}}],
        key={"network": "a", "target_project_id": "PROJECT"},
        options={"action": "access_as_shared"},
        bad=({"target_all_project": True}, "not both"),
        drift=lambda sdk, made: sdk.network.delete_rbac_policy(made["id"]),
        drifted=None,
        info=("neutron_rbac_policies_info", {"object_type": "network", "project": "PROJECT"}),
    ),
    Scenario(
        "port_forwarding",
        given=[*ROUTED, *ports("one", "two"), {"floating_ip": {"name": "gate"}}],
        key={"floating_ip": "gate", "external_port": 2222},
        options={"network_port": "one", "internal_port": 22},
        bad=({"internal_ip": "10.0.0.1"}, "no fixed IPv4 address fits"),
        drift=lambda sdk, made: sdk.network.update_port_forwarding(
            made["id"], made["port_forwarding"]["floatingip_id"], internal_port=23
        ),
        drifted=["internal_protocol_port"],
        update={"network_port": "two", "description": "SSH"},
        info=("port_forwarding_info", {"floating_ip": "gate", "external_port": 2222}),
    ),
    Scenario(
        "trunk",
        given=[{"network": {"name": "a"}}, *ports("one", "two", "three", "four")],
        key={"name": "uplink"},
        options={"port": "one", "sub_ports": [{"port": "two", "segmentation_type": "vlan", "segmentation_id": 100}]},
        bad=({"sub_ports": [{"port": "two"}]}, "requires a segmentation_id"),
        drift=lambda sdk, made: sdk.network.delete_trunk_subports(made["id"], made["trunk"]["sub_ports"]),
        drifted=["sub_ports"],
        update={
            "sub_ports": [{"port": "two", "segmentation_id": 200}, {"port": "three", "segmentation_id": 100}],
            "tags": ["a"],
        },
        replace={"port": "four"},
        info=("trunk_info", {"name": "up*"}),
    ),
    Scenario(
        "qos_policy",
        admin=True,
        key={"name": "PROJECT"},
        options={"rules": [LIMIT, MINIMUM, {"type": "dscp_marking", "dscp_mark": 8}], "tags": ["a"]},
        bad=({"rules": [LIMIT | {"max_kbps": 1}, MINIMUM]}, "is above max_kbps"),
        drift=lambda sdk, made: sdk.network.create_qos_bandwidth_limit_rule(
            made["id"], max_kbps=5, direction="ingress"
        ),
        drifted=["rules"],
        update={
            "rules": [
                LIMIT | {"max_kbps": 500},
                MINIMUM | {"min_kbps": 400},
                {"type": "packet_rate_limit", "max_kpps": 9},
                {"type": "minimum_packet_rate", "min_kpps": 1, "direction": "any"},
            ],
            "is_default": True,
        },
        info=("qos_policy_info", {"name": "PROJECT"}),
    ),
    Scenario(
        "address_group",
        key={"name": "offices"},
        options={"addresses": ["192.0.2.7", "2001:DB8::/32"], "description": "first"},
        bad=({"addresses": ["192.0.2.300"]}, "is not a network"),
        drift=lambda sdk, made: sdk.network.add_addresses_to_address_group(made["id"], ["0.0.0.0/0"]),
        drifted=["addresses"],
        update={"addresses": ["192.0.2.0/24"], "description": ""},
        info=("address_group_info", {"name": "off*"}),
    ),
    Scenario(
        "router_interface",
        given=[*ROUTED, *network("b", "10.0.1.0/24")],
        key={"router": "edge", "subnet": "b"},
        options={"portip": "10.0.1.1"},
        bad=({"portip": "10.0.2.1"}, "is outside subnet"),
        drift=lambda sdk, made: sdk.network.remove_interface_from_router(*made["id"].split("/")),
        drifted=None,
        update={"portip": "10.0.1.7"},
        info=("router_interface_info", {"router": "edge", "filters": {"ip_address": "10.0.1.1"}}),
    ),
]
