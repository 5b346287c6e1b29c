"""What Nutanix's own clients and their bug reports show of real Prism Centrals."""

import json

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine import retry
from ansible_collections.plumbline.cloud.plugins.module_utils._nutanix.vmm import machine_creation

from tests.support.prism.api import CATEGORIES, DETACH, ID, TASKS, VMS, Refusal, Reply, no_access_data, user_data
from tests.support.prism.modules import DOMAIN, EVERY_OPTION, TEMPLATE

MACHINE = {"name": "one", **TEMPLATE, **DOMAIN}
RECORD = {"ledger": "claims", "name": "one"}
POWER_ON = VMS + ID + r"/\$actions/power-on"
JINJA = "## template: jinja\n#cloud-config\nfqdn: {{ ds.meta_data.hostname }}.example\n"


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(retry, "backoff", lambda **growth: iter(lambda: 0, None))


def refusing(status, code):
    return lambda call: Refusal(status, code, "Not now.").reply(call.path)


# Volume groups.


def test_machines_with_volume_groups_roll_and_go_and_the_groups_stay(nutanix_site, prism):
    nutanix_site.run("machine_pool", **nutanix_site.pool(replicas=2))
    groups = {prism.attach_volume_group(vm, disks) for vm in prism.vms.values() for disks in (1, 2)}
    assert not nutanix_site.run("machine_pool", **nutanix_site.pool(replicas=2))["changed"]
    rolled = nutanix_site.pool(replicas=2, template=nutanix_site.changed_template)
    nutanix_site.changes("machine_pool", **rolled, allow_replace=True)
    assert len(prism.sent("POST", DETACH)) == 4
    groups.add(prism.attach_volume_group(next(iter(prism.vms.values()))))
    nutanix_site.changes("cluster", name="prod", state="absent")
    assert (nutanix_site.leftovers(), set(prism.volume_groups)) == ([], groups)


def test_a_plan_names_the_disk_that_was_added_to_a_machine_as_lost(nutanix_site, prism):
    pool = nutanix_site.pool(replicas=1, template=TEMPLATE | {"data_disks": [{"size_gib": 1}]})
    nutanix_site.run("machine_pool", **pool)
    vm = prism.vms.named("prod-workers-0")
    prism.attach_volume_group(vm)
    lost = {"kind": "disk", "name": "prod-workers-0 SCSI:3", "id": prism.attach_disk(vm), "holds_data": True}
    assert not nutanix_site.run("machine_pool", **pool)["changed"]

    def losses(result):
        return [loss for change in result["changes"] for loss in change.get("losses", ())]

    rolled = pool | {"template": pool["template"] | {"sockets": 2}, "allow_replace": True}
    assert losses(nutanix_site.check("machine_pool", **rolled)) == [lost]
    assert losses(nutanix_site.check("machine_pool", **pool | {"replicas": 0})) == [lost]
    assert losses(nutanix_site.check("cluster", name="prod", state="absent")) == [lost]
    assert losses(nutanix_site.run("machine_pool", **rolled)) == [lost]
    prism.attach_disk(next(iter(prism.vms.values())))
    nutanix_site.changes("cluster", name="prod", state="absent")
    assert nutanix_site.leftovers() == []


def test_a_storage_driver_may_detach_and_attach_during_a_deletion(nutanix, prism):
    def detach_first(call):
        del vm["disks"][1:]
        return prism.answer(call)

    def attach_first(call):
        prism.attach_volume_group(vm)
        return prism.answer(call)

    vm = prism.vms[nutanix.run("machine", **MACHINE)["id"]]
    prism.attach_volume_group(vm)
    prism.intercept("POST", DETACH, detach_first)
    prism.intercept("DELETE", VMS + ID, attach_first)
    nutanix.run("machine", name="one", state="absent")
    assert not prism.vms


def test_a_volume_group_that_cannot_be_detached_is_named(nutanix, prism):
    group = prism.attach_volume_group(prism.vms[nutanix.run("machine", **MACHINE)["id"]])
    prism.intercept("POST", DETACH, lambda call: Reply(403, "Not for this role."))
    assert group in nutanix.refuses("machine", name="one", state="absent")
    assert not prism.sent("DELETE", VMS + ID)


# What is gone.


