"""The decisions of the modules for the controller's hosts."""

from xml.etree import ElementTree

import pytest
from ansible.errors import AnsibleFilterError
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts import haproxy, members, pacemaker
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts.host import HostError
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts.ovn_chassis import check_providers
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts.ovn_databases import choose_founder
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts.rabbitmq_accounts import differences
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts.systemd import Status, has_connections
from ansible_collections.plumbline.cloud.plugins.plugin_utils._nova_ha.balancing import balanced_services

MEMBERS = {"a": "10.0.0.1", "b": "10.0.0.2", "c": "10.0.0.3"}
EMPTY = {"exists": False, "clustered": False, "cluster": None}
JOINING = {"exists": True, "clustered": True, "cluster": None}
MEMBER = JOINING | {"cluster": "one"}


@pytest.mark.parametrize(
    ("statuses", "unserved"),
    [(["UP", "UP 1/3", "DOWN"], []), (["UP", "DRAIN", "DOWN"], ["api"]), (["DOWN", "DOWN", "DOWN"], []), (["UP"], [])],
)
def test_the_last_working_backend_is_not_drained(statuses, unserved):
    rows = "".join(f"api,ctl{number},{status},L7OK,0\n" for number, status in enumerate(statuses))
    backends = haproxy.parse_backends(f"# pxname,svname,status,check_status,scur\n{rows}other,ctl1,UP,L7OK,0\n")
    assert haproxy.left_unserved(backends, haproxy.choose(backends, ["ctl0"], ["api"])) == unserved


@pytest.mark.parametrize(
    ("found", "founder"),
    [
        ({"a": EMPTY, "b": EMPTY, "c": EMPTY}, "a"),
        ({"a": JOINING, "b": EMPTY, "c": JOINING}, "b"),
        ({"a": EMPTY, "b": EMPTY, "c": MEMBER}, None),
        ({"c": MEMBER}, None),
    ],
)
def test_ovn_gets_a_new_cluster_only_where_there_is_none(found, founder):
    assert choose_founder("NB", list(MEMBERS), found) == founder


@pytest.mark.parametrize(
    ("found", "cause"),
    [
        ({"a": EMPTY}, "b, c may hold NB"),
        ({"a": MEMBER, "b": MEMBER | {"cluster": "two"}}, "not all in the same cluster"),
        ({"a": EMPTY, "b": EMPTY | {"exists": True}, "c": EMPTY}, "b has a database NB that is in no cluster"),
        (dict.fromkeys(MEMBERS, JOINING), "none has its data"),
    ],
)
def test_ovn_gets_no_cluster_on_a_guess(found, cause):
    with pytest.raises(HostError, match=cause):
        choose_founder("NB", list(MEMBERS), found)


@pytest.mark.parametrize(
    ("providers", "cause"),
    [
        ({"a": "eth0"}, "10.0.0.1, which would stop working"),
        ({"a": "eth2"}, "2001:db8::1, which would stop working"),
        ({"a": "eth3"}, "is a port of bond0"),
        ({"a": "eth9"}, "lacks"),
        ({"a": "eth1", "b": "eth1"}, "same interface"),
    ],
)
def test_a_provider_network_never_takes_an_interface_in_use(providers, cause):
    four = {"family": "inet", "local": "10.0.0.1", "scope": "global"}
    six = {"family": "inet6", "local": "2001:db8::1", "scope": "global"}
    links = [
        {"ifname": "eth0", "addr_info": [four]},
        {"ifname": "eth1", "addr_info": [six | {"scope": "link"}, six | {"mngtmpaddr": True}], "master": "ovs-system"},
        {"ifname": "eth2", "addr_info": [six]},
        {"ifname": "eth3", "addr_info": [], "master": "bond0"},
        {"ifname": "br-own", "addr_info": [four]},
    ]
    host = (["br-own"], links)
    check_providers({"a": "eth1", "b": "br-own"}, *host)
    with pytest.raises(HostError, match=cause):
        check_providers(providers, *host)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"b": "10.0.0.2"}, "lacks this host"),
        (MEMBERS | {"d": "10.0.0.4"}, "odd number"),
        (MEMBERS | {"c": "10.0.0.3\n"}, "IPv4 addresses"),
        (MEMBERS | {"c": "10.0.0.1"}, "same address"),
        ({"a": "10.0.0.1", "b c": "10.0.0.2", "d": "10.0.0.3"}, "names made of"),
    ],
)
def test_a_list_that_forms_no_cluster_is_refused(given, cause):
    assert members.problem_in_members("a", MEMBERS, odd=True) is None
    assert cause in members.problem_in_members("a", given, odd=True)


