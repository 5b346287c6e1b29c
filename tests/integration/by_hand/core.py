"""A stack whose entries say as little as they can, and a change by hand for every field that an audit watches."""

from tests.support.scenario import network

_SERVER = {"image": "cirros", "flavor": "m1.tiny", "network": "min"}
_MONITOR = {"delay": 5, "health_monitor_timeout": 3, "max_retries": 2}
_ROUTE = {"destination": "192.0.2.0/24", "nexthop": "10.0.0.9"}
_PAIRS = [{"ip_address": "10.0.0.200"}]
_DHCP = [{"opt_name": "bootfile-name", "opt_value": "boot", "ip_version": 4}]
_LABELS = {"description": "by hand", "tags": ["by-hand"]}
_OFF = {"is_admin_state_up": False, "tags": ["by-hand"]}

SERVICES = ("designate", "swift")  # the lab's optional services that the stack needs
COPIED = ("nova", "neutron", "glance", "cinder", "octavia")  # where a copy of its export must equal it
NOT_IN_USE = {("router", "external_fixed_ips"), ("server", "volume_type")}  # there is no gateway or boot volume
LEFT_OUT = {
    *(f"the {name} of port 'min'." for name in ("device_id", "device_owner")),
    *(f"the {name} of object_container 'min'." for name in ("temp_url_key", "temp_url_key_2")),
    "the external_fixed_ips of router 'min'.",
}


def minimal(project_name):
    """By kind, the options that find the resource, and the further ones that creating it requires."""
    zone = f"{project_name}.test."
    rule = {"l7policy": "min", "type": "PATH", "compare_type": "EQUAL_TO", "value": "/"}
    return {
        "network": ({"name": "min"}, {}),
        "subnet": ({"name": "min", "network": "min"}, {"cidr": "10.0.0.0/24"}),
        "router": ({"name": "min"}, {}),
        "security_group": ({"name": "min"}, {}),
        "port": ({"name": "min", "network": "min"}, {}),
        "floating_ip": ({"name": "min"}, {}),
        "server": ({"name": "min"}, _SERVER),
        "volume": ({"name": "min"}, {"size": 1}),
        "volume_snapshot": ({"name": "min", "volume": "source"}, {}),
        "image": ({"name": "min"}, {}),
        "loadbalancer": ({"name": "min"}, {"vip_subnet": "min"}),
        "lb_listener": ({"name": "min", "load_balancer": "min"}, {"protocol_port": 80}),
        "lb_pool": ({"name": "min", "load_balancer": "min"}, {}),
        "lb_member": ({"name": "min", "pool": "min"}, {"address": "10.0.0.50", "protocol_port": 80}),
        "lb_health_monitor": ({"name": "min", "pool": "min"}, _MONITOR),
        "lb_l7policy": ({"name": "min", "listener": "min"}, {"redirect_url": "https://shop.example/"}),
        "lb_l7rule": (rule, {}),
        "dns_zone": ({"name": zone}, {"email": "dns@shop.example"}),
        "recordset": ({"name": f"www.{zone}", "zone": zone, "recordset_type": "A"}, {"records": ["192.0.2.1"]}),
        "object_container": ({"name": "min"}, {}),
    }


SURROUNDINGS = [{"volume": {"name": "source", "size": 1}}, *network("side", "10.0.1.0/24")]

