import hashlib
import json
import subprocess
from urllib.parse import unquote, urlsplit

import pytest
from ansible.errors import AnsibleFilterError
from ansible_collections.plumbline.cloud.plugins.plugin_utils._nova_ha.clients import nova_ha_clients
from ansible_collections.plumbline.cloud.plugins.plugin_utils._nova_ha.firewall import nova_ha_firewall
from ansible_collections.plumbline.cloud.plugins.plugin_utils._nova_ha.layout import nova_ha_layout
from ansible_collections.plumbline.cloud.plugins.plugin_utils._nova_ha.registration import nova_ha_registration
from ansible_collections.plumbline.cloud.plugins.plugin_utils._nova_ha.secrets import fernet_key, needed_secrets
from ansible_collections.plumbline.cloud.plugins.plugin_utils._nova_ha.services import RELATIONS

SECRETS = {name: f"hush@:/,%$#{name:x<32}" for name in needed_secrets(RELATIONS, registers=True, pacemaker=False)}
SECRETS["queue"] = "hush@:,%$#"
SETTINGS = {
    "networks": {"public": "192.0.2.0/24", "internal": "10.0.0.0/24", "database": "10.0.1.0/24"},
    "vips": "192.0.2.10 10.0.0.10",
    "secrets": SECRETS,
    "existing": {},
    "region": "RegionOne",
    "hostnames": {},
    "tls": {},
    "vip_manager": "keepalived",
    "package_origin": "distro",
    "worker_multiplier": None,
    "threads": 16,
    "console_protocol": "novnc",
    "console_proxy_address": "local",
    "network_backend": "ovn",
    "provider_networks": {},
    "dns_servers": [],
    "left_out": [],
    "hypervisors": ["compute"],
}
ORIGIN = {"uris": "https://example.org/debian", "suites": ["trixie-epoxy"], "components": "main"}
EVERYTHING = {
    "database": {"server": "127.0.0.1:6446"},
    "queue": {"servers": ["mq1", "mq2:5673"], "user": "a@b", "vhost": "open/stack"},
    "memcached": {"servers": ["cache"]},
    "keystone": {"url": "https://id.example/v3", "register": False},
    "placement": {},
    "glance": {"url": "https://images.example"},
    "neutron": {},
}


def held(*addresses):
    return {f"{address}/24": "eth" for address in addresses}


def facts(number, **changes):
    return {
        "addresses": held(f"192.0.2.{number}", f"10.0.0.{number}", f"10.0.1.{number}"),
        "distribution": "Debian",
        "version": "13",
        "nodename": f"host{number}",
        "processors": 8,
        "neutron_agents": [],
        "has_ovn_database": False,
        "resolvers": [],
        "authority": None,
        "credential_key": None,
    } | changes


def layout(count=3, first=None, last=None, compute=None, **changes):
    controllers = {f"ctl{number}": facts(number) for number in range(1, count + 1)}
    for host, differences in {"ctl1": first, "ctl3": last}.items():
        if differences:
            controllers[host] |= differences
    computes = {"compute": facts(9, addresses=held("10.0.0.9")) | (compute or {})}
    return nova_ha_layout(SETTINGS | changes, controllers, computes)


def test_each_purpose_uses_its_network():
    found = layout()
    assert found["members"]["database"]["ctl2"] == "10.0.1.2"
    assert found["servers"]["memcached"][1] == "10.0.0.2:11211"
    assert found["urls"]["nova"]["public"] == "http://192.0.2.10:8774/v2.1"
    assert found["urls"]["nova"]["admin"] == "http://10.0.0.10:8774/v2.1"
    assert found["console_url"] == "http://192.0.2.10:6080/vnc_lite.html"
    assert "hush" not in json.dumps(found)


def test_holding_the_virtual_ip_changes_nothing():
    assert layout(first={"addresses": held("10.0.0.10") | facts(1)["addresses"]}) == layout()


