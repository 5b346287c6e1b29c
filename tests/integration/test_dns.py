"""What is particular to Designate. The ordinary life of zones and record sets is in the scenario suite."""

import socket
import uuid
from contextlib import ExitStack

import pytest

from tests.lab.services.designate import call_designate, zone_changes
from tests.support import faults
from tests.support.fault_proxy import FaultProxy
from tests.support.modules import summary
from tests.support.scenario import network

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("designate"), pytest.mark.exhaustive]

EMAIL = "dns@example.org"


@pytest.fixture
def zone():
    """A name for a zone, as those are unique across projects."""
    return f"z{uuid.uuid4().hex[:12]}.test."


def zone_entry(zone, **options):
    return {"dns_zone": {"name": zone, "email": EMAIL, **options}}


def record(zone, name, record_type="A", records=("192.0.2.1",), **options):
    options |= {"zone": zone, "name": name, "recordset_type": record_type, "records": list(records)}
    return {"recordset": options}


def stored(project, zone_id):
    rows = call_designate(project.sdk, "GET", f"/zones/{zone_id}/recordsets?limit=max")["recordsets"]
    return {(row["name"], row["type"]): row for row in rows}


@pytest.mark.guard
@pytest.mark.usefixtures("swift")
def test_a_server_with_its_record_and_a_container(modules, project, zone):
    server = {"name": "web", "image": "cirros", "flavor": "m1.tiny", "auto_ip": False}
    stack = [
        *network("shop", "10.0.0.0/24"),
        {"port": {"name": "web", "network": "shop", "fixed_ips": [{"ip_address": "10.0.0.9"}]}},
        {"server": server | {"nics": [{"port-name": "web"}]}},
        zone_entry(zone),
        record(zone, "web", records=["10.0.0.9"]),
        {"object_container": {"name": "site"}},
    ]
    deployed = modules.run("topology", name="shop", resources=stack)
    assert len(deployed["changes"]) == len(stack)
    (address,) = project.sdk.compute.find_server("web").addresses["shop"]
    assert stored(project, deployed["resources"]["dns_zone"][zone]["id"])[f"web.{zone}", "A"]["records"] == [
        address["addr"]
    ]
    audit = modules.check("topology", name="shop", resources=stack, prune=True, report_unmanaged=True)
    assert (audit["changes"], audit["unmanaged"]) == ([], [])
    assert len(modules.run("topology", name="shop", resources=stack, state="absent")["changes"]) == len(stack)
    assert modules.run("topology_info")["resources"] == []


@pytest.mark.guard
def test_more_record_sets_than_a_page_holds(modules, project, proxy, zone):
    proxy.add(faults.set_query(limit=20), service="designate", method="GET", path=r"/recordsets(\?|$)")
    tasks = modules.through(proxy)
    entries = [record(zone.upper(), f"host{number}") for number in range(24)] + [zone_entry(zone.rstrip("."))]
    plan = tasks.check("topology", name="shop", resources=entries)
    deployed = tasks.run("topology", name="shop", resources=entries)
    assert summary(plan) == summary(deployed)
    zone_id = deployed["resources"]["dns_zone"][zone]["id"]

    # Designate takes this name as a pattern that all the others match, and lists the newest last.
    wildcard = tasks.run("recordset", **record(zone, "*")["recordset"])
    assert wildcard["changed"]
    assert tasks.run("recordset", zone=zone_id, name=f"*.{zone}")["id"] == wildcard["id"]
    audit = tasks.check("topology", name="shop", resources=entries, prune=True, report_unmanaged=True)
    assert audit["changes"] == []
    assert audit["unmanaged"] == [{"kind": "recordset", "name": f"*.{zone}/A", "id": wildcard["id"]}]
    assert sum("recordset" in entry for entry in tasks.run("topology_info")["resources"]) == 25

    pruned = tasks.run("topology", name="shop", resources=entries[-2:], prune=True)
    assert [change["action"] for change in pruned["changes"]] == ["delete"] * 23
    assert {name for name, kind in stored(project, zone_id) if kind == "A"} == {f"host23.{zone}", f"*.{zone}"}

    assert f"'*.{zone}/A'" in tasks.keeps("topology", name="shop")
    (deletion,) = tasks.run("dns_zone", name=zone, state="absent")["changes"]
    assert sorted((loss["kind"], loss["holds_data"]) for loss in deletion["losses"]) == [
        ("dns_zone", True),
        ("recordset", False),
        ("recordset", False),
    ]


