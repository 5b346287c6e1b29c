"""Pools, trunks, forwardings and single interfaces, with no server."""

from tests.support.scenario import network

_LABELS = {"description": "by hand", "tags": ["by-hand"]}

SERVICES = ()
COPIED = ("neutron",)
NOT_IN_USE = set()
LEFT_OUT = set()


def minimal(project_name):
    return {
        "address_scope": ({"name": "min"}, {}),
        "subnet_pool": ({"name": "min"}, {"prefixes": ["10.64.0.0/16"]}),
        "address_group": ({"name": "min"}, {}),
        "trunk": ({"name": "min"}, {"port": "parent"}),
        "router_interface": ({"router": "edge", "subnet": "side"}, {}),
        "port_forwarding": (
            {"floating_ip": "gate", "external_port": 2222},
            {"network_port": "parent", "internal_port": 22},
        ),
    }


SURROUNDINGS = [
    *network("main", "10.0.0.0/24"),
    *network("side", "10.0.1.0/24"),
    {"router": {"name": "edge", "network": "public"}},
    {"router_interface": {"router": "edge", "subnet": "main"}},
    {"port": {"name": "parent", "network": "main"}},
    {"port": {"name": "child", "network": "main"}},
    {"floating_ip": {"name": "gate"}},
]

OPTIONS = {
    "subnet_pool": _LABELS
    | {
        "address_scope": "min",
        "minimum_prefix_length": 20,
        "default_prefix_length": 24,
        "maximum_prefix_length": 28,
        "default_quota": 512,
    },
    "address_group": {"description": "by hand", "addresses": ["0.0.0.0/0"]},
    "trunk": _LABELS | {"sub_ports": [{"port": "child", "segmentation_id": 7}], "is_admin_state_up": False},
    "router_interface": {"portip": "10.0.1.7"},
    "port_forwarding": {"description": "by hand"},
}

ELSEWHERE = {
    "it takes an admin, so test_neutron_kinds.py changes it": {
        "qos_policy": ("description", "is_default", "is_shared", "rules", "tags"),
        **dict.fromkeys(("network", "port", "floating_ip"), ("qos_policy",)),
        **dict.fromkeys(("address_scope", "subnet_pool"), ("is_shared",)),
    },
    "every other test's project would get it": {"subnet_pool": ("is_default",)},
    "it is given to create the resource, or follows from what is": {
        "address_scope": ("extra_specs",),
        "subnet_pool": ("extra_specs",),
        "port_forwarding": ("server", "network_port", "internal_ip"),
    },
}
