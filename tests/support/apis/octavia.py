from tests.support.api import HOLDING, LIFE, Api


def read(reader):
    paths = {"loadbalancer": "loadbalancers", "lb_listener": "listeners", "lb_pool": "pools"}
    paths |= {"lb_health_monitor": "healthmonitors", "lb_l7policy": "l7policies"}
    nested = {"lb_pool": ("lb_member", "members"), "lb_l7policy": ("lb_l7rule", "rules")}
    for kind, path in paths.items():
        for row in reader.get("octavia", f"/lbaas/{path}?project_id={reader.project.id}"):
            yield kind, row
            if kind in nested and row[nested[kind][1]]:
                children = reader.get("octavia", f"/lbaas/{path}/{row['id']}/{nested[kind][1]}")
                yield from ((nested[kind][0], child) for child in children)
    for kind, path in (("lb_flavor", "flavors"), ("lb_flavor_profile", "flavorprofiles")):
        yield from ((kind, row) for row in reader.named_after_project("octavia", f"/lbaas/{path}"))
    yield from reader.quota("octavia", "/lbaas/quotas")


API = Api(
    "load-balancer",
    read,
    prefix="/v2",
    reach={
        "lb_l7policy": {"rules": "lb_l7rule.*"},
        "lb_pool": {"members": "lb_member.*", "listener": "lb_listener.default_pool_id"},
        "loadbalancer": {LIFE: f"port.* {HOLDING}"},
    },
    derived={
        "lb_l7policy": "rules",
        "lb_listener": "l7policies",
        "lb_pool": "members listeners healthmonitor_id",
        "loadbalancer": "listeners pools",
        "quota": "loadbalancer healthmonitor",  # Octavia's older spellings
    },
    resent={"lb_l7policy": {"redirect_http_code"}},
    # The project's own user may lack Octavia's role.
    needs_admin=True,
)