def test_other_spellings_of_what_exists_are_no_difference(modules, project, zone):
    capitals = zone.upper()
    zone_id = call_designate(project.sdk, "POST", "/zones", name=capitals, email=EMAIL)["id"]
    spellings = [
        ("WWW.", "CNAME", "Web.Example.ORG.", "www", "web.example.org"),
        ("", "MX", "10 Mail.Example.ORG.", "@", "010  mail.example.org"),
        ("Sub.", "NS", "NS1.Example.ORG.", f"sub.{zone}", "ns1.EXAMPLE.org."),
        ("_SIP._tcp.", "SRV", "1 2 5060 SIP.Example.ORG.", "_sip._TCP", "1 2 5060 sip.example.org"),
        ("1.", "PTR", "Web.Example.ORG.", 1, "WEB.example.org"),
        ("v6.", "AAAA", "2001:0DB8:0:0:0:0:0:1", f"V6.{zone[:-1]}", "2001:db8::0001"),
        ("", "TXT", "bare", zone[:-1], '"bare"'),
    ]
    entries = [zone_entry(zone[:-1])]
    for prefix, record_type, data, name, other_data in spellings:
        body = {"name": prefix + capitals, "type": record_type, "records": [data]}
        call_designate(project.sdk, "POST", f"/zones/{zone_id}/recordsets", **body)
        entries.append(record(zone, name, record_type, [other_data]))
    audit = modules.run("topology", name="shop", resources=entries, report_unmanaged=True)
    assert (audit["changes"], audit["unmanaged"]) == ([], [])
    assert not any(result["changed"] for result in modules.run_all(*entries))

    (created,) = modules.run_all(record(zone_id, "New"))
    assert created["recordset"]["name"] == f"new.{capitals}"
    assert "MX, TXT. Give `recordset_type`" in modules.refuses("recordset", zone=zone, name="@", state="absent")
    twice = [record(zone_id, "twice"), record(zone, f"Twice.{zone}")]
    assert "is a duplicate" in modules.refuses("topology", name="shop", resources=twice)
    for name in (zone[:-1], zone_id, f"{zone[:5]}*"):
        assert [found["id"] for found in modules.run("dns_zone_info", name=name)["zones"]] == [zone_id]
    assert modules.run("dns_zone_info", email="other@example.org")["zones"] == []


def test_an_export_with_awkward_text_audits_clean_and_deploys(modules, zone):
    texts = ["two words", '"quoted already"', 'say "hi"', "ends in \\", "é; ü", '""', "k" * 600, '" ' * 200]
    texts += [f'"{"a" * 255}" "{"b" * 255}"', "x" * 251 + '" ' + "y" * 9]
    entries = [
        zone_entry(zone, description="The shop"),
        zone_entry(f"eu.{zone}"),
        record(zone, "@", "TXT", texts),
        record(zone, "@", "CAA", ["0 issue ca.example.org"]),
        record(zone, "empty", records=[]),
        record(f"eu.{zone}", "*", ttl=0),
    ]
    deployed = modules.run("topology", name="shop", resources=entries)
    assert len(deployed["resources"]["recordset"][f"{zone}/TXT"]["records"]) == len(texts)
    assert modules.check("topology", name="shop", resources=entries)["changes"] == []

    def export():
        result = modules.run("topology_info")
        return {"name": result["name"], "resources": result["resources"]}

    exported = export()
    assert (exported["name"], len(exported["resources"])) == ("shop", len(entries))
    audit = modules.check("topology", **exported, report_unmanaged=True)
    assert (audit["changes"], audit["unmanaged"]) == ([], [])
    assert f"subzone 'eu.{zone}'" in modules.keeps("dns_zone", name=zone)
    assert "belongs to the subzone" in modules.is_blocked("recordset", **record(zone, "www.eu")["recordset"])

    modules.run("topology", name="shop", state="absent")
    assert modules.run("dns_zone_info")["zones"] == []
    modules.run("topology", **exported)
    assert export() == exported