@pytest.mark.parametrize("status", [403, 404])
def test_the_gateway_may_answer_for_what_is_gone(nutanix_site, prism, status):
    prism.gone_status = status
    prism.add_image("ignition", [prism.add_category("kubernetes-io-cluster-x1", "owned")])
    nutanix_site.run("machine_pool", **nutanix_site.pool(replicas=1))
    nutanix_site.changes("cluster", name="prod", infra_id="x1", state="absent")
    assert nutanix_site.leftovers() == []


def test_the_same_code_is_a_refusal_for_what_is_listed_and_for_a_listing(nutanix, prism):
    prism.add_vm("one")
    prism.intercept("GET", VMS, lambda call: no_access_data(404).reply(call.path))
    assert "answered 404" in nutanix.refuses("machine", name="one", state="absent")
    prism.intercept("GET", VMS + ID, lambda call: no_access_data(403).reply(call.path), times=9)
    assert "has a role that allows it" in nutanix.refuses("machine", name="one", state="absent")


# Punctuation in categories.


@pytest.mark.parametrize("cluster", ["team a", "ci/123", "zürich", "a@20b=$", "ü" * 20])
def test_any_name_can_be_a_mark(nutanix_site, prism, cluster):
    pool = nutanix_site.pool(replicas=1, cluster=cluster, name="a+b", labels={"tier": "web"})
    nutanix_site.changes("machine_pool", **pool, protect=True)
    nutanix_site.run("machine_pool", **pool, protect=False)
    nutanix_site.changes("cluster", name=cluster, state="absent")
    assert nutanix_site.leftovers() == ["tier:web"]


def test_no_lease_is_refused_for_its_punctuation(nutanix_site, prism):
    nutanix_site.run("machine_pool", **nutanix_site.pool(replicas=1))
    posts = [call for call in prism.sent("POST", CATEGORIES) if call.body["key"] == "plumbline.notice"]
    assert {call.reply.status for call in posts} == {201}
    assert not [name for name in prism.category_names() if name.startswith("plumbline.notice")]


def test_a_cluster_with_the_former_spelling_goes_through_its_life(nutanix_site, prism):
    pool = nutanix_site.pool(cluster="team a", replicas=1, labels={"a+b": "v1+k3s", "tier": "web"})
    nutanix_site.run("machine_pool", **pool, protect=True)
    for category in prism.categories.values():
        for part in ("key", "value"):
            category[part] = category[part].replace("@", "%").replace("_", "+")
    (old,) = prism.vms.values()
    assert not nutanix_site.run("machine_pool", **pool)["changed"]

    nutanix_site.run("machine_pool", **pool | {"replicas": 2}, protect=False)
    assert ["a+b:v1+k3s" in prism.category_names(vm) for vm in prism.vms.values()] == [True, True]
    nutanix_site.changes("machine_pool", **pool | {"replicas": 2, "labels": {"tier": "web"}})
    assert [name for name in prism.category_names(old) if "+" in name or "protect" in name] == []
    nutanix_site.changes("cluster", name="team a", state="absent")
    assert nutanix_site.leftovers() == ["a+b:v1+k3s", "tier:web"]


def test_punctuation_in_a_new_label_is_stored_as_underscores(nutanix_site, prism):
    prism.add_category("cost&use", "R&D")
    template = TEMPLATE | {"categories": ["cost&use:R&D"]}
    for version in ("v1.30.2+k3s1", "a,b"):
        nutanix_site.changes(
            "machine_pool", **nutanix_site.pool(replicas=1, template=template, labels={"k(8)": version})
        )
    (vm,) = prism.vms.values()
    assert [name for name in prism.category_names(vm) if "plumbline" not in name] == ["cost&use:R&D", "k_8_:a_b"]
    nutanix_site.changes("machine_pool", **nutanix_site.pool(template=TEMPLATE | {"categories": []}, labels={}))
    assert [name for name in prism.category_names(vm) if "plumbline" not in name] == []
    assert "two keys are the same" in nutanix_site.refuses(
        "machine_pool", **nutanix_site.pool(labels={"a+": "x", "a,": "y"})
    )


# User data.


@pytest.mark.parametrize(
    ("version", "given", "sent"),
    [
        ("7.3.1", JINJA, "#cloud-config\nfqdn: one.example\n"),
        ("7.0.1", JINJA, JINJA),
        ("6.7.3", "#!/bin/sh\n", "#!/bin/sh\n"),
        ("7.3", None, "#cloud-config\n{}\n"),
        ("7.3", "", None),
    ],
)
def test_the_user_data_that_is_sent(nutanix, prism, version, given, sent):
    prism.clusters.named("pe-a")["config"]["buildInfo"]["version"] = version
    assert user_data(prism.creations[nutanix.run("machine", **MACHINE, user_data=given)["id"]]) == sent
    assert not nutanix.warnings


