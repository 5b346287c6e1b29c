from tests.support.scenario import Scenario

PROFILES = [{"lb_flavor_profile": {"name": f"PROJECT-{letter}", "provider": "amphora"}} for letter in "ab"]

SCENARIOS = [
    Scenario(
        "lb_flavor_profile",
        key={"name": "PROJECT"},
        options={"provider_name": "amphora", "flavor_data": {"loadbalancer_topology": "SINGLE"}},
        bad=({"flavor_data": ["SINGLE"]}, "must be a mapping"),
        drift=lambda sdk, made: sdk.load_balancer.update_flavor_profile(made["id"], flavor_data="{}"),
        drifted=["flavor_data"],
        update={"flavor_data": {"loadbalancer_topology": "ACTIVE_STANDBY"}},
        info=("lb_flavor_profile_info", {"name": "PROJECT"}),
        admin=True,
    ),
    Scenario(
        "lb_flavor",
        given=PROFILES,
        key={"name": "PROJECT"},
        options={"flavor_profile": "PROJECT-a", "description": "Small", "enabled": True},
        bad=({"flavor_profile": "none"}, "no lb_flavor_profile 'none'"),
        drift=lambda sdk, made: sdk.load_balancer.update_flavor(made["id"], is_enabled=False),
        drifted=["is_enabled"],
        update={"description": "", "enabled": False},
        replace={"flavor_profile": "PROJECT-b"},
        info=("lb_flavor_info", {"name": "PROJECT"}),
        admin=True,
    ),
]