@pytest.mark.parametrize(("multiplier", "workers"), [(None, 4), (0, 1), (0.01, 1), ("0.3", 2), (2, 16)])
def test_workers_are_counted_as_by_the_charm(multiplier, workers):
    assert layout(worker_multiplier=multiplier)["workers"]["ctl1"] == workers


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"count": 2}, "even database"),
        ({"count": 0}, "no controller"),
        ({"vips": ["192.0.2.10", "10.9.0.10"]}, "10.9.0.10 is in none of"),
        ({"vips": ["10.0.0.10"]}, "exactly one address in 192.0.2.0/24"),
        ({"vips": ["192.0.2.10", "10.0.0.255"]}, "broadcast"),
        ({"vips": ["192.0.2.10", "10.0.0.2"]}, "ctl2's own address"),
        ({"vips": ["192.0.2.10/24"]}, "without a prefix length"),
        ({"networks": {"internal": "10.0.0.1/24"}}, "host bits set"),
        ({"networks": {"internal": "10.0.0.0/24", "pubilc": "192.0.2.0/24"}}, "Did you mean 'public'?"),
        ({"secrets": SECRETS | {"nova": " ", "queue": None}}, "lacks queue, nova."),
        ({"secrets": SECRETS | {"admin": "hush\r\n"}}, "admin holds a line break"),
        ({"secrets": SECRETS | {"admin": 123}}, "admin is not text"),
        ({"secrets": SECRETS | {"keystone_tokens": "hush"}}, "at least 32"),
        ({"secrets": SECRETS | {"nova_database": "hushé"}}, "only ASCII"),
        ({"secrets": SECRETS | {"queue": "hush/"}}, "may not hold a slash"),
        ({"vip_manager": "pacemaker"}, "lacks corosync"),
        ({"first": {"addresses": held("10.0.0.1")}}, "ctl1 has no address in 192.0.2.0/24"),
        ({"first": {"distribution": "Ubuntu"}}, "ctl1 runs Ubuntu"),
        ({"first": {"nodename": "host2"}}, "both called host2"),
        ({"region": "a\n[b]"}, "nova_ha_region"),
        ({"console_proxy_address": "http://a"}, "not a host name"),
        ({"package_origin": "cloud:jammy-yoga"}, "is distro, or an apt source"),
        ({"package_origin": ORIGIN | {"uris": None}}, "is distro, or an apt source"),
        ({"package_origin": ORIGIN | {"uris": "example.org/debian"}}, "takes URIs"),
        ({"package_origin": ORIGIN | {"components": None}}, "needs components"),
        ({"package_origin": ORIGIN | {"suites": "./"}}, "Then it has none"),
        ({"package_origin": ORIGIN | {"signed_by": "key.gpg"}}, "absolute path"),
        ({"vips": None}, "exactly one address"),
        ({"worker_multiplier": -1}, "negative"),
        ({"existing": {"database": {"server": "mysql://a:hush@b"}}}, "HOST or HOST:PORT"),
        ({"existing": {"keystone": {"url": "id.example"}}}, "start with http"),
        ({"tls": {"certificate": "/etc/vip.pem"}}, "both certificate and key"),
        ({"tls": {"ca": "/etc/ca.pem"}}, "nova_ha_tls.ca is not a PEM certificate"),
        ({"existing": {"database": {"server": "db", "ca": "é"}}}, "nova_ha_existing.database.ca is not a PEM"),
        ({"first": {"version": "12"}}, "ctl1 runs Debian 12"),
        ({"compute": {"version": "14"}}, "compute runs a newer Debian"),
        ({"compute": {"version": ""}, "first": {"version": "14"}}, "compute runs a newer Debian"),
        ({"compute": {"neutron_agents": ["neutron-openvswitch-agent"]}}, "Set nova_ha_network_backend to agents"),
        ({"last": {"credential_key": "0" * 64}}, "not the secret of ctl3"),
        ({"first": {"authority": "a"}, "last": {"authority": "b"}}, "do not all have the same"),
        ({"last": {"has_ovn_database": True}, "network_backend": "agents"}, "ctl3 has OVN's databases"),
        ({"left_out": ["ctl2"]}, "must include every controller, but lacks ctl2"),
        ({"dns_servers": ["dns.example"]}, "nova_ha_dns_servers takes IP addresses"),
        ({"dns_servers": ["127.0.0.53"]}, "that a guest can reach"),
        ({"provider_networks": {"a:b": "eth2"}}, "nova_ha_provider_networks needs names"),
        ({"networks": SETTINGS["networks"] | {"tunnel": "10.0.7.0/24"}}, "compute has no address in 10.0.7.0/24"),
    ],
)
def test_bad_input_is_refused_by_its_cause(changes, message):
    with pytest.raises(AnsibleFilterError) as refusal:
        layout(**changes)
    assert message in str(refusal.value)
    assert "hush" not in str(refusal.value)


