from tests.support.magnum import GIVEN
from tests.support.replacement import Replacement
from tests.support.scenario import PUBLIC_KEY

REPLACEMENTS = [
    Replacement(
        "coe_cluster",
        given=[*GIVEN, {"keypair": {"name": "ops", "public_key": PUBLIC_KEY}}],
        key={"name": "shop"},
        samples={
            "cluster_template_id": "small",
            "node_count": 2,
            "master_count": 3,
            "flavor_id": "m1.small",
            "master_flavor_id": "m1.small",
            "keypair": "ops",
            "labels": {"kube_tag": "v1.31.1", "grafana_admin_passwd": "correct horse"},
            "is_floating_ip_enabled": False,
        },
        unsampled={"discovery_url": "Each cluster needs one of its own."},
        change={"master_count": 5},
        follows=("coe_cluster.flavor_id", "coe_cluster.master_flavor_id"),  # the same flavors, by id
        services=("magnum",),
    ),
]