@pytest.mark.parametrize(
    ("vips", "cause"),
    [
        (["10.0.0.9"], "prefix length"),
        (["10.0.0.2/24"], "b's own address"),
        (["10.0.5.9/24"], "no address in 10.0.5.0/24"),
    ],
)
def test_a_virtual_ip_needs_an_interface_in_its_network(vips, cause):
    held = {"10.0.0.9/24": "eth0", "10.0.0.1/24": "eth0", "10.0.1.1/24": "eth1"}
    assert members.interfaces_of(["10.0.1.9/24"], "a", MEMBERS, held) == {"10.0.1.9/24": "eth1"}
    with pytest.raises(HostError, match=cause):
        members.interfaces_of(vips, "a", MEMBERS, held)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"name": "a\nlisten b"}, "needs a name"),
        ({"check_path": "/ HTTP/1.0"}, "needs a check_path"),
        ({"port": 60000}, "backend_port from 1 to 55535"),
        ({"addresses": ["10.0.0.8"]}, "virtual_ip_addresses lacks"),
        ({"backend_limits": {"z": 1}}, "backend_limits"),
        ({"port": 80}, "share 10.0.0.9:80"),
    ],
)
def test_a_service_that_haproxy_would_misread_is_refused(changes, cause):
    services = [{"name": "web", "port": 80, "backends": {"x": "10.0.0.7"}}, {"name": "api", "port": 81}]
    assert [one["tls_port"] for one in balanced_services(services, ["10.0.0.9"], MEMBERS, tls=True)] == [None, 10081]
    with pytest.raises(AnsibleFilterError, match=cause):
        balanced_services([services[0], services[1] | changes], ["10.0.0.9"], MEMBERS, tls=True)


def test_pacemaker_keeps_the_elements_of_others():
    current = ElementTree.fromstring('<c><resources><p id="fence"/><p id="ours" a="1"/></resources></c>')
    wanted = ElementTree.fromstring('<c>\n <resources>\n  <p a="2" id="ours"/>\n </resources>\n</c>')
    assert [change[0] for change in pacemaker.merge(current, wanted)] == ["ours"]
    assert [element.attrib for element in current[0]] == [{"id": "fence"}, {"id": "ours", "a": "2"}]
    assert pacemaker.merge(current, wanted) == []


def test_imported_accounts_differ_no_more():
    users = [{"name": "nova", "password": "hush", "vhost": "a"}]
    found = {"vhosts": [], "users": [], "permissions": []}
    for _summary, section, entry in list(differences(users, found)):
        found[section].append(entry)
    assert list(differences(users, found)) == []
    assert [change[0] for change in differences([users[0] | {"password": "new"}], found)] == [
        "set the password of nova"
    ]


def test_a_unit_is_stale_if_a_file_is_newer_than_its_start(tmp_path):
    (tmp_path / "file").touch()
    started = {"ExecMainStartTimestamp": "", "ActiveEnterTimestamp": "Sat 2000-01-01 00:00:00.000001 UTC"}
    assert Status("x", started).is_older_than([tmp_path / "file"])
    assert not Status("x", started).is_older_than([tmp_path / "missing"])
    later = started | {"ExecMainStartTimestamp": "Fri 2100-01-01 00:00:00.000000 UTC"}
    assert not Status("x", later).is_older_than([tmp_path / "file"])


def test_only_an_established_connection_to_the_port_holds_a_restart_up():
    table = "sl local remote st\n0: 0100007F:244C 00000000:0000 0A\n1: 0100007F:9000 0100007F:244C 01\n"
    assert not has_connections(f"{table}2: 0A00000A:244C 0100000A:9000 01\n", "127.0.0.1:9292")
    assert has_connections(f"{table}2: 0100007F:244C 0100007F:9000 01\n", "127.0.0.1:9292")
