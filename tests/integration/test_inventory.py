"""The inventory plugin, through ansible-inventory and ansible-playbook."""

import copy
import json

import pytest
import yaml
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import InvalidInput
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.run_cache import RunCache
from ansible_collections.plumbline.cloud.plugins.plugin_utils._inventory import filters
from ansible_collections.plumbline.cloud.plugins.plugin_utils._inventory.servers import Selection, read_servers

from tests.lab.configuration import cloud_entry
from tests.support import faults
from tests.support.playbook import Ansible
from tests.support.scenario import network

pytestmark = pytest.mark.exhaustive

PLUGIN = {"plugin": "plumbline.cloud.openstack"}
TEMPLATE = "{{ 6 * 7 }}"
GRABBING = {"groups": "localhost,web,bastion,vault,cluster_prod,meta-tier_web,placeholder", "role": "vault"}
STRICT = {"ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED": "true"}


def server(name, **options):
    return {"server": {"name": name, "image": "cirros", "flavor": "m1.tiny", **options}}


@pytest.fixture(scope="module")
def servers(shared_modules):
    nics = [
        {"net-name": "back"},
        {"net-name": "front", "fixed_ip": "10.0.0.10", "floating_ip": "public", "access": True},
    ]
    entries = [
        *network("front", "10.0.0.0/24"),
        *network("back", "10.0.1.0/24"),
        {"router": {"name": "edge", "network": "public", "interfaces": ["front"]}},
        server("web", nics=nics, metadata={"tier": "web", "note": TEMPLATE, "groups": "blue, all"}, tags=["live"]),
        server("twin", network="back", twin_id="1", metadata=GRABBING),
        server("twin", network="back", twin_id="2"),
        server(TEMPLATE, nics=[]),
        {"volume": {"name": "data", "size": 1}},
        {"server_volume": {"server": "web", "volume": "data"}},
    ]
    shared_modules.run("topology", name="estate", resources=entries)
    return shared_modules.run("server_info")["servers"]


@pytest.fixture
def cloud(servers, shared_modules, proxy):
    return shared_modules.through(proxy).cloud


@pytest.fixture
def ansible(cloud, tmp_path):
    return Ansible(tmp_path, lab=cloud)


def attempt(ansible, config, *earlier_sources):
    source = ansible.write("openstack.yml", config if isinstance(config, str) else PLUGIN | config)
    arguments = (*(f"-i{one}" for one in (*earlier_sources, source)), "--list", "--output", "listing.json")
    return ansible.attempt(*arguments, program="ansible-inventory", environment=STRICT)


def listing(ansible, config, *earlier_sources):
    """The hosts' variables and the groups' hosts."""
    run = attempt(ansible, config, *earlier_sources)
    assert run.code == 0, run.output
    text = (ansible.directory / "listing.json").read_text()
    groups = json.loads(text, object_hook=lambda mapping: mapping.get("__ansible_unsafe", mapping))
    return groups.pop("_meta")["hostvars"], {name: group.get("hosts") for name, group in groups.items()}


def words(run):
    return " ".join(run.output.split())


def ids(servers, name):
    return sorted(one["id"] for one in servers if one["name"] == name)


def test_hosts_and_groups_from_a_file_saved_on_windows(ansible, servers):
    config = PLUGIN | {
        "expand_hostvars": True,
        "keyed_groups": [{"key": "openstack.tags", "prefix": "tag"}],
        "groups": {"reachable": "ansible_host is defined"},
        "compose": {"tier": "openstack.metadata.tier"},
    }
    hosts, groups = listing(ansible, "\ufeff" + yaml.safe_dump(config).replace("\n", "\r\n"))
    everyone = [*ids(servers, "twin"), "web"]
    assert sorted(hosts) == sorted(groups["lab"]) == sorted(groups["reachable"]) == everyone
    assert groups["tag_live"] == groups["blue"] == groups["meta-tier_web"] == ["web"]
    web = hosts["web"]
    assert web["ansible_host"] == web["openstack"]["access_ipv4"]
    assert web["ansible_host"].startswith("198.18.")
    assert (web["tier"], [volume["name"] for volume in web["openstack"]["volumes"]]) == ("web", ["data"])


