from tests.integration.scenarios.load_balancer_flavors import PROFILES
from tests.support.replacement import Replacement

REPLACEMENTS = [
    Replacement(
        "lb_flavor",
        given=PROFILES,
        key={"name": "PROJECT"},
        samples={"flavor_profile": "PROJECT-a", "description": "Small", "is_enabled": False},
        change={"flavor_profile": "PROJECT-b"},
        admin=True,
    ),
]
