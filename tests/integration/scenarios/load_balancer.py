from tests.lab.steps import wait_for
from tests.support.scenario import Scenario, network

BALANCER = [*network("a", "10.0.0.0/24"), {"loadbalancer": {"name": "lb", "vip_subnet": "a"}}]
LISTENER = [*BALANCER, {"lb_listener": {"name": "http", "load_balancer": "lb", "protocol_port": 80}}]
POOL = [*LISTENER, {"lb_pool": {"name": "web", "listener": "http"}}]
POLICY = [*LISTENER, {"lb_l7policy": {"name": "deny", "listener": "http", "action": "REJECT"}}]
API_PATH = {"type": "PATH", "compare_type": "STARTS_WITH", "value": "/api"}


def change(call, inside=lambda made: (), **attributes):
    """Change the resource through the SDK, and wait until its load balancer is at rest again."""

    def drift(sdk, made):
        octavia = sdk.load_balancer
        getattr(octavia, call)(made["id"], *inside(made), **attributes)
        wait_for("the change", lambda: all(one.provisioning_status == "ACTIVE" for one in octavia.load_balancers()))

    return drift


SCENARIOS = [
    Scenario(
        "loadbalancer",
        fuller={"floating_ip": "public"},
        given=network("a", "10.0.0.0/24"),
        key={"name": "lb (eu)+1"},
        options={"vip_subnet": "a", "vip_address": "10.0.0.50", "description": "first", "tags": ["a", 7]},
        bad=({"flavor": "huge"}, "no lb_flavor 'huge'"),
        drift=change("update_load_balancer", description="other"),
        drifted=["description"],
        update={"description": "", "tags": [], "is_admin_state_up": False},
        replace={"vip_address": "10.0.0.51"},
        info=("loadbalancer_info", {"name": "lb (eu)+1", "tree": True}),
    ),
    Scenario(
        "lb_listener",
        given=BALANCER,
        key={"name": "http", "load_balancer": "lb"},
        options={
            "protocol": "http",
            "protocol_port": 80,
            "connection_limit": 100,
            "allowed_cidrs": ["192.0.2.9/24", "10.0.0.1"],
            "insert_headers": {"x-forwarded-for": True},
        },
        bad=({"insert_headers": {"X-Mine": True}}, "must be one of X-Forwarded-For"),
        drift=change("update_listener", connection_limit=5),
        drifted=["connection_limit"],
        update={"allowed_cidrs": [], "insert_headers": {}, "timeout_tcp_inspect": 10},
        replace={"protocol_port": 81},
        info=("lb_listener_info", {"name": "ht*", "load_balancer": "lb"}),
    ),
    Scenario(
        "lb_pool",
        given=LISTENER,
        key={"name": "web", "listener": "http"},
        options={
            "lb_algorithm": "SOURCE_IP",
            "session_persistence": {"type": "APP_COOKIE", "cookie_name": "id"},
            "members": [{"address": "10.0.0.5", "protocol_port": 80, "subnet": "a"}],
        },
        bad=({"members": [{"address": "10.0.0.5", "protocol_port": 80}] * 2}, "duplicate entries for 10.0.0.5"),
        drift=change("update_pool", session_persistence={"type": "APP_COOKIE", "cookie_name": "other"}),
        drifted=["session_persistence"],
        update={"session_persistence": {"type": "SOURCE_IP"}, "members": [], "lb_algorithm": "ROUND_ROBIN"},
        replace={"protocol": "PROXY"},
        info=("lb_pool_info", {"listener": "http"}),
    ),
    Scenario(
        "lb_member",
        given=POOL,
        key={"name": "web1", "pool": "web"},
        options={
            "address": "10.0.0.5",
            "protocol_port": 80,
            "weight": 5,
            "monitor_address": "10.0.0.6",
            "monitor_port": 81,
        },
        bad=({"weight": 257}, "weight: must be from 0 to 256"),
        drift=change("update_member", lambda made: [made["pool"]["id"]], weight=1),
        drifted=["weight"],
        update={"weight": 0, "backup": True, "monitor_address": False, "monitor_port": 0},
        replace={"address": "10.0.0.7"},
        info=("lb_member_info", {"load_balancer": "lb"}),
    ),
    Scenario(
        "lb_health_monitor",
        given=POOL,
        key={"name": "check", "pool": "web"},
        options={"delay": 5, "resp_timeout": 3, "max_retries": 2},
        bad=({"type": "TCP", "url_path": "/"}, "url_path: only for monitors of type HTTP or HTTPS"),
        drift=change("update_health_monitor", delay=9),
        drifted=["delay"],
        update={"url_path": "/up", "expected_codes": "204, 200", "http_version": 1.1, "domain_name": "example.org"},
        replace={"type": "HTTPS"},
        info=("lb_health_monitor_info", {"name": "check"}),
    ),
    Scenario(
        "lb_l7policy",
        given=LISTENER,
        key={"name": "moved", "listener": "http"},
        options={"redirect_url": "https://example.org/", "redirect_http_code": 301, "position": 9, "rules": [API_PATH]},
        bad=({"action": "REJECT"}, "redirect_url is for the action REDIRECT_TO_URL"),
        drift=change("update_l7_policy", redirect_url="https://example.org/other"),
        drifted=["redirect_http_code", "redirect_url"],
        update={
            "redirect_url": "https://example.org/new",
            "rules": [API_PATH | {"invert": True}, {"type": "header", "key": "A", "compare_type": "REGEX", "value": 1}],
        },
        info=("lb_l7policy_info", {"load_balancer": "lb"}),
    ),
    Scenario(
        "lb_l7rule",
        given=POLICY,
        key={"l7policy": "deny", **API_PATH},
        options={"invert": False},
        bad=({"type": "COOKIE"}, "needs a key"),
        drift=change("update_l7_rule", lambda made: [made["l7rule"]["l7policy_id"]], invert=True),
        drifted=["invert"],
        update={"invert": True, "tags": ["a"]},
        info=("lb_l7rule_info", {"l7policy": "deny", "listener": "http"}),
    ),
]