@pytest.mark.parametrize("given", ["#!/bin/sh\n", JINJA + "{{ v1.region }}", json.dumps({"ignition": {}})])
def test_check_mode_warns_of_user_data_that_aos_7_3_may_mishandle(nutanix_site, nutanix, prism, given):
    prism.clusters.named("pe-a")["config"]["buildInfo"]["version"] = "7.3"
    nutanix_site.check("machine_pool", **nutanix_site.pool(replicas=2, template=TEMPLATE | {"user_data": given}))
    (warning,) = nutanix.warnings
    assert "'pe-a' runs AOS 7.3" in warning


# Faults that pass.


@pytest.mark.parametrize("works", [False, True], ids=["did nothing", "worked"])
@pytest.mark.parametrize("path", [VMS, POWER_ON, VMS + ID, DETACH], ids=["create", "power on", "delete", "detach"])
def test_a_task_that_may_be_repeated_is(nutanix, prism, path, works):
    prism.fail_task(path, "VMM-10003" if works else "VMM-10011", works=works)
    nutanix.run("machine", **MACHINE)
    (vm,) = prism.vms.values()
    assert vm["powerState"] == "ON"
    prism.attach_volume_group(vm)
    nutanix.run("machine", name="one", state="absent")
    assert not prism.vms
    assert [task["status"] for task in prism.tasks.values()].count("FAILED") >= 1


def test_a_fault_that_does_not_pass_ends_the_attempts(nutanix, prism):
    prism.fail_task(VMS, "VMM-36001", times=99)
    message = nutanix.attempt("machine", **MACHINE)["msg"]
    assert "VMM-36001" in message
    assert "Gave up after 8 attempts" in message


@pytest.mark.parametrize("status", [400, 409])
def test_a_request_that_may_be_repeated_is(nutanix, prism, status):
    prism.intercept("POST", CATEGORIES, refusing(status, "CTGRS-50022"), times=2)
    assert nutanix.run("cluster_record", **RECORD)["changed"]


@pytest.mark.parametrize("code", ["CTGRS-50002", "CTGRS-50044"])
def test_a_rivals_category_is_used_whatever_the_code(nutanix, prism, code):
    def rival_first(call):
        prism.answer(call)
        return refusing(400, code)(call)

    prism.intercept("POST", CATEGORIES, rival_first)
    vm = prism.vms[nutanix.run("machine", **MACHINE, labels={"tier": "web"})["id"]]
    assert prism.category_names(vm) == ["tier:web"]


def test_a_repeated_creation_may_be_told_that_the_machine_exists(nutanix, prism, monkeypatch):
    prism.repeats_creations = False
    prism.intercept("POST", VMS, lambda call: prism.answer(call) and None)
    nutanix.run("machine", **MACHINE)
    assert [vm["powerState"] for vm in prism.vms.values()] == ["ON"]

    monkeypatch.setattr(machine_creation, "_LISTED_WITHIN", 0)
    nutanix.run("machine", name="one", state="absent")
    nutanix.run("machine", **MACHINE)
    assert [vm["powerState"] for vm in prism.vms.values()] == ["ON"]


def test_a_failed_subtask_is_told(nutanix, prism):
    prism.fail_task(VMS, "VMM-31201", in_subtask=True)
    assert "may have failed; VMM-31201 The operation" in nutanix.attempt("machine", **MACHINE)["msg"]


@pytest.mark.parametrize("names_the_machine", [True, False])
def test_a_creation_may_name_machines_that_do_not_exist(nutanix, prism, names_the_machine):
    def with_a_phantom(call):
        reply = prism.answer(call)
        task = reply.body["data"]
        real = task.get("entitiesAffected", []) if names_the_machine else []
        task["entitiesAffected"] = [
            {"extId": "0" * 8 + "-0000" * 3 + "-" + "0" * 12, "rel": "vmm:ahv:config:vm"},
            *real,
        ]
        return reply

    prism.intercept("GET", TASKS + ID, with_a_phantom, times=9)
    nutanix.run("machine", **MACHINE)
    assert [vm["powerState"] for vm in prism.vms.values()] == ["ON"]


# Logins.