# Each is set by a lone task, which knows nothing of the topology.
OPTIONS = {
    "network": _LABELS | {"admin_state_up": False, "mtu": 1300, "dns_domain": "hand.example."},
    "subnet": _LABELS
    | {
        "is_dhcp_enabled": False,
        "dns_nameservers": ["192.0.2.53"],
        "allocation_pools": [{"start": "10.0.0.2", "end": "10.0.0.240"}],
        "host_routes": [_ROUTE],
    },
    "router": _LABELS | {"is_admin_state_up": False, "network": "public", "interfaces": ["min"], "routes": [_ROUTE]},
    "security_group": _LABELS | {"stateful": False},
    "port": _LABELS
    | _OFF
    | {
        "security_groups": [],
        "allowed_address_pairs": _PAIRS,
        "extra_dhcp_opts": _DHCP,
        "dns_name": "hand",
        "dns_domain": "hand.example.",
        "binding_vnic_type": "direct",
        "device_id": "hand",
        "device_owner": "hand",
    },
    "floating_ip": {"tags": ["by-hand"], "port": "min"},
    "server": _LABELS
    | {
        "metadata": {"by": "hand"},
        "nics": [{"network": "min", "allowed_address_pairs": _PAIRS, "security_groups": []}, {"network": "side"}],
        "power_state": "stopped",
    },
    "volume": {"description": "by hand", "volume_type": "fast", "is_bootable": True, "metadata": {"by": "hand"}},
    "volume_snapshot": {"description": "by hand", "metadata": {"by": "hand"}},
    "image": {
        "visibility": "community",
        "is_protected": True,
        "is_hidden": True,
        "min_disk": 1,
        "min_ram": 64,
        "kernel": "cirros",
        "ramdisk": "cirros",
        "tags": ["by-hand"],
    },
    "loadbalancer": _LABELS | _OFF | {"floating_ip": "public"},
    "lb_listener": _LABELS
    | _OFF
    | dict.fromkeys(("timeout_client_data", "timeout_member_connect", "timeout_member_data", "timeout_tcp_inspect"), 7)
    | {
        "default_pool": "min",
        "connection_limit": 7,
        "allowed_cidrs": ["192.0.2.0/24"],
        "insert_headers": {"X-Forwarded-For": True},
    },
    "lb_pool": _LABELS
    | _OFF
    | {"lb_algorithm": "SOURCE_IP", "session_persistence": {"type": "SOURCE_IP"}, "tls_enabled": True},
    "lb_member": _OFF | {"weight": 9, "backup": True, "monitor_address": "10.0.0.51", "monitor_port": 81},
    "lb_health_monitor": _OFF
    | {
        "max_retries_down": 9,
        "http_method": "HEAD",
        "url_path": "/hand",
        "expected_codes": "204",
        "http_version": "1.1",
        "domain_name": "hand.example",
    },
    "lb_l7policy": _LABELS | _OFF | {"redirect_http_code": 301},
    "lb_l7rule": _OFF | {"invert": True},
    "dns_zone": {"description": "by hand"},
    "recordset": {"description": "by hand", "ttl": 7},
    "object_container": {
        "read_ACL": ".r:*",
        "write_ACL": "other:user",
        "metadata": {"by": "hand"},
        "temp_url_key": "first-key",
        "temp_url_key_2": "second-key",
    },
}

_TLS = ("tls_ciphers", "tls_versions", "alpn_protocols")
# The watched fields that OPTIONS does not change, by the reason.
ELSEWHERE = {
    "it is a list of resources, or another way to ask for one, and test_undeclared.py adds a stray": {
        "server": ("auto_ip", "floating_ips", "floating_ip_pools", "volumes"),
        "security_group": ("security_group_rules",),
        "lb_pool": ("members", "listener"),
        "lb_l7policy": ("rules",),
    },
    "test_undeclared.py changes it in a test of its own": {
        "network": ("port_security_enabled",),
        "subnet": ("gateway_ip",),
        "server": ("locked", "port_settings", "security_groups"),
        "volume": ("offered_for_transfer", "is_read_only"),
        "image": ("shared_with",),
        "router": ("disabled_interfaces",),
    },
    "test_undeclared_access.py changes it, or has the fault proxy show it": {
        "port": ("is_port_security_enabled",),
        "server": ("further_addresses",),
    },
    "it is given to create the resource, or follows from what is": {
        "server": ("flavor",),
        "volume": ("size",),
        "image": ("is_active",),
        "floating_ip": ("name", "server", "nat_destination", "fixed_address"),
        "subnet": ("extra_attrs",),
        "lb_l7policy": ("redirect_pool", "redirect_url", "redirect_prefix"),
        "dns_zone": ("email", "masters"),
    },
    "it takes an admin, an extension, a certificate or a boot volume that this stack lacks": {
        "network": ("shared", "external", "is_default"),
        "subnet": ("network_segment",),
        "router": ("enable_snat",),
        "port": ("mac_address", "binding_profile"),
        "server": ("volume_size", "volume_type", "terminate_volume"),
        "lb_listener": (
            *_TLS,
            *("default_tls_container_ref", "sni_container_refs", "client_authentication"),
            *("client_ca_tls_container_ref", "client_crl_container_ref"),
            *("hsts_max_age", "hsts_include_subdomains", "hsts_preload"),
        ),
        "lb_pool": (*_TLS, "tls_container_ref", "ca_tls_container_ref", "crl_container_ref"),
        "dns_zone": ("is_shared",),
        "object_container": ("sync_to",),
    },
}