def test_requests_do_not_grow_with_the_servers(ansible, proxy):
    hosts, groups = listing(ansible, {"server_filters": {"tags": ["live"]}, "private": True, "legacy_groups": False})
    assert {name: host["ansible_host"] for name, host in hosts.items()} == {"web": "10.0.0.10"}
    assert "lab" not in groups
    for_one = len(proxy.requests)
    hosts, groups = listing(ansible, {"show_all": True, "inventory_hostname": "uuid"})
    assert (len(hosts), len(groups["twin"])) == (4, 2)
    assert len(proxy.requests) - for_one <= for_one == 8  # a filter costs one, to look for cells that are down


@pytest.mark.guard
def test_text_from_the_cloud_stays_text_and_so_does_the_cache(ansible, proxy, servers):
    cache = {"cache": True, "cache_plugin": "jsonfile", "cache_connection": str(ansible.directory / "cache")}
    config = PLUGIN | cache | {"show_all": True, "use_names": True, "compose": {"note": "openstack.metadata.note"}}
    source = ansible.write("openstack.yml", config)
    seen = "{{ [inventory_hostname, ansible_host, openstack.metadata, note | default(''), group_names] }}"
    play = ansible.play([{"ansible.builtin.debug": {"msg": seen}}], hosts="all")

    def run_and_count():
        output = ansible.run("-i", source, play, environment=STRICT).output
        assert output.count(f'"{TEMPLATE}"') == 3
        assert f"ok: [{ids(servers, TEMPLATE)[0]}]" in output
        assert 'meta-note_42"' not in output
        return len(proxy.requests)

    assert run_and_count() == run_and_count()
    hosts = listing(ansible, config | {"server_filters": {"metadata": {"tier": "web"}}})[0]
    assert list(hosts) == ["web"]  # other options do not get the cached answer


@pytest.mark.guard
def test_an_unreadable_region_is_an_error_unless_allowed(cloud, tmp_path):
    ansible = Ansible(tmp_path)
    spread = copy.deepcopy(cloud)
    spread["regions"] = [spread.pop("region_name"), "Nowhere"]
    ansible.write("other/clouds.yaml", {"clouds": {"lab": spread, "again": cloud, "incomplete": {}}})
    config = {"clouds_yaml_path": ["missing.yaml", "other/clouds.yaml"], "only_clouds": ["lab", "again"]}

    run = attempt(ansible, config)
    assert run.code != 0
    assert "Cannot read cloud 'lab', region 'Nowhere'" in words(run)

    hosts, groups = listing(ansible, config | {"fail_on_errors": False})
    assert "web" in hosts
    assert groups["lab"] == groups["again"]


def test_a_failed_read_of_addresses_is_not_a_server_without_any(ansible, proxy):
    proxy.add(faults.answer(403, {"NeutronError": {"message": "Not today"}}), path="/floatingips")
    run = attempt(ansible, {})
    assert run.code != 0
    assert "Not today" in words(run)


def test_a_mistyped_option_is_refused(ansible, proxy):
    run = attempt(ansible, {"only_cloud": ["lab"]})
    assert run.code != 0
    assert "Did you mean 'only_clouds'?" in words(run)
    assert proxy.requests == []


def test_an_empty_option_does_not_select_everything(ansible, proxy):
    for config in ({"only_clouds": None}, {"clouds_yaml_path": [""]}, {"server_filters": {"name": ""}}):
        run = attempt(ansible, config)
        assert run.code != 0
        assert "is empty" in words(run)
    assert proxy.requests == []


def test_metadata_takes_over_no_host_or_group(ansible):
    static = ansible.write("static.ini", "[vault]\nbastion\n[placeholder]\n")
    keyed = [{"key": "openstack.metadata.role", "separator": "", "parent_group": "keyed"}]
    keyed += [{"key": "openstack.status", "separator": "", "parent_group": "states"}]
    hosts, groups = listing(ansible, {"keyed_groups": keyed}, static)
    (grabbing,) = (name for name, host in hosts.items() if host.get("openstack", {}).get("metadata") == GRABBING)
    assert groups.keys().isdisjoint({"localhost", "web", "bastion", "cluster_prod", "keyed"})
    assert (groups["vault"], groups["meta-tier_web"], groups["placeholder"]) == (["bastion"], ["web"], [grabbing])
    assert "states" in groups
    assert grabbing in groups["ACTIVE"]


