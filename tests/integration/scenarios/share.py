from tests.lab.services.manila import call_manila
from tests.lab.steps import wait_for
from tests.support.scenario import Scenario, network


def make_writable(sdk, made):
    path = f"/share-access-rules/{made['id']}"
    call_manila(sdk, "PUT", path, update_access={"access_level": "rw"})
    wait_for("the rule", lambda: call_manila(sdk, "GET", path)["access"]["state"] == "active")


SCENARIOS = [
    Scenario(
        "share",
        key={"name": "files"},
        options={"size": 1, "description": "Uploads", "metadata": {"team": "shop", "a.b": "c"}},
        bad=({"metadata": {"team": ""}}, "takes no empty value"),
        drift=lambda sdk, made: call_manila(sdk, "PUT", f"/shares/{made['id']}", share={"display_description": "x"}),
        drifted=["description"],
        update={"size": 2, "description": "", "metadata": {"tier": "gold"}},
        replace={"share_protocol": "cifs"},
        info=("share_info", {"name": "files", "status": "available"}),
        services=("manila",),
    ),
    Scenario(
        "share_access",
        given=[{"share": {"name": "files", "size": 1}}],
        key={"share": "files", "access_to": "192.0.2.7/32"},
        options={"access_level": "ro"},
        bad=({"access_to": "192.0.2.7/24"}, "without host bits"),
        drift=make_writable,
        drifted=["access_level"],
        update={"access_level": "rw"},
        info=("share_access_info", {"share": "files"}),
        services=("manila",),
    ),
    Scenario(
        "share_network",
        given=[*network("a", "10.0.0.0/24"), *network("b", "10.0.1.0/24")],
        key={"name": "files"},
        options={"subnet": "a", "description": "For uploads"},
        bad=({"subnet": "c"}, "there is no subnet 'c'"),
        drift=lambda sdk, made: call_manila(
            sdk, "PUT", f"/share-networks/{made['id']}", share_network={"description": "x"}
        ),
        drifted=["description"],
        update={"description": ""},
        replace={"subnet": "b"},
        info=("share_network_info", {"name": "files"}),
        services=("manila",),
    ),
    Scenario(
        "share_type",
        key={"name": "PROJECT"},
        options={"driver_handles_share_servers": False, "extra_specs": {"snapshot_support": True, "a.b": "c"}},
        bad=({"extra_specs": {"driver_handles_share_servers": True}}, "with another value"),
        drift=lambda sdk, made: call_manila(sdk, "POST", f"/types/{made['id']}/extra_specs", extra_specs={"x": "y"}),
        drifted=["extra_specs"],
        update={"description": "Fast", "is_public": False, "driver_handles_share_servers": True, "extra_specs": {}},
        admin=True,
        services=("manila",),
    ),
]
