"""A Magnum cluster and an unused template, as Magnum changes no template that is in use."""

from tests.support.magnum import GIVEN, TEMPLATE
from tests.support.scenario import network

SERVICES = ("magnum",)
COPIED = ("magnum",)
NOT_IN_USE = set()
LEFT_OUT = {"the http_proxy of coe_cluster_template 'min'."}
SURROUNDINGS = [*GIVEN, *network("min", "10.0.0.0/24")]


def minimal(project_name):
    return {
        "coe_cluster_template": ({"name": "min"}, TEMPLATE),
        "coe_cluster": ({"name": "min"}, {"cluster_template_id": "small"}),
    }


OPTIONS = {
    "coe_cluster": {"node_count": 2},
    "coe_cluster_template": {
        "fixed_network": "min",
        "fixed_subnet": "min",
        "dns_nameserver": "192.0.2.53",
        "volume_driver": "cinder",
        "docker_storage_driver": "overlay2",
        "docker_volume_size": 5,
        "insecure_registry": "registry.test:5000",
        "http_proxy": "http://proxy.test:3128",
        "https_proxy": "http://proxy.test:3128",
        "no_proxy": "192.0.2.1",
        "labels": {"by": "hand"},
        "is_floating_ip_enabled": False,
        "is_master_lb_enabled": True,
        "is_registry_enabled": True,
        "is_tls_disabled": True,
    },
}
ELSEWHERE = {
    "it is given, as Magnum changes no template without flavors": {
        "coe_cluster_template": ("flavor_id", "master_flavor_id"),
    },
    "it takes an admin, a driver for bare metal, or a keypair, which a copy's user would lack": {
        "coe_cluster_template": ("is_public", "server_type", "keypair_id"),
    },
    "an export cannot build a stack, so orchestration/test_stack_life.py changes it": {
        "stack": ("environment", "parameters", "tags"),
    },
}