@pytest.mark.parametrize("static", ["web ansible_host=192.0.2.1", "[web]\nother ansible_host=192.0.2.1"])
def test_a_server_named_like_a_static_host_or_group_goes_by_its_id(ansible, servers, static):
    hosts = listing(ansible, {}, ansible.write("static.ini", static))[0]
    assert hosts["other" if "other" in static else "web"] == {"ansible_host": "192.0.2.1"}
    assert hosts[ids(servers, "web")[0]]["openstack"]["name"] == "web"


def test_two_sources_of_the_plugin_share_hosts_and_groups(ansible):
    earlier = ansible.write("live.openstack.yml", PLUGIN | {"server_filters": {"tags": ["live"]}})
    hosts, groups = listing(ansible, {}, earlier)
    assert "web" in hosts
    assert len(hosts) == len(groups["lab"]) == 3


def test_a_cloud_that_now_means_another_project_gets_no_cached_hosts(ansible, project):
    config = {"cache": True, "cache_plugin": "jsonfile", "cache_connection": str(ansible.directory / "cache")}
    assert "web" in listing(ansible, config)[0]
    ansible.write("test-clouds.yaml", {"clouds": {"lab": project.cloud}})
    assert listing(ansible, config)[0] == {}


def test_entries_and_regions_without_servers_are_passed_over_unless_named(cloud, proxy, tmp_path):
    def add_regions(body):
        for service in body["token"].get("catalog", ()):
            regions = {"glance": ["Storage", "Far"], "nova": ["Far"], "neutron": ["Far"]}.get(service["name"], ())
            (public,) = (one for one in service["endpoints"] if one["interface"] == "public")
            url = public["url"].replace("127.0.0.1", "localhost")
            service["endpoints"] += [public | {"region": one, "region_id": one, "url": url} for one in regions]

    proxy.add(faults.edit_json(add_regions), path="/auth/tokens")
    system = {key: value for key, value in cloud_entry("admin")["auth"].items() if not key.startswith("project")}
    listed = {"auth": cloud["auth"], "regions": ["RegionOne", "Storage", "Nowhere"]}
    ansible = Ansible(
        tmp_path, system={"auth": system | {"system_scope": "all"}}, lab=listed, all_={"auth": cloud["auth"]}
    )
    groups = listing(ansible, {})[1]
    assert all("web" in groups[name] for name in ("lab_RegionOne", "all__RegionOne", "all__Far"))

    refusal = words(attempt(ansible, {"only_clouds": ["system", "lab"]}))
    assert "Cannot read cloud 'system': its credentials are not scoped to a project" in refusal
    assert "region 'Nowhere': the catalog has no such region" in refusal
    assert "region 'Storage'" not in refusal


@pytest.mark.parametrize(
    ("given", "highest", "refusal"),
    [
        ({"compute_host": "none"}, "2.95", "ignore compute_host .* the role `admin`"),
        ({"key_name": "none"}, "2.79", "ignore key_name .* microversion 2.83"),
        ({"locked": True}, "2.60", "ignore locked .* microversion 2.73"),
        ({"project_id": "other"}, "2.95", "without `all_projects: true`"),
    ],
)
def test_a_filter_that_nova_would_ignore_is_refused(cloud, proxy, given, highest, refusal):
    proxy.add(faults.cap_microversion(highest), service="nova")
    with pytest.raises(InvalidInput, match=refusal):
        read_servers({"cloud": cloud}, Selection(False, False, given, 900), RunCache())


def test_the_filters_that_pass_do_filter(cloud):
    for entry, all_projects, given in ((cloud, False, "key_name"), (cloud_entry("admin"), True, "compute_host")):
        assert read_servers({"cloud": entry}, Selection(all_projects, False, {given: "none"}, 900), RunCache()) == []
    with pytest.raises(InvalidInput, match="Did you mean 'status'"):
        filters.check({"statu": "ACTIVE"})


def test_a_template_names_the_hosts(ansible, servers):
    template = "{{ openstack.name }}.{{ openstack.cloud.name }}"
    run = attempt(ansible, {"hostname_template": template, "show_all": True})
    first, second = ids(servers, "twin")
    assert f"Server {first} goes by its id and not by 'twin.lab', as server {second} in the same project" in words(run)
    hosts = json.loads((ansible.directory / "listing.json").read_text())["_meta"]["hostvars"]
    assert set(hosts) == {"web.lab", first, second, *ids(servers, TEMPLATE)}
    assert "hostname_template fails for server" in words(
        attempt(ansible, {"hostname_template": "{{ openstack.nmae }}"})
    )
