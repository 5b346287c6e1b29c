"""Volumes, snapshots and attachments on the lab."""

import pytest

from tests.support.faults import after_forwarding, answer, drop
from tests.support.modules import summary
from tests.support.playbook import Ansible

pytestmark = pytest.mark.slow


def server(name):
    return {"server": {"name": name, "image": "cirros", "flavor": "m1.tiny", "nics": []}}


def volume(name, **options):
    return {"volume": {"name": name, "size": 1, **options}}


def attachment(server_name, volume_name):
    return {"server_volume": {"server": server_name, "volume": volume_name}}


def holders(modules, name):
    return sorted(one["server_name"] for one in modules.run("server_volume_info", volume=name)["attachments"])


@pytest.fixture(scope="module")
def tasks(shared_modules):
    """Tasks in a project that has the servers "one" and "two"."""
    shared_modules.run("topology", name="servers", resources=[server("one"), server("two")])
    return shared_modules


def test_an_attached_volume_grows_and_is_neither_taken_nor_lost(tasks):
    tasks.run_all(volume("busy"), attachment("one", "busy"))
    grown = tasks.run("volume", name="busy", size=2, metadata={})["volume"]
    assert (grown["size"], grown["status"]) == (2, "in-use")
    for module, options in (
        ("server_volume", {"server": "two", "volume": "busy"}),
        ("volume_snapshot", {"name": "busy", "volume": "busy"}),
    ):
        assert "attached to server 'one'" in tasks.is_blocked(module, **options)
    assert "attached to server 'one'" in tasks.keeps("volume", name="busy")
    assert tasks.run("volume_snapshot", name="busy", volume="busy", force=True)["snapshot"]["status"] == "available"


def test_a_volume_never_shrinks_but_an_audit_reports_it(shared_modules):
    shared_modules.run("volume", name="big", size=2)
    plan = shared_modules.check("volume", name="big", size=1)
    assert plan["changes"][0]["fields"] == {"size": {"before": 2, "after": 1}}
    assert "never shrinks" in shared_modules.refuses("volume", name="big", size=1, allow_replace=True)


@pytest.mark.exhaustive
def test_growth_that_does_not_take_fails(shared_modules, proxy):
    shared_modules.run("volume", name="stunted", size=1)
    proxy.add(answer(202), service="cinder", path="/action$")
    assert "size is still 1" in shared_modules.through(proxy).attempt("volume", name="stunted", size=2)["msg"]


def test_copies_take_their_size_but_no_mark_from_the_source(shared_modules):
    snapshot = {"volume_snapshot": {"name": "source", "volume": "source"}}
    shared_modules.run("topology", name="source", resources=[volume("source", size=2, image="cirros"), snapshot])
    for source in ("snapshot", "volume"):
        options = {"name": f"from-{source}", source: "source"}
        assert "needs 2" in shared_modules.refuses("volume", **options, size=1)
        copy = shared_modules.run("volume", **options)["volume"]
        assert (copy["size"], copy["is_bootable"], copy["metadata"]) == (2, True, {})
        assert not shared_modules.run("volume", **options)["changed"]
    assert "has the snapshot 'source'" in shared_modules.keeps("volume", name="source")


@pytest.mark.exhaustive
def test_a_copy_stays_manageable_when_its_source_is_gone(shared_modules):
    snapshot = {"name": "backup", "volume": "original"}
    copy = {"name": "restored", "snapshot": "backup"}
    shared_modules.run_all(volume("original"), {"volume_snapshot": snapshot}, {"volume": copy})
    assert "no volume_snapshot 'typo'" in shared_modules.refuses("volume", **copy | {"snapshot": "typo"})

    shared_modules.run("volume_snapshot", **snapshot, state="absent")
    grown = shared_modules.run("volume", **copy, size=2)
    assert (grown["volume"]["size"], [one["field"] for one in grown["unchecked"]]) == (2, ["snapshot"])
    assert shared_modules.check("volume", **copy, size=2)["changes"] == []
    assert "no volume_snapshot" in shared_modules.refuses("volume", **copy | {"snapshot": grown["id"]})
    assert "no volume_snapshot" in shared_modules.refuses("volume", **copy, is_multiattach=True, allow_replace=True)