def test_the_credential_key_in_use_is_accepted():
    in_use = hashlib.sha256(fernet_key(SECRETS["keystone_credentials"]).encode()).hexdigest()
    assert layout(first={"credential_key": in_use}) == layout()


def test_the_authority_is_created_only_where_no_controller_has_it():
    assert layout()["authority_host"] == "ctl1"
    assert layout(last={"authority": "a"})["authority_host"] == "ctl3"


def test_a_later_run_may_leave_controllers_out():
    assert layout(first={"authority": "a"}, left_out=["ctl1", "ctl2", "ctl3"]) == layout()


@pytest.mark.parametrize(
    ("given", "resolvers", "announced"),
    [
        ([], ["127.0.0.53", "192.0.2.53", "::1", "fe80::1%eth0", "nonsense"], ["192.0.2.53", "::"]),
        ([], ["127.0.0.1"], ["0.0.0.0", "::"]),
        ([" 192.0.2.1", "2001:db8::1"], ["192.0.2.53"], ["192.0.2.1", "2001:db8::1"]),
    ],
)
def test_guests_get_only_resolvers_that_they_can_reach(given, resolvers, announced):
    assert layout(first={"resolvers": resolvers}, dns_servers=given)["dns_servers"] == announced


def test_own_agents_can_be_kept():
    found = layout(compute={"neutron_agents": ["neutron-openvswitch-agent"]}, network_backend="agents")
    assert (found["network_backend"], found["tunnel"]) == ("agents", {})


def test_only_hypervisors_need_the_tunnel_network():
    networks = SETTINGS["networks"] | {"tunnel": "10.0.7.0/24"}
    found = layout(networks=networks, compute={"addresses": held("10.0.0.9", "10.0.7.9")})
    assert found["tunnel"] == {"compute": "10.0.7.9"}
    assert layout(hypervisors=["compute", "ctl2"])["tunnel"] == {"compute": "10.0.0.9", "ctl2": "10.0.0.2"}


def test_the_firewall_opens_only_the_queue_and_ovn_to_hypervisors_and_follows_changed_ports():
    rules = nova_ha_firewall(layout(ports={"memcached": 11212, "galera": 3307}), "ctl2")
    assert {port for rule in rules if "10.0.0.0/24" in rule["sources"] for port in rule["ports"]} == {"5672", "6642"}
    guarded = {(rule["address"], port) for rule in rules for port in rule["ports"]}
    assert guarded >= {("10.0.0.2", "11212"), ("10.0.1.2", "3307"), ("10.0.1.2", "4567"), ("10.0.0.2", "18774")}
    assert not [rule for rule in rules if "10.0.0.9" in rule["sources"]]


def test_there_are_metrics_only_for_the_hosts_that_are_named():
    assert set(layout()["metrics"]["ports"].values()) == {0}
    rules = nova_ha_firewall(layout(metrics_from=["10.9.0.0/24", "10.9.0.7"]), "ctl2")
    assert [(rule["ports"], rule["sources"]) for rule in rules if rule["name"] == "metrics"] == [
        (["8405", "9104", "15692"], ["10.9.0.0/24"])
    ]
    with pytest.raises(AnsibleFilterError, match="nova_ha_metrics_from: 'monitor'"):
        layout(metrics_from=["monitor"])


@pytest.mark.parametrize("service", ["keystone", "placement", "glance", "neutron", "nova"])
def test_migrations_have_tls_and_no_timeout(service):
    clients = nova_ha_clients(layout(), service, SECRETS)
    urls = [value for name, value in clients["schema_variables"].items() if name.endswith("CONNECTION")]
    assert len(urls) == (2 if service == "nova" else 1)
    assert all("ssl_ca=" in url and "read_timeout" not in url for url in urls)
    assert all("read_timeout" in database["connection"] for database in clients["databases"].values())


