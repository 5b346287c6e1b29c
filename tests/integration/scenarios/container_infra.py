from tests.lab.services.magnum import call_magnum
from tests.lab.steps import wait_for
from tests.support.magnum import GIVEN, IMAGE, TEMPLATE
from tests.support.scenario import Scenario


def change_flavor(sdk, made):
    patch = [{"op": "replace", "path": "/flavor_id", "value": "m1.small"}]
    call_magnum(sdk, "PATCH", f"/clustertemplates/{made['id']}", patch)


def resize(sdk, made):
    path = f"/clusters/{made['id']}"
    call_magnum(sdk, "POST", f"{path}/actions/resize", {"node_count": 5})
    wait_for("the resize", lambda: call_magnum(sdk, "GET", path)["status"] == "UPDATE_COMPLETE")


SCENARIOS = [
    Scenario(
        "coe_cluster_template",
        given=[{"image": IMAGE}],
        key={"name": "small"},
        options=TEMPLATE | {"external_network_id": "public", "labels": "kube_tag:v1.31.1", "no_proxy": "192.0.2.1"},
        bad=({"image_id": "cirros"}, "lacks the property os_distro"),
        drift=change_flavor,
        drifted=["flavor_id"],
        update={"labels": {"auto_healing_enabled": True, "note": "it's"}, "no_proxy": False, "is_tls_disabled": True},
        info=("coe_cluster_template_info", {"name": "sm*"}),
        services=("magnum",),
    ),
    Scenario(
        "coe_cluster",
        given=GIVEN,
        key={"name": "shop"},
        options={"cluster_template_id": "small", "node_count": 2, "labels": {"kube_tag": "v1.31.1"}},
        bad=({"labels": "kube_tag"}, "must be a mapping"),
        drift=resize,
        drifted=["node_count"],
        update={"node_count": 0},
        replace={"master_count": 3},
        info=("coe_cluster_info", {"name": "shop"}),
        services=("magnum",),
    ),
]
