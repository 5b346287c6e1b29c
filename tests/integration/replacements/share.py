from tests.support.replacement import Replacement
from tests.support.scenario import network

REPLACEMENTS = [
    Replacement(
        "share",
        key={"name": "files"},
        samples={
            "size": 2,
            "description": "Uploads",
            "metadata": {"team": "shop"},
            "share_type": "default",
            "availability_zone": "nova",
        },
        unsampled={
            "is_public": "Only an admin may set it.",
            "share_network": "It takes a share server, which test_shares.py has.",
            "share_access": "No rule suits both protocols. test_shares.py replaces a share that has one.",
        },
        change={"share_protocol": "CIFS"},
        follows=("share.share_proto",),
        services=("manila",),
    ),
    Replacement(
        "share_network",
        given=network("a", "10.0.0.0/24"),
        key={"name": "files"},
        samples={"description": "For uploads", "network": "a", "subnet": "a"},
        change={"availability_zone": "nova"},
        follows=("share_network.share_network_subnets",),
        is_killed=False,
        services=("manila",),
    ),
]