def test_a_service_uses_its_own_token_cache_and_no_catalog():
    clients = nova_ha_clients(layout(), "nova", SECRETS, "ctl2")
    assert clients["authtoken"]["memcached_servers"] == "10.0.0.2:11211"
    assert clients["authtoken"]["service_type"] == "compute"
    assert clients["to"]["glance"]["endpoint_override"] == "http://10.0.0.10:9292"


def test_an_existing_relation_has_tls_only_with_its_authority(tmp_path):
    command = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=ca -keyout key -out ca"
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    existing = {"database": {"server": "db"}, "queue": {"servers": ["mq"], "ca": (tmp_path / "ca").read_text()}}
    clients = nova_ha_clients(layout(existing=existing), "nova", SECRETS)
    assert "ssl" not in clients["databases"]["nova"]["connection"]
    assert clients["rabbit"]["ssl_ca_file"] == "/etc/plumbline/tls/queue-ca.pem"


def test_existing_relations_are_used_and_not_deployed():
    secrets = {name: SECRETS[name] for name in ("nova", "nova_database", "queue", "metadata")}
    found = layout(count=2, existing=EVERYTHING, secrets=secrets)
    assert found["ours"] == ["nova"]
    assert [frontend["name"] for frontend in found["frontends"]] == ["nova-api", "nova-metadata", "nova-console"]
    clients = nova_ha_clients(found, "nova", secrets)
    database = urlsplit(clients["databases"]["nova_api"]["connection"])
    assert (database.port, database.path, unquote(database.password)) == (6446, "/nova_api", secrets["nova_database"])
    queue = urlsplit(clients["transport_url"])
    assert [server.split("@")[1] for server in queue.netloc.split(",")] == ["mq1:5672", "mq2:5673"]
    assert queue.path == "/open%2Fstack"
    assert clients["login"]["auth_url"] == "https://id.example/v3"
    assert clients["to"]["glance"]["endpoint_override"] == "https://images.example"
    assert clients["to"]["neutron"]["endpoint_override"] is None


def test_a_null_relation_is_deployed():
    assert layout(existing={"database": None, "glance": None}) == layout()


def test_the_registration_asks_no_neutron():
    assert nova_ha_registration(layout(), SECRETS)["cloud"]["has_network"] is False


def test_only_deployed_services_are_registered():
    resources = nova_ha_registration(layout(existing={"glance": {}, "neutron": {}}), SECRETS)["resources"]
    assert {entry["endpoint"]["service"] for entry in resources if "endpoint" in entry} == {"nova", "placement"}


@pytest.mark.parametrize("origin", [ORIGIN | {"signed_by": "/key.gpg"}, {"uris": "file:/srv", "suites": "./"}])
def test_a_sound_package_origin_is_accepted(origin):
    assert layout(package_origin=origin) == layout()


@pytest.mark.parametrize("no", [False, "False", "no", "OFF", 0])
def test_registration_is_declined_by_any_of_ansibles_words(no):
    assert not layout(existing={"keystone": {"url": "https://id.example", "register": no}})["registers"]


def test_clients_follow_the_ports_of_our_clusters():
    servers = layout(ports={"database": "3307", "queue": 5673, "memcached": None})["servers"]
    assert [found[0] for found in servers.values()] == ["127.0.0.1:3307", "10.0.0.1:5673", "10.0.0.1:11211"]


def test_a_region_can_have_users_of_its_own():
    found = layout(existing={"keystone": {"url": "https://id.example", "user_suffix": "-east"}})
    resources = nova_ha_registration(found, SECRETS)["resources"]
    users = {entry["identity_user"]["name"] for entry in resources if "identity_user" in entry}
    assert users == {"nova-east", "placement-east", "glance-east", "neutron-east"}
    assert users == {entry["role_assignment"]["user"] for entry in resources if "role_assignment" in entry}
    clients = nova_ha_clients(found, "nova", SECRETS)
    assert clients["login"]["username"] == clients["authtoken"]["username"] == "nova-east"
    assert urlsplit(clients["databases"]["nova"]["connection"]).username == "nova"
