from tests.support.replacement import Replacement
from tests.support.scenario import OTHER_KEY, PUBLIC_KEY, network


def edit_ports(sdk, made):
    first, second, third = sorted(
        sdk.network.ports(device_id=made["id"]), key=lambda one: one.fixed_ips[0]["ip_address"]
    )
    options = [{"opt_name": "mtu", "opt_value": "1400", "ip_version": 4}]
    sdk.network.update_port(first, allowed_address_pairs=[{"ip_address": "10.0.0.99"}], extra_dhcp_opts=options)
    sdk.network.update_port(second, security_groups=[], is_port_security_enabled=False, description="mirror")
    sdk.network.update_port(third, security_groups=[])


IN_NICS = "Another way to ask for the floating IP that `nics` gives."

REPLACEMENTS = [
    Replacement(
        "server",
        given=[
            *network("a", "10.0.0.0/24"),
            *network("b", "10.0.1.0/24"),
            *network("c", "10.0.2.0/24"),
            {"router": {"name": "edge", "network": "public", "interfaces": ["a"]}},
            {"security_group": {"name": "web"}},
            {"keypair": {"name": "deploy", "public_key": PUBLIC_KEY}},
            {"server_group": {"name": "apart", "policy": "soft-anti-affinity"}},
            {"volume": {"name": "data", "size": 1}},
            {"volume": {"name": "logs", "size": 1}},
        ],
        key={"name": "db"},
        samples={
            "flavor": "m1.small",
            "metadata": {"tier": "db"},
            "tags": ["blue"],
            "nics": [{"net-name": "a", "fixed_ip": "10.0.0.50", "floating_ip": "public"}, {"net-name": "b"}],
            "security_groups": ["web"],
            "image": "cirros",
            "boot_from_volume": True,
            "volume_size": 2,
            "volume_type": "fast",
            "terminate_volume": True,
            "volumes": ["data"],
            "availability_zone": "zone-b",
            "server_group": "apart",
            "description": "Orders",
            "key_name": "deploy",
            "config_drive": True,
            "power_state": "stopped",
        },
        unsampled=dict.fromkeys(("auto_ip", "floating_ips", "floating_ip_pools"), IN_NICS)
        | {"port_forwarding": "It rules out a floating IP, so test_neutron_kinds.py replaces a server with one."},
        attached=[
            {"server_interface": {"server": "db", "network": "c"}},
            {"server_volume": {"server": "db", "volume": "logs"}},
            {"server_metadata": {"name": "db", "metadata": {"backup": "nightly"}}},
        ],
        by_hand=edit_ports,
        change={"config_drive": False},
    ),
    Replacement(
        "server",
        given=[
            {"volume": {"name": "root", "size": 1, "image": "cirros"}},
            {"keypair": {"name": "other", "public_key": OTHER_KEY}},
            {"keypair": {"name": "deploy", "public_key": PUBLIC_KEY}},
        ],
        key={"name": "db"},
        samples={"flavor": "m1.tiny", "nics": [], "boot_volume": "root", "config_drive": True, "key_name": "deploy"},
        change={"key_name": "other"},
    ),
    Replacement(
        "keypair",
        key={"name": "deploy"},
        samples={"public_key": PUBLIC_KEY},
        change={"public_key": OTHER_KEY},
        follows=("keypair.fingerprint",),
    ),
    Replacement(
        "server_group",
        key={"name": "apart"},
        samples={"policy": "anti-affinity", "rules": {"max_server_per_host": 2}},
        change={"rules": {"max_server_per_host": 3}},
    ),
    Replacement(
        "compute_flavor",
        admin=True,
        key={"name": "PROJECT"},
        samples={
            "vcpus": 2,
            "ram": 64,
            "disk": 1,
            "ephemeral": 1,
            "swap": 16,
            "rxtx_factor": 2.0,
            "is_public": False,
            "description": "Small",
            "extra_specs": {"hw:cpu_cores": 2},
        },
        unsampled={"id": "A replacement is another flavor, so it gets another id unless the task gives one."},
        attached=[{"compute_flavor_access": {"name": "PROJECT", "project": "PROJECT"}}],
        change={"ram": 128},
    ),
    Replacement(
        "host_aggregate",
        admin=True,
        key={"name": "PROJECT"},
        samples={"availability_zone": "PROJECT", "metadata": {"rack": 4}},
        unsampled={"hosts": "A host would move to the aggregate's zone, and other tests boot servers on it."},
        change={"availability_zone": False},
        follows=("host_aggregate.id", "host_aggregate.uuid"),
    ),
]