@pytest.mark.exhaustive
def test_the_type_decides_on_multiattach(shared_modules):
    options = {"name": "typed", "size": 1, "is_multiattach": True, "allow_replace": True}
    assert "`volume_type`" in shared_modules.refuses("volume", **options, volume_type="fast")
    made = shared_modules.run("volume", name="typed", size=1)
    assert "`volume_type`" in shared_modules.refuses("volume", **options)
    retyped = shared_modules.run("volume", **options, volume_type="multiattach")
    assert (retyped["id"], retyped["volume"]["is_multiattach"]) == (made["id"], True)
    assert not shared_modules.run("volume", **options, volume_type="multiattach")["changed"]


def test_replacing_an_image_is_no_leave_to_replace_its_volumes(shared_modules, tmp_path):
    file = tmp_path / "disk.raw"
    image = {"image": {"name": "base", "filename": str(file), "disk_format": "raw", "allow_replace": True}}
    stack = {"name": "copy", "resources": [volume("copy", image="base", follow_image=True), image]}
    file.write_text("first")
    shared_modules.run("topology", **stack)
    file.write_text("second")
    assert "volume 'copy'" in shared_modules.refuses("topology", **stack)


def test_lost_answers_leave_no_twin_and_nothing_stuck(tasks, proxy):
    lossy = tasks.through(proxy)
    for service, method in (("cinder", "POST"), ("nova", "POST"), ("nova", "DELETE"), ("cinder", "DELETE")):
        proxy.add(after_forwarding(drop()), service=service, method=method, times=1)
    assert lossy.run_all(volume("lossy"), attachment("one", "lossy"))[1]["volume"]["status"] == "in-use"
    lossy.run("server_volume", server="one", volume="lossy", state="absent")
    lossy.run("volume", name="lossy", state="absent")
    assert [write.status for write in proxy.writes] == [None] * 4
    assert tasks.run("volume_info", name="lossy")["volumes"] == []


@pytest.mark.exhaustive
def test_an_attachment_that_nova_gives_up_fails(tasks, proxy):
    tasks.run_all(volume("spurned"))
    proxy.add(answer(200, {}), service="nova", method="POST")
    assert "gave it up" in tasks.through(proxy).attempt("server_volume", server="one", volume="spurned")["msg"]


@pytest.mark.exhaustive
def test_a_rerun_waits_for_an_attachment_that_was_left_midway(tasks):
    tasks.run_all(volume("hasty"))
    tasks.run("server_volume", server="two", volume="hasty", wait=False)
    rerun = tasks.run("server_volume", server="two", volume="hasty")
    assert (rerun["changed"], rerun["volume"]["status"]) == (False, "in-use")


@pytest.mark.exhaustive
def test_a_shelved_server_keeps_and_takes_volumes(tasks):
    tasks.run_all(server("shelved"), volume("before"), volume("after"), attachment("shelved", "before"))
    tasks.run("server", name="shelved", power_state="shelved")
    results = tasks.run_all(attachment("shelved", "before"), attachment("shelved", "after"))
    assert [result["changed"] for result in results] == [False, True]
    for name in ("before", "after"):
        assert "attached to server 'shelved'" in tasks.refuses("server_volume", server="one", volume=name)
        tasks.run("server_volume", server="shelved", volume=name, state="absent")
        assert holders(tasks, name) == []


@pytest.mark.exhaustive
def test_parallel_forks(tasks, shared_project, tmp_path):
    volumes = [volume("fork1"), volume("fork2"), volume("common", volume_type="multiattach"), volume("contested")]
    tasks.run("topology", name="forks", resources=volumes)
    each = "{{ ['one', 'two'][number - 1] }}"
    attach = "plumbline.cloud.server_volume"
    ansible = Ansible(tmp_path, lab=shared_project.cloud)
    play = ansible.play(
        [
            {attach: {"server": "one", "volume": "fork{{ number }}"}},
            {attach: {"server": each, "volume": "common"}},
            {attach: {"server": each, "volume": "contested"}},
        ],
        hosts="all",
    )
    run = ansible.attempt(*ansible.hosts(2), play)
    assert [holders(tasks, name) for name in ("fork1", "fork2", "common")] == [["one"], ["one"], ["one", "two"]]
    (winner,) = holders(tasks, "contested")
    assert run.count("failed") == 1
    assert f"attached to server '{winner}'" in run.output