def test_a_run_logs_in_once_and_again_when_its_session_ends(nutanix, prism):
    def end_sessions(call):
        prism.sessions.clear()
        return prism.answer(call)

    nutanix.run("cluster_record", **RECORD)
    nutanix.run("cluster_record", **RECORD)
    assert prism.logins == 1
    prism.intercept("GET", VMS + ID, end_sessions)
    nutanix.run("machine", **MACHINE)
    assert (prism.logins, len(prism.vms)) == (2, 1)
    assert "answered 401" in nutanix.refuses("cluster_record", **RECORD, nutanix_password="not-this-one")


# Many machines.


@pytest.fixture
def crowd(prism):
    for number in range(1000):
        prism.add_vm(f"other-{number}")


def machines_read(prism):
    return sum(len(call.reply.body.get("data", ())) for call in prism.sent("GET", VMS))


@pytest.mark.usefixtures("crowd")
def test_among_many_machines_only_the_clusters_are_read(nutanix_site, prism):
    prism.add_vm("prod-workers-0")
    pool = nutanix_site.pool(replicas=2, template=EVERY_OPTION, failure_domains=[DOMAIN])
    machines = nutanix_site.changes("machine_pool", **pool)["machine_pool"]["machines"]
    assert [one["name"] for one in machines] == ["prod-workers-1", "prod-workers-2"]
    prism.calls.clear()
    result = nutanix_site.run("machine_pool", **pool)
    assert (result["changed"], result["unchecked"], result["machine_pool"]["machines"]) == (False, [], machines)
    assert (len(prism.sent("GET", VMS)), machines_read(prism)) == (2, 103)


@pytest.mark.usefixtures("crowd")
def test_among_many_machines_a_renamed_one_and_an_installers_are_still_found(nutanix_site, prism):
    prism.add_vm("master", [prism.add_category("kubernetes-io-cluster-x1", "owned")])
    nutanix_site.run("machine_pool", **nutanix_site.pool(replicas=2))
    prism.vms.named("prod-workers-0")["name"] = "pet"
    assert not nutanix_site.run("machine_pool", **nutanix_site.pool(replicas=2))["changed"]
    prism.vms.named("pet")["name"] = "prod-workers-0"
    nutanix_site.run("cluster", name="prod", infra_id="x1", state="absent")
    assert len(prism.vms) == 1000


@pytest.mark.usefixtures("crowd")
@pytest.mark.parametrize("selects", [True, False])
def test_among_many_machines_a_clone_is_still_told_apart(nutanix_site, prism, selects):
    def without_select(call):
        return refusing(400, "PLAT-10001")(call) if "$select" in call.query else prism.answer(call)

    nutanix_site.run("machine_pool", **nutanix_site.pool(replicas=1))
    prism.clone_vm(prism.vms.named("prod-workers-0"), "prod-copy")
    if not selects:
        prism.intercept("GET", VMS, without_select, times=20)
    assert not nutanix_site.run("machine_pool", **nutanix_site.pool(replicas=1))["changed"]


@pytest.mark.usefixtures("crowd")
@pytest.mark.parametrize("refuses", [True, False], ids=["refused", "left out"])
def test_without_counts_all_machines_are_read(nutanix_site, prism, refuses):
    def without_counts(call):
        return refusing(400, "PLAT-10001")(call) if call.query.pop("$expand", "") and refuses else prism.answer(call)

    nutanix_site.run("machine_pool", **nutanix_site.pool(replicas=1))
    prism.vms.named("prod-workers-0")["name"] = "pet"
    prism.intercept("GET", CATEGORIES, without_counts, times=20)
    assert not nutanix_site.run("machine_pool", **nutanix_site.pool(replicas=1))["changed"]


# A project's administrator.


def test_a_projects_administrator_gets_categories_in_that_project(nutanix_site, prism):
    prism.is_project_admin = True
    (project,) = prism.projects
    nutanix_site.run("cluster_pool", name="ci", size=1, template=nutanix_site.blueprint())
    prism.projects["0" * 8 + "-0000" * 3 + "-" + "0" * 12] = "other"
    pool = nutanix_site.pool(replicas=1, template=TEMPLATE | {"project": "platform"})
    nutanix_site.run("machine_pool", **pool)
    nutanix_site.changes("machine_pool", **pool, labels={"tier": "web"})
    assert {one.get("projectExtId") for one in prism.categories.values() if one["key"] != "Environment"} == {project}
    assert "answered 403" in nutanix_site.refuses("machine_pool", **nutanix_site.pool(cluster="nowhere", replicas=1))
