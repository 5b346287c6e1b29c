from tests.lab.layout import DEFAULT_ZONE
from tests.support.scenario import OTHER_KEY, PUBLIC_KEY, Scenario, network

A_SERVER = [
    *network("a", "10.0.0.0/24"),
    {"server": {"name": "web1", "image": "cirros", "flavor": "m1.tiny", "network": "a", "metadata": {"owner": "shop"}}},
]


def detach(sdk, made):
    port = sdk.network.get_port(made["id"])
    sdk.compute.delete_server_interface(port.id, port.device_id)
    sdk.network.wait_for_delete(port, interval=0.3)


SCENARIOS = [
    Scenario(
        "server",
        given=[
            *network("a", "10.0.0.0/24"),
            *network("b", "10.0.1.0/24"),
            {"security_group": {"name": "web"}},
            {"keypair": {"name": "deploy", "public_key": PUBLIC_KEY}},
            {"keypair": {"name": "other", "public_key": OTHER_KEY}},
            {"server_group": {"name": "apart", "policy": "soft-anti-affinity"}},
        ],
        key={"name": "db (eu)+1"},
        options={
            "image": "cirros",
            "flavor": "m1.tiny",
            "nics": [{"net-name": "b"}, {"net-name": "a", "fixed_ip": "10.0.0.50"}],
            "key_name": "deploy",
            "security_groups": ["web"],
            "metadata": {"tier": "db", "port": 5432},
            "tags": ["blue"],
            "userdata": "#cloud-config\n",
            "config_drive": True,
            "availability_zone": DEFAULT_ZONE,
            "server_group": "apart",
        },
        bad=({"tags": ["a/b"]}, "must not contain '/'"),
        drift=lambda sdk, made: sdk.compute.set_server_metadata(made["id"], tier="web"),
        drifted=["metadata"],
        update={"metadata": {"tier": "cache"}, "tags": [], "security_groups": ["default", "web"], "description": "x"},
        replace={"key_name": "other"},
        info=("server_info", {"name": "db (eu)+1"}),
    ),
    Scenario(
        "server_interface",
        given=[*A_SERVER, *network("b", "10.0.1.0/24")],
        key={"server": "web1", "network": "b"},
        options={"fixed_ip": "10.0.1.50"},
        bad=({"port": "spare"}, "either a network or a port"),
        drift=detach,
        drifted=None,
        info=("server_interface_info", {"server": "web1", "network": "b"}),
    ),
    Scenario(
        "server_metadata",
        given=A_SERVER,
        key={"name": "web1", "metadata": {"tier": "web", "port": 80}},
        options={},
        bad=({"metadata": {"a/b": "c"}}, "Nova allows only"),
        drift=lambda sdk, made: sdk.compute.set_server_metadata(made["server"]["id"], tier="db"),
        drifted=["metadata"],
        update={"metadata": {"tier": "cache", "port": 80}},
    ),
]
