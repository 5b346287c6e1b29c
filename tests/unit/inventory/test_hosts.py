import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._pools.machines import membership
from ansible_collections.plumbline.cloud.plugins.plugin_utils._inventory import hosts
from hypothesis import given, settings
from hypothesis import strategies as st

IDS = ("id0", "id1", "id2", "id3")
NAMES = st.sampled_from(["web", "db", "localhost", "all", "", "{{ x }}", "{% x %}", "#jinja2:", *IDS])


def placed(key, project="p0", region="One"):
    return {"id": key, "project_id": project, "cloud": {"name": "lab", "region": region}}


@pytest.mark.parametrize(
    ("place", "words"),
    [
        ({}, "server id1 in the same project has"),
        ({"project": "p1"}, "server id1 in another project, p1 of cloud 'lab', has"),
        ({"region": "Two"}, "server id1 in another region, 'Two' of cloud 'lab', has"),
    ],
)
def test_a_namesake_is_named_with_its_place(place, words):
    obstacles = hosts.name_obstacles([placed("id0"), placed("id1", **place)], {"id0": "db", "id1": "db"}, {})
    assert words in obstacles["id0"]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(NAMES, max_size=len(IDS)))
def test_every_server_gets_a_harmless_name_of_its_own(names):
    wanted = dict(zip(IDS, names, strict=False))
    obstacles = hosts.name_obstacles([placed(key) for key in wanted], wanted, {})
    chosen = {key: key if key in obstacles else name for key, name in wanted.items()}
    assert len(set(chosen.values())) == len(names)
    assert set(chosen.values()) <= {"web", "db", *IDS}
    assert ("web" in chosen.values()) == (names.count("web") == 1)


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(), st.text())
def test_no_group_is_a_template_or_a_pattern(name, text):
    server = {
        "id": "id0",
        "name": name,
        "cloud": {"name": "lab"},
        "availability_zone": None,
        "flavor": {"original_name": "m1.tiny"},
        "metadata": {"group": "all", "groups": text, "note": f"{{{{ {text} }}}}"},
    }
    groups = hosts.derived_groups(server) | hosts.requested_groups(server, by_name=True)
    assert {"lab", "instance-id0", "flavor-m1.tiny"} <= groups
    assert "" not in groups
    assert not set("".join(groups)) & set("{}%#,:!&*[] ")


@pytest.mark.parametrize(("only_ipv4", "expected"), [(False, "2001:db8::1"), (True, "")])
def test_a_server_with_only_ipv6(only_ipv4, expected):
    server = {"access_ipv4": "", "access_ipv6": "2001:db8::1", "private_v4": ""}
    assert hosts.address(server, private=True, only_ipv4=only_ipv4) == expected


def test_machines_are_grouped_by_cluster_and_pool():
    machine = membership({"cluster": "prod%20eu", "pool": "gpu-1", "owner": "infra"})
    assert hosts.cluster_groups(machine) == {"cluster_prod_eu", "pool_gpu_1", "cluster_prod_eu_pool_gpu_1"}
    assert hosts.cluster_groups(membership({"owner": "shop"})) == {"cluster_shop"}
    assert hosts.cluster_groups(membership({})) == set()
