from tests.lab.layout import COMPUTES
from tests.support.scenario import Scenario

OWN = "PROJECT-own"  # the scenario's project and its user already have the plain name
SERVICE = {"name": OWN, "type": OWN}

SCENARIOS = [
    Scenario(
        "project",
        admin=True,
        key={"name": OWN},
        options={"domain": "Default", "description": "first", "properties": {"cost": 41, "tier": "gold"}},
        bad=({"properties": {"enabled": False}}, "keeps these keys for itself: enabled"),
        drift=lambda sdk, made: sdk.identity.patch(f"/projects/{made['id']}", json={"project": {"stray": "yes"}}),
        drifted=["extra_specs"],
        update={"description": "", "enabled": False, "properties": {}},
        info=("project_info", {"name": OWN, "domain": "default", "filters": {"is_enabled": True}}),
    ),
    Scenario(
        "identity_user",
        admin=True,
        key={"name": OWN},
        options={"domain": "default", "email": "a@example.com", "default_project": "PROJECT"},
        bad=({"update_password": "always"}, "needs a password"),
        drift=lambda sdk, made: sdk.identity.update_user(made["id"], email="b@example.com"),
        drifted=["email"],
        update={
            "description": "new",
            "default_project": False,
            "enabled": False,
            "ignore_lockout_failure_attempts": True,
        },
        info=("identity_user_info", {"name": OWN, "domain": "Default"}),
    ),
    Scenario(
        "identity_role",
        admin=True,
        key={"name": OWN},
        options={"description": "first"},
        bad=({"name": "reader "}, "no space at either end"),
        drift=lambda sdk, made: sdk.identity.update_role(made["id"], description="other"),
        drifted=["description"],
        update={"description": ""},
        info=("identity_role_info", {"name": OWN}),
    ),
    Scenario(
        "role_assignment",
        admin=True,
        given=[{"identity_user": {"name": OWN}}],
        key={"user": OWN, "role": "reader", "project": "PROJECT"},
        options={"domain": "default"},
        bad=({"role": "raeder"}, "Did you mean 'reader'?"),
        drift=lambda sdk, made: sdk.identity.unassign_project_role_from_user(
            *(made["role_assignment"][f"{part}_id"] for part in ("project", "user", "role"))
        ),
        drifted=None,
    ),
    Scenario(
        "catalog_service",
        admin=True,
        key={"name": OWN},
        options={"service_type": OWN, "description": "first"},
        bad=({"service_type": " "}, "type: is empty"),
        drift=lambda sdk, made: sdk.identity.update_service(made["id"], description="other"),
        drifted=["description"],
        update={"description": "second", "enabled": False},
        info=("catalog_service_info", {"name": OWN}),
    ),
    Scenario(
        "endpoint",
        admin=True,
        given=[{"catalog_service": SERVICE | {"enabled": False}}],  # which keeps it out of other tests' catalogs
        key={"service": OWN, "endpoint_interface": "internal"},
        options={"url": "https://one.example.com/v1/%(project_id)s"},
        bad=({"url": "one.example.com:8774"}, "is not a URL"),
        drift=lambda sdk, made: sdk.identity.update_endpoint(made["id"], url="https://other.example.com"),
        drifted=["url"],
        update={"url": "https://two.example.com", "enabled": False},
    ),
    Scenario(
        "quota",
        admin=True,
        first_action="update",
        key={"name": "PROJECT"},
        options={"cores": 7, "injected_files": 2, "port": 70, "volumes": 7, "loadbalancer": 7},
        bad=({"cores": -2}, "cores: must be from -1"),
        drift=lambda sdk, made: sdk.network.update_quota(made["id"], ports=71),
        drifted=["ports"],
        update={"cores": 0, "health_monitors": 3, "volumes": -1},
    ),
    Scenario(
        "host_aggregate",
        admin=True,
        key={"name": OWN},
        options={"hosts": [COMPUTES[0]], "metadata": {"ssd": True, "rack": 4}},
        bad=({"hosts": [f"{COMPUTES[0]}x"]}, "there is no compute host"),
        drift=lambda sdk, made: sdk.compute.set_aggregate_metadata(made["id"], {"stray": "yes"}),
        drifted=["metadata"],
        update={"hosts": [COMPUTES[1]], "metadata": {"SSD": "yes"}},
        info=("host_aggregate_info", {"name": OWN}),
    ),
]