def test_a_description_that_leaves_no_room_for_the_marks_is_refused(modules, project, zone):
    suffix = " [plumbline owner=shop]"
    message = modules.is_blocked("topology", name="shop", resources=[zone_entry(zone, description="x" * 160)])
    room = int(message.partition("leave room for ")[2].partition(".")[0])
    assert 0 < room <= 160 - len(suffix)
    modules.run("topology", name="shop", resources=[zone_entry(zone, description="x" * room)])
    assert "shorter description" in modules.is_blocked("dns_zone", name=zone, description="y" * (room + 1))
    assert "protect=true" in modules.is_blocked("dns_zone", name=zone, protect=True)
    updated = modules.run("dns_zone", name=zone, description="y" * room)
    assert updated["zone"]["description"] == "y" * room
    raw = call_designate(project.sdk, "GET", f"/zones/{updated['id']}")["description"]
    assert (len(raw), "owner=shop" in raw) == (160, True)


def test_marks_change_beside_the_description(modules, zone):
    modules.run_all(zone_entry(zone, description="The shop"))
    entries = [zone_entry(zone, adopt=True, protect=True)]
    adopted = modules.run("topology", name="shop", resources=entries)["resources"]["dns_zone"][zone]
    assert adopted["description"] == "The shop"
    assert "is protected" in modules.keeps("topology", name="shop")
    assert modules.run("dns_zone", name=zone, protect=False)["zone"]["description"] == "The shop"
    assert summary(modules.check("topology", name="shop", state="absent"))[0][:3] == ("dns_zone", zone, "delete")


def test_a_single_record_keeps_its_commas(modules, zone):
    modules.run("dns_zone", name=zone, email=EMAIL)
    policy, task = "v=DMARC1; rua=mailto:a@example.org,mailto:b@example.org", record(zone, "_dmarc", "TXT")["recordset"]
    assert modules.run("recordset", **task | {"records": policy})["recordset"]["records"] == [f'"{policy}"']


@pytest.mark.guard
def test_a_failed_zone_is_healed_and_never_replaced(modules, zone):
    entries = [zone_entry(zone), record(zone, "www")]
    zone_id = modules.run("topology", name="shop", resources=entries)["resources"]["dns_zone"][zone]["id"]
    with zone_changes(zone, fail=True):
        results = [
            modules.attempt("recordset", zone=zone, name="www", ttl=60),
            modules.attempt("dns_zone", name=zone, allow_replace=True),
        ]
    for result in results:
        assert all(words in result["msg"] for words in (zone, "is in ERROR", "name servers did not confirm"))
        assert "allow_replace" not in result["msg"]
    plan = modules.check("topology", name="shop", resources=entries, allow_replace=True)
    assert [(one["action"], one["fields"]["status"]["before"]) for one in plan["changes"]] == [("update", "ERROR")] * 2
    healed = modules.run("topology", name="shop", resources=entries, allow_replace=True)["resources"]
    assert (healed["dns_zone"][zone]["id"], healed["dns_zone"][zone]["status"]) == (zone_id, "ACTIVE")
    assert healed["recordset"][f"www.{zone}/A"]["status"] == "ACTIVE"


def test_a_zone_whose_creation_failed_takes_an_update(modules, zone):
    with zone_changes(zone, fail=True):
        assert "did not confirm its creation" in modules.attempt("dns_zone", name=zone, email=EMAIL)["msg"]
    healed = modules.run("dns_zone", name=zone, ttl=60)
    assert healed["changes"][0]["fields"].keys() == {"status", "ttl"}
    assert (healed["zone"]["status"], healed["zone"]["ttl"]) == ("ACTIVE", 60)


def test_a_pending_zone_is_waited_for(modules, proxy, zone):
    with ExitStack() as held:
        held.enter_context(zone_changes(zone, take=600))
        assert modules.run("dns_zone", name=zone, email=EMAIL, wait=False)["zone"]["status"] == "PENDING"
        polls = proxy.add(faults.call(lambda *_: held.close()), service="designate", method="GET", nth=3)
        result = modules.through(proxy).run("dns_zone", name=zone, email=EMAIL)
    assert (polls.fired, result["changed"], result["zone"]["status"]) == (1, False, "ACTIVE")


