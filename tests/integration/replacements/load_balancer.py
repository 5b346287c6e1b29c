from tests.support.replacement import Replacement
from tests.support.scenario import network

COMMON = {"is_admin_state_up": False, "tags": ["a"]}
NO_SECRETS = "It needs a certificate, so test_load_balancer_tls.py covers it."
HTTP = {"name": "http", "load_balancer": "lb"}
WEB = {"name": "web", "load_balancer": "lb"}

BALANCER = [*network("a", "10.0.0.0/24"), {"loadbalancer": {"name": "lb", "vip_subnet": "a"}}]
LISTENER = {"lb_listener": HTTP | {"protocol_port": 80, "allowed_cidrs": ["192.0.2.0/24"]}}
POOL = {"lb_pool": WEB | {"listener": "http"}}
MEMBER = {"lb_member": {"name": "web1", "pool": "web", "address": "10.0.0.5", "protocol_port": 80, "weight": 5}}
MONITOR = {"lb_health_monitor": {"name": "check", "pool": "web", "delay": 5, "resp_timeout": 3, "max_retries": 2}}
POLICY = {"lb_l7policy": {"name": "deny", "listener": "http", "action": "REJECT"}}
RULE = {"lb_l7rule": {"l7policy": "deny", "type": "PATH", "compare_type": "STARTS_WITH", "value": "/admin"}}

REPLACEMENTS = [
    Replacement(
        "loadbalancer",
        given=[*network("a", "10.0.0.0/24"), {"router": {"name": "edge", "network": "public", "interfaces": ["a"]}}],
        key={"name": "lb"},
        samples=COMMON
        | {
            "description": "Shop",
            "vip_network": "a",
            "vip_subnet": "a",
            "vip_address": "10.0.0.50",
            "floating_ip": "public",
        },
        unsampled={"vip_port": "The port would give the address, which is the changed field."}
        | dict.fromkeys(("flavor", "availability_zone"), "test_load_balancer_placement.py covers it.")
        | {"provider": "The lab's Octavia offers no choice of it."},
        attached=[LISTENER, POOL, MEMBER, MONITOR, POLICY, RULE],
        change={"vip_address": "10.0.0.51"},
        follows=("port.fixed_ips", "floating_ip.fixed_ip_address"),
    ),
    Replacement(
        "lb_listener",
        given=[*BALANCER, {"lb_pool": WEB}],
        key=HTTP,
        samples=COMMON
        | {
            "description": "Shop",
            "protocol_port": 80,
            "default_pool": "web",
            "connection_limit": 100,
            "timeout_client_data": 1000,
            "timeout_member_connect": 2000,
            "timeout_member_data": 3000,
            "timeout_tcp_inspect": 10,
            "allowed_cidrs": ["192.0.2.0/24"],
            "insert_headers": {"X-Forwarded-For": True},
        },
        unsampled=dict.fromkeys(
            (
                *("default_tls_container_ref", "sni_container_refs", "client_authentication"),
                *("client_ca_tls_container_ref", "client_crl_container_ref", "tls_ciphers", "tls_versions"),
                *("alpn_protocols", "hsts_max_age", "hsts_include_subdomains", "hsts_preload"),
            ),
            NO_SECRETS,
        )
        | {"protocol": "Headers and policies need HTTP, which is the default."},
        attached=[POLICY, RULE],
        change={"protocol_port": 81},
    ),
    Replacement(
        "lb_pool",
        given=[*BALANCER, LISTENER],
        key=WEB,
        samples=COMMON
        | {
            "listener": "http",
            "description": "Shop",
            "protocol": "PROXY",
            "lb_algorithm": "SOURCE_IP",
            "session_persistence": {"type": "APP_COOKIE", "cookie_name": "id"},
            "tls_enabled": True,
            "tls_ciphers": "ECDHE-RSA-AES256-GCM-SHA384",
            "tls_versions": ["TLSv1.3"],
            "alpn_protocols": ["h2"],
            "members": [{"name": "web2", "address": "10.0.0.6", "protocol_port": 80, "subnet": "a"}],
        },
        unsampled=dict.fromkeys(("tls_container_ref", "ca_tls_container_ref", "crl_container_ref"), NO_SECRETS),
        attached=[MEMBER, MONITOR],
        change={"protocol": "HTTP"},
    ),
    Replacement(
        "lb_member",
        given=[*BALANCER, {"lb_pool": WEB}],
        key={"name": "web1", "pool": "web"},
        samples=COMMON
        | {
            "address": "10.0.0.5",
            "protocol_port": 80,
            "subnet_id": "a",
            "weight": 5,
            "backup": True,
            "monitor_address": "10.0.0.6",
            "monitor_port": 81,
        },
        change={"protocol_port": 8080},
        is_killed=False,  # the lab's Octavia worker can crash on deleting a member that names a subnet
    ),
    Replacement(
        "lb_member",
        given=[*BALANCER, {"lb_pool": WEB}],
        key={"name": "web1", "pool": "web"},
        samples={"address": "10.0.0.5", "protocol_port": 80, "weight": 5},
        change={"address": "10.0.0.7"},
    ),
    Replacement(
        "lb_health_monitor",
        given=[*BALANCER, {"lb_pool": WEB}],
        key={"name": "check", "pool": "web"},
        samples=COMMON
        | {
            "type": "HTTPS",
            "delay": 7,
            "health_monitor_timeout": 4,
            "max_retries": 2,
            "max_retries_down": 5,
            "http_method": "HEAD",
            "url_path": "/up",
            "expected_codes": "204",
            "http_version": 1.1,
            "domain_name": "example.org",
        },
        change={"type": "HTTP"},
    ),
]
