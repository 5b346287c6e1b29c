"""A backup's format, its fetching, and the decisions of a restore."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._backup import layout, snapshot
from ansible_collections.plumbline.cloud.plugins.module_utils._backup.layout import Backup, BackupError
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts import restore
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts.host import Host
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts.restore_images import Store
from ansible_collections.plumbline.cloud.plugins.plugin_utils._nova_ha import fetching, restore_plan, services
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

STORED = Path(__file__).with_name("backup-format-1")
MANIFEST = Backup.open(STORED).manifest
(IMAGE,) = MANIFEST["images"]
(SERVER,) = MANIFEST["servers"]
FILES = sorted(str(file.relative_to(STORED)) for file in STORED.rglob("*") if file.is_file())


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(STORED, tmp_path / "copy")


def test_the_first_format_is_read_whole():
    backup = Backup.open(STORED)
    backup.verify()
    assert sorted(backup.checksums) == [name for name in FILES if name != "SHA512SUMS"]


def test_the_timer_copies_the_databases_that_the_roles_deploy():
    deployed = {f"{name}-api": list(service.databases) for name, service in services.SERVICES.items()}
    assert deployed == snapshot.DATABASES


@settings(
    derandomize=True, deadline=None, max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(st.sampled_from(FILES), st.floats(0, 1, exclude_max=True), st.sampled_from(["flip", "cut", "remove"]))
def test_any_damage_is_found(copy, name, share, kind):
    whole = (STORED / name).read_bytes()
    at = int(share * (len(whole) - 1))
    try:
        (copy / name).write_bytes(whole[:at] + (bytes([whole[at] ^ 1]) + whole[at + 1 :] if kind == "flip" else b""))
        if kind == "remove":
            (copy / name).unlink()
        with pytest.raises(BackupError):
            Backup.open(copy).verify()
    finally:
        (copy / name).write_bytes(whole)


def reseal(directory, **changes):
    layout.seal(directory, {**MANIFEST, **changes}, {})


def test_a_later_format_and_a_directory_of_backups_are_named(copy):
    reseal(copy, format=2)
    with pytest.raises(BackupError, match="has format 2"):
        Backup.open(copy)
    with pytest.raises(BackupError, match=f"name one, such as {copy}"):
        Backup.open(copy.parent)


def test_a_path_that_does_not_exist_is_named_as_such(tmp_path):
    with pytest.raises(BackupError, match="nope does not exist on "):
        Backup.open(tmp_path / "nope")


def test_no_name_leads_out_of_a_backup(copy):
    reseal(copy, images={"../../etc/passwd": {"size": 1, "sha512": None}})
    with pytest.raises(BackupError, match="is a path"):
        Backup.open(copy)


class Source:
    """Stands in for the transfer from a host."""

    def __init__(self, directory, breaks_at=None):
        self.directory, self.breaks_at, self.sent = directory, breaks_at, []

    def __call__(self, name, target):
        target.unlink(missing_ok=True)
        data = (self.directory / name).read_bytes()
        layout.write_private(target, data[:1] if len(self.sent) == self.breaks_at else data)
        if len(self.sent) == self.breaks_at:
            raise BackupError("The connection broke.")
        self.sent.append(name)


@pytest.mark.parametrize("breaks_at", range(len(FILES)))
def test_an_interrupted_fetch_leaves_no_backup_and_a_rerun_heals(tmp_path, breaks_at):
    with pytest.raises(BackupError):
        fetching.assemble(tmp_path, "one", Source(STORED, breaks_at))
    assert list(tmp_path.glob("[!.]*")) == []
    fetching.assemble(tmp_path, "one", Source(STORED)).verify()
    assert [path for path in (tmp_path / "one", *tmp_path.glob("one/**/*")) if path.stat().st_mode & 0o077] == []


def test_an_image_is_shared_with_an_earlier_backup_only_if_that_has_it_whole(tmp_path):
    name = f"images/{IMAGE}"
    fetching.assemble(tmp_path, "1", Source(STORED))
    fetching.assemble(tmp_path, "2", second := Source(STORED))
    (tmp_path / "2" / name).write_bytes(b"rotten")
    fetching.assemble(tmp_path, "3", third := Source(STORED)).verify()
    assert (name in second.sent, name in third.sent) == (False, True)
    assert (tmp_path / "1" / name).read_bytes() == b"rotten"


def test_a_rotten_image_is_left_out_and_a_changed_dump_is_refused(copy, tmp_path):
    (copy / "images" / IMAGE).write_bytes(b"rotten")
    backup = fetching.assemble(tmp_path / "backups", "one", Source(copy))
    backup.verify()
    assert (backup.manifest["missing_images"], list(backup.directory.glob("images/*"))) == ([IMAGE], [])
    (copy / layout.DUMP).write_bytes(b"rotten")
    with pytest.raises(BackupError, match="without its checksum"):
        fetching.assemble(tmp_path / "backups", "two", Source(copy))


def test_the_manifest_lists_the_servers_that_the_dump_has(monkeypatch, tmp_path):
    servers = [["dumped", "compute1", "one"]]

    def dump(_databases, file):
        file.write_bytes(b"")
        servers[:] = [["later", "compute1", "two"]]

    monkeypatch.setattr(snapshot.database, "dump", dump)
    monkeypatch.setattr(snapshot.database, "rows", lambda _columns, source: servers if "instances" in source else [])
    monkeypatch.setattr(snapshot, "release", dict)
    monkeypatch.setattr(snapshot, "_KEYS", {})
    monkeypatch.setattr(snapshot.places, "COPIES", tmp_path)
    assert list(Backup.open(snapshot.take("", ["nova"], tmp_path)).manifest["servers"]) == ["dumped"]


def test_the_timer_removes_only_its_own_oldest_copies_and_what_a_fetch_has_abandoned(tmp_path):
    own = [f"2030-01-0{day}T020000Z" for day in (1, 2, 3)]
    for name in (*own, f"overwritten-{own[0]}", f"staged-{own[0]}", f"staged-{own[2]}", "2029 by hand"):
        (tmp_path / name).mkdir()
        os.utime(tmp_path / name, (0, 10**6 if name == f"staged-{own[2]}" else 0))
    assert [path.name for path in snapshot.expired(tmp_path, 2, 10**6)] == [own[0], f"staged-{own[0]}"]


def test_a_base_image_outlives_novas_cleanup_after_a_restore(tmp_path, monkeypatch):
    def keep(check_mode):
        restore._keep_base_images(host := Host(SimpleNamespace(check_mode=check_mode)))
        return bool(host.changes)

    monkeypatch.setattr(restore, "_BASE_IMAGES", cache := tmp_path / "_base")
    assert not keep(check_mode=False)  # a controller has none
    cache.mkdir()
    (cache / "cirros").write_text("disk")
    assert [keep(check_mode) for check_mode in (True, False, False)] == [True, True, False]
    (cache / "cirros").unlink()
    assert (tmp_path / "_base.kept/cirros").read_text() == "disk"


def test_a_swap_loses_no_image_and_the_opposite_swap_undoes_it(tmp_path):
    def restore(*names):
        images = {name: {"size": len(name), "sha512": None} for name in names}
        store.gather({name: store.find(name, image) for name, image in images.items()}, os.getuid(), os.getgid())
        (tmp_path / "both").unlink()  # the cloud still runs, and may delete it
        store.swap(images)
        return {file.name: file.read_text() for file in tmp_path.iterdir() if file.is_file()}

    store = Store(tmp_path)
    for name in ("both", "later"):
        (tmp_path / name).write_text(name)
    assert restore("both") == {"both": "both"}
    assert restore("both", "later") == {"both": "both", "later": "later"}


def host(name, **changes):
    return {
        "name": name,
        "cloud": MANIFEST["cloud"],
        "release": MANIFEST["release"],
        "images": [],
        "guests": None,
    } | changes


def target(controller=None, guests=None, **changes):
    hosts = {"ctl1": host("ctl1", **controller or {})}
    hosts |= {name: host(name, guests=own) for name, own in (guests or {"compute1": {SERVER: "active"}}).items()}
    usual = {key: MANIFEST[key] for key in ("databases", "image_directory", "credential_key")}
    return restore_plan.Target(**{"hosts": hosts, "controllers": ["ctl1"], "hypervisors": [], **usual, **changes})


EMPTY = {"cloud": None, "release": {"debian": "13", "nova": None}}


@pytest.mark.parametrize("controller", [{}, EMPTY])
def test_a_backup_fits_its_own_and_empty_controllers(controller):
    fitting = target(controller)
    assert [*restore_plan.refusals(MANIFEST, fitting, []), *restore_plan.losses(MANIFEST, fitting)] == []


@pytest.mark.parametrize(
    ("guests", "states"),
    [
        ({"compute1": {SERVER: "active", "new": "active"}}, {SERVER: "active"}),
        ({"compute1": {SERVER: "suspended"}}, {SERVER: "suspended"}),
        ({"compute1": {SERVER: "stopped"}}, {}),
        ({"compute1": {SERVER: "active"}, "compute2": {SERVER: "paused"}}, {SERVER: "active"}),
        ({"compute1": {SERVER: "paused"}, "compute2": {SERVER: "stopped"}}, {SERVER: "paused"}),
    ],
)
def test_a_server_takes_the_state_of_its_guest(guests, states):
    assert restore_plan.states(MANIFEST, target(guests=guests)) == states


@pytest.mark.parametrize(
    ("unfit", "words", "waiver"),
    [
        (target({"cloud": "other"}), "ctl1 has a different", "another_cloud"),
        (
            target(hosts={"ctl1": host("ctl1", **EMPTY), "compute1": host("compute1", cloud="x")}),
            "compute1 has a",
            "another_cloud",
        ),
        (target(credential_key="other"), "Put that secret back", "another_credential_key"),
        (target(controllers=["ctl1", "ctl2"]), "ctl2 is unreachable", None),
        (target(hypervisors=["compute1", "kvm"]), "guests on kvm cannot", "absent_hypervisors"),
        (target(guests={"compute2": {}}), "guests on compute1 cannot", "absent_hypervisors"),
        (target(databases=["nova"]), "the inventory deploys nova", None),
        (target({"release": {"debian": "13", "nova": "30"}}), "is of Nova 31, and ctl1 has 30", None),
        (target({"release": {"debian": "14", "nova": None}}), "is of Debian 13", None),
    ],
)
def test_a_backup_that_does_not_belong_is_refused(unfit, words, waiver):
    others = {"another_cloud", "another_credential_key", "absent_hypervisors", "no_copy"} - {waiver}
    (refusal,) = restore_plan.refusals(MANIFEST, unfit, others)
    assert words in refusal
    assert waiver is None or not list(restore_plan.refusals(MANIFEST, unfit, [waiver]))


@pytest.mark.parametrize(
    ("guests", "words"),
    [
        ({"compute1": {SERVER: "active", "new": "active"}}, "Guest new on compute1 is not in the backup"),
        ({"compute1": {}, "compute2": {SERVER: "active"}}, "has moved to compute2"),
        ({"compute1": {}}, "its guest is gone from compute1"),
    ],
)
def test_a_guest_that_differs_from_the_backup_is_named(guests, words):
    (loss,) = restore_plan.losses(MANIFEST, target(guests=guests))
    assert words in loss


def test_a_copy_without_images_needs_them_on_a_controller():
    without = {**MANIFEST, "files": {}}
    assert "will have no data" in next(restore_plan.losses(without, target()))
    assert not list(restore_plan.losses(without, target({"images": [IMAGE]})))


def test_a_hypervisor_that_nova_would_not_take_on_is_named():
    guests = {"compute1": {SERVER: "active"}, "compute9": {"new": "active"}}
    assert "compute9 is newer than the backup" in next(restore_plan.losses(MANIFEST, target(guests=guests)))


def test_a_copy_of_a_cloud_that_had_lost_a_database_can_be_restored():
    kept = {**MANIFEST, "databases": MANIFEST["databases"][1:], "missing_databases": ["keystone"]}
    assert not list(restore_plan.refusals(kept, target(), []))
    assert "lacks the database keystone" in next(restore_plan.losses(kept, target()))


def test_only_the_backup_that_is_loaded_is_not_loaded_again():
    assert [restore_plan.is_loaded("a", target({"loaded": mark})) for mark in ("a", "b", None)] == [True, False, False]


@pytest.mark.parametrize("status", ["accepted", "pre-migrating", "done"])
@pytest.mark.parametrize(
    ("holders", "is_closed"), [(["source"], True), ([], True), (["other"], False), (["source", "other"], False)]
)
def test_an_evacuation_stays_open_only_if_another_host_has_the_guest(status, holders, is_closed, monkeypatch):
    """With SQLite in place of Nova's database."""
    with closing(sqlite3.connect(":memory:")) as database:

        def local(statement, *values):
            return database.execute(statement.replace("%s", "?"), values).fetchall()

        monkeypatch.setattr(restore.sql, "local", local)
        local("ATTACH ':memory:' AS nova")
        local("CREATE TABLE nova.migrations (id INTEGER, instance_uuid, source_compute, migration_type, status)")
        for number, kind in enumerate(("evacuation", "resize")):
            local("INSERT INTO nova.migrations VALUES (%s, %s, 'source', %s, %s)", number, SERVER, kind, status)
        restore._close_evacuations(
            restore_plan.guest_hosts(target(guests={name: {SERVER: "active"} for name in holders} or {"other": {}}))
        )
        assert local("SELECT status FROM nova.migrations") == [("completed" if is_closed else status,), (status,)]


def test_a_hypervisor_that_is_left_out_is_named():
    (loss,) = restore_plan.losses(MANIFEST, target(hypervisors=["compute1", "kvm"]))
    assert "leaves out kvm" in loss