def test_a_secondary_zone(modules, zone):
    with socket.socket() as master:  # bound but not listening, so that Designate's transfer is refused at once
        master.bind(("127.0.0.1", 0))
        options = {"name": zone, "type": "secondary", "masters": [f"127.0.0.1:{master.getsockname()[1]}"]}
        assert "has no email" in modules.refuses("dns_zone", **options, email=EMAIL)
        assert "at least one of masters" in modules.refuses("dns_zone", name=zone, type="secondary")
        assert modules.run("dns_zone", **options)["zone"]["masters"] == options["masters"]
        assert not modules.run("dns_zone", **options)["changed"]
        assert modules.run("topology_info")["resources"] == [{"dns_zone": options | {"type": "SECONDARY"}}]
        assert "on its masters" in modules.is_blocked("recordset", **record(zone, "www")["recordset"])
        assert modules.run("dns_zone", name=zone, description="A copy")["zone"]["description"] == "A copy"
        primary = {"name": zone, "type": "primary", "email": EMAIL}
        assert "allow_replace" in modules.is_blocked("dns_zone", **primary)
        assert modules.run("dns_zone", **primary, allow_replace=True)["zone"]["type"] == "PRIMARY"


def test_refusals_name_their_cause(modules, shared_modules, proxy, zone):
    modules.run("topology", name="shop", resources=[zone_entry(zone), record(zone, "www")])
    tasks = modules.through(proxy)
    for entry, cause in [
        (record(zone, "@", "CNAME", ["a.test"]), "cannot have the name of its zone"),
        (record(zone, "www", "CNAME", ["a.test"]), "cannot share its name"),
        (record(zone, "@", "NS", ["ns.a.test"]), "its own NS records"),
        (record(zone, "sip", "SRV", ["1 1 1 a.test"]), "_sip._tcp"),
        (record(f"x{zone}", "www"), f"Did you mean '{zone}'?"),
    ]:
        assert cause in tasks.refuses("recordset", **entry["recordset"])
    assert "requires: email" in tasks.refuses("dns_zone", name=f"x{zone}")
    assert "two labels" in tasks.refuses("dns_zone", name="shop", email=EMAIL)
    assert proxy.writes == []

    message = tasks.refuses("recordset", **record(zone, "@", "CAA", ["nonsense"])["recordset"])
    assert "400: records.0: 'nonsense' is not a 'CAA' Record (request req-" in message
    assert "another project may have" in shared_modules.refuses("dns_zone", name=zone, email=EMAIL)

    alias = [zone_entry(zone), record(zone, "www", "CNAME", ["a.test"])]
    changes = tasks.run("topology", name="shop", resources=alias, prune=True)["changes"]
    assert sorted(change["action"] for change in changes) == ["create", "delete"]


def test_a_lost_answer_leaves_no_twin(modules, project, proxy, zone):
    lose = faults.after_forwarding(faults.drop())
    writes = [("POST", "/zones$"), ("POST", "/recordsets$"), ("PATCH", "/zones/"), ("DELETE", "/zones/")]
    rules = [proxy.add(lose, service="designate", method=method, path=path, times=1) for method, path in writes]
    tasks = modules.through(proxy)
    made_zone, made_record = tasks.run_all(zone_entry(zone), record(zone, "www"))
    assert [found["id"] for found in tasks.run("dns_zone_info")["zones"]] == [made_zone["id"]]
    assert stored(project, made_zone["id"])[f"www.{zone}", "A"]["id"] == made_record["id"]
    later = tasks.run_all(zone_entry(zone, ttl=60), zone_entry(zone, state="absent"))
    assert all(result["changed"] for result in (made_zone, made_record, *later))
    assert [rule.fired for rule in rules] == [1] * len(writes)


def test_a_cloud_without_designate(modules, zone):
    with FaultProxy(omit=["designate"]) as proxy:
        tasks = modules.through(proxy)
        for options in ({"email": EMAIL}, {"state": "absent"}):
            assert "Designate (dns) has no public endpoint" in tasks.refuses("dns_zone", name=zone, **options)
        assert "Designate (dns) has no" in tasks.refuses("recordset", zone=zone, name="www", state="absent")
        assert tasks.run("topology_info")["resources"] == []
        assert tasks.run("topology", name="shop", resources=[], prune=True, report_unmanaged=True)["unmanaged"] == []
