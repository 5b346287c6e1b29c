import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import InvalidInput
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.declaration import declare
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.compute.server.server import Server

SERVER = Server()


def declared(**options):
    return declare(SERVER, {"name": "web1", **options}).values


@pytest.mark.parametrize(
    "nics",
    [
        [{"net-name": "a", "v4-fixed-ip": "10.0.0.5"}, {"port-name": "p"}, "b"],
        "net-name=a, v4-fixed-ip=10.0.0.5, port-name=p,b",
        ["net-id=a,fixed_ip=10.0.0.5,port-id=p", {"uuid": "b"}],
        ["net-id=a", "fixed_ip=10.0.0.5", "port-id=p", "net-id=b"],
    ],
)
def test_every_spelling_of_nics_keeps_them_all_in_order(nics):
    assert declared(nics=nics)["nics"] == [{"network": "a", "fixed_ip": "10.0.0.5"}, {"port": "p"}, {"network": "b"}]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"network": "a", "nics": []}, "network or nics"),
        ({"nics": [{"fixed_ip": "10.0.0.5"}]}, "either a network or a port"),
        ({"nics": [{"port": "p", "fixed_ip": "10.0.0.5"}]}, "its own addresses"),
        ({"nics": [{"port": "p"}, {"port-name": "p"}]}, "listed twice"),
        ({"nics": [{"network": name, "access": True} for name in "ab"]}, "only one may have"),
        ({"nics": [{"network": "a", "floating_ip": True}]}, "external network or an address"),
        ({"floating_ips": ["192.0.2.1"], "floating_ip_pools": ["public"]}, "only one of"),
        ({"flavor": "m1.tiny", "flavor_ram": 512}, "flavor or flavor_ram"),
        ({"boot_volume": "root", "image": "cirros"}, "leave out image"),
        ({"boot_volume": "root", "volumes": ["root"]}, "leave out the boot volume"),
        ({"image": "old (deprecated)", "image_exclude": "(deprecated)"}, "image_exclude"),
        ({"userdata": {"ignition": {"version": "3.4.0"}}}, "to_json"),
    ],
)
def test_options_that_contradict_each_other_are_refused(options, cause):
    with pytest.raises(InvalidInput, match=cause):
        declared(**options)


def test_empty_lists_do_not_undo_another_way_of_asking_for_a_floating_ip():
    assert declared(auto_ip=True, floating_ips=[], floating_ip_pools=[]) == {"name": "web1", "auto_ip": True}
    assert declared(auto_ip=False, floating_ips=[]) == {"name": "web1", "floating_ips": []}
