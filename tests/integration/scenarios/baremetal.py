import secrets

from tests.lab.services.ironic import call_ironic
from tests.support.apis.ironic import TEMPLATE
from tests.support.scenario import Scenario

# Ironic allows an address once in the whole cloud.
MAC, OTHER_MAC = (f"52:54:{secrets.token_bytes(4).hex(':')}" for _each in range(2))
NODE = {"baremetal_node": {"name": "PROJECT", "driver": "fake-hardware", "provision_state": "enroll"}}
STEP = {"interface": "raid", "step": "create_configuration", "args": {"create_root_volume": True}, "priority": 10}


def setting(collection, attribute, value):
    operations = [{"op": "add", "path": f"/{attribute}", "value": value}]
    return lambda sdk, made: call_ironic("PATCH", f"/{collection}/{made['id']}", operations)


SCENARIOS = [
    Scenario(
        "baremetal_node",
        key={"name": "PROJECT"},
        options={
            "driver": "fake-hardware",
            "driver_info": {"fake_username": "root", "fake_password": "first secret"},
            "properties": {"cpus": 8, "ram": 16384},
            "nics": [{"mac": MAC.upper()}],
            "provision_state": "enroll",
        },
        bad=({"nics": [{"mac": "52:54"}]}, "is not a MAC address"),
        drift=setting("nodes", "properties/cpus", 4),
        drifted=["properties"],
        update={
            "description": "Rack 4",
            "extra": {"rack": 4},
            "traits": ["CUSTOM_GPU"],
            "provision_state": "manageable",
        },
        fuller={"properties": {"cpu_arch": "x86_64", "cpus": 8, "local_gb": 100, "memory_mb": 16384}},
        info=("baremetal_node_info", {"mac": MAC}),
        admin=True,
        services=("ironic",),
    ),
    Scenario(
        "baremetal_port",
        given=[NODE, {"baremetal_port_group": {"name": "PROJECT", "node": "PROJECT"}}],
        key={"address": OTHER_MAC},
        options={
            "node": "PROJECT",
            "port_group": "PROJECT",
            "pxe_enabled": False,
            "local_link_connection": {"switch_id": "0A-1B-2C-3D-4E-5F", "port_id": "Ethernet3/1"},
        },
        bad=({"id": "first"}, "is not a UUID"),
        drift=setting("ports", "pxe_enabled", True),
        drifted=["is_pxe_enabled"],
        update={"port_group": False, "local_link_connection": {"port_id": "Ethernet3/2"}, "physical_network": "rack"},
        fuller={"local_link_connection": {"switch_id": "0a:1b:2c:3d:4e:5f", "port_id": "1", "switch_info": "leaf-4"}},
        info=("baremetal_port_info", {"node": "PROJECT"}),
        admin=True,
        services=("ironic",),
    ),
    Scenario(
        "baremetal_port_group",
        given=[NODE],
        key={"name": "PROJECT"},
        options={"node": "PROJECT", "mode": "802.3ad", "properties": {"miimon": 100}},
        bad=({"address": "none"}, "is not a MAC address"),
        drift=setting("portgroups", "mode", "balance-rr"),
        drifted=["mode"],
        update={"properties": {}, "standalone_ports_supported": False, "extra": {"switch": "a"}},
        admin=True,
        services=("ironic",),
    ),
    Scenario(
        "baremetal_deploy_template",
        key={"name": TEMPLATE},
        options={"steps": [STEP]},
        bad=({"steps": [{"interface": "raid"}]}, "missing required option"),
        drift=setting("deploy_templates", "steps", [STEP | {"priority": 20}]),
        drifted=["steps"],
        update={"steps": [STEP, {"interface": "bios", "step": "factory_reset", "priority": 5}], "extra": {"a": "b"}},
        admin=True,
        services=("ironic",),
    ),
]
