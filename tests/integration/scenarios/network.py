from tests.support.scenario import Scenario, network

SSH = {"protocol": "tcp", "port_range_min": 22, "port_range_max": 22, "remote_ip_prefix": "10.0.0.0/8"}

SCENARIOS = [
    Scenario(
        "network",
        key={"name": "db (eu)+1"},
        options={"description": "first", "mtu": 1400, "tags": ["a", 7]},
        bad=({"mtu": 3}, "mtu: must be from 68"),
        drift=lambda sdk, made: sdk.network.update_network(made["id"], mtu=1300),
        drifted=["mtu"],
        update={"description": "", "tags": [], "port_security_enabled": False},
        info=("networks_info", {"name": "db (eu)+1"}),
    ),
    Scenario(
        "subnet",
        given=[{"network": {"name": "a"}}],
        key={"name": "a"},
        options={"network": "a", "cidr": "10.0.0.0/24", "dns_nameservers": ["192.0.2.2", "192.0.2.1"]},
        bad=({"cidr": "10.0.0.0/33"}, "is not a network"),
        drift=lambda sdk, made: sdk.network.update_subnet(made["id"], dns_nameservers=["192.0.2.1", "192.0.2.2"]),
        drifted=["dns_nameservers"],
        update={
            "enable_dhcp": False,
            "disable_gateway_ip": True,
            "host_routes": [{"destination": "192.0.2.0/24", "nexthop": "10.0.0.9"}],
        },
        replace={"cidr": "10.0.0.0/23"},
        info=("subnets_info", {"filters": {"cidr": "10.0.0.0/24"}}),
    ),
    Scenario(
        "router",
        given=network("a", "10.0.0.0/24") + network("b", "10.0.1.0/24"),
        key={"name": "edge"},
        options={
            "network": "public",
            "interfaces": ["a"],
            "routes": [{"destination": "192.0.2.0/24", "nexthop": "10.0.0.9"}],
        },
        bad=({"interfaces": ["aa"]}, "Did you mean 'a'?"),
        drift=lambda sdk, made: sdk.network.update_router(made["id"], routes=[]),
        drifted=["routes"],
        update={
            "network": False,
            "interfaces": [{"net": "b", "subnet": "b", "portip": "10.0.1.7"}],
            "routes": [{"destination": "192.0.2.0/24", "nexthop": "10.0.1.9"}],
        },
        info=("routers_info", {"name": "ed*"}),
    ),
    Scenario(
        "security_group",
        key={"name": "web"},
        options={"security_group_rules": [SSH, {"remote_group": "web"}], "tags": ["a"]},
        bad=({"security_group_rules": [{"protocol": "tpc"}]}, "no protocol"),
        drift=lambda sdk, made: sdk.network.create_security_group_rule(
            security_group_id=made["id"], direction="ingress"
        ),
        drifted=["security_group_rules"],
        update={"description": "new", "security_group_rules": [SSH | {"description": "ssh"}, {"direction": "egress"}]},
        info=("security_group_info", {"any_tags": ["a", "b"]}),
    ),
    Scenario(
        "security_group_rule",
        given=[{"security_group": {"name": "web"}}],
        key={"security_group": "web", **SSH},
        options={"description": "ssh"},
        bad=({"port_range_max": 21}, "not a range"),
        drift=lambda sdk, made: sdk.network.delete_security_group_rule(made["id"]),
        drifted=None,
        replace={"description": "secure shell"},
        info=("security_group_rule_info", {"security_group": "web", "protocol": "6"}),
    ),
]