def test_a_topology_moves_prunes_and_destroys_by_marks_alone(modules, project):
    servers, kept = [server("a"), server("b")], [volume("moved"), volume("by-hand")]
    snapshot = {"volume_snapshot": {"name": "first", "volume": "moved"}}
    dropped = [volume("dropped"), attachment("a", "dropped")]
    stack = {"name": "disks", "resources": [attachment("a", "moved"), snapshot, *dropped, *kept, *servers]}
    plan = modules.check("topology", **stack)
    assert summary(modules.run("topology", **stack)) == summary(plan)
    modules.run_all(attachment("a", "by-hand"))

    stack["resources"] = [attachment("b", "moved"), snapshot, *kept, *servers]
    assert "attached to server 'a'" in modules.refuses("topology", **stack)
    assert "Was a name mistyped?" in modules.refuses("topology", **stack, prune=True)
    assert [change[:3] for change in summary(modules.run("topology", **stack, prune=True, allow_data_loss=True))] == [
        ("server_volume", "a/dropped", "delete"),
        ("server_volume", "a/moved", "delete"),
        ("server_volume", "b/moved", "create"),
        ("volume", "dropped", "delete"),
    ]
    assert not modules.run("topology", **stack, prune=True)["changed"]
    assert all("undeclared difference as found, in server_volume 'a/by-hand'" in one for one in modules.warnings)

    modules.warnings.clear()
    modules.check("topology", name="disks", state="absent")
    assert modules.warnings == []
    modules.run("topology", name="disks", state="absent")
    assert [*project.sdk.block_storage.volumes(), *project.sdk.compute.servers()] == []


@pytest.mark.guard
def test_a_copy_that_inherits_the_marks_belongs_to_no_topology(modules, project):
    """The copies have no `src_backup_id`, like a volume that Cinder restores before Ussuri."""
    storage = project.sdk.block_storage
    stack = {"name": "shop", "resources": [volume("data", volume_type="fast")], "allow_data_loss": True}
    modules.run("topology", **stack)
    (original,) = storage.volumes()
    copies = {name: storage.create_volume(name=name, size=1, metadata=original.metadata) for name in ("data", "kept")}
    for copy in copies.values():
        storage.wait_for_status(copy, interval=0.2)
    snapshot = storage.create_snapshot(name="data", volume_id=copies["kept"].id, metadata=original.metadata)
    storage.wait_for_status(snapshot, interval=0.2)

    assert not modules.run("topology", **stack, prune=True)["changed"]
    modules.run("volume", name="kept", protect=True)
    modules.run("topology", **stack, state="absent")
    assert {one.id for one in storage.volumes()} == {one.id for one in copies.values()}
    assert [one.id for one in storage.snapshots()] == [snapshot.id]

    modules.run("topology", name="shop", resources=[volume("data", adopt=True)])
    modules.run("topology", name="shop", state="absent")
    assert [one.name for one in storage.volumes()] == ["kept"]


@pytest.mark.exhaustive
def test_a_deploy_seals_what_an_earlier_release_marked_and_each_replacement(modules, project):
    storage, stack = project.sdk.block_storage, {"name": "shop", "resources": [volume("data")]}
    old = storage.create_volume(name="data", size=1, metadata={"plumbline.owner": "shop"})
    storage.wait_for_status(old, interval=0.2)
    audit = modules.run("topology", audit=True, **stack)
    assert (audit["changes"], audit["undeclared"]) == ([], [])
    modules.run("topology", **stack)
    first = storage.get_volume(old.id).metadata["plumbline.seal"]

    modules.run("topology", name="shop", resources=[volume("data", image="cirros", allow_replace=True)])
    (new,) = storage.volumes()
    assert new.metadata["plumbline.seal"] != first
    modules.run("topology", name="shop", state="absent")
    assert list(storage.volumes()) == []
