"""One backup is refused in every way, restored over a cloud that has moved on, and restored onto empty controllers."""

import hashlib
import json
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import pytest

from tests.controller import cluster, runbook
from tests.controller import guests as real_guests
from tests.controller.deployment import SCENARIOS, eventually
from tests.failover.traffic import Traffic
from tests.hosts import machine
from tests.hosts.commands import HostsError

RESTORE = "nova_controller_restore -e nova_restore_from=BACKUP"
OVERWRITTEN = "cd /var/backups/plumbline && ls -d overwritten-* 2>/dev/null; :"


@dataclass
class Saved:
    backup: Path
    user: dict
    credential: str
    image: str
    data: bytes
    boots: list


@pytest.fixture(scope="module")
def saved(cloud, guests, tmp_path_factory):
    """The second guest is stopped in the backup, and runs afterwards."""
    user = cloud.call("POST", "keystone", "/users", {"user": {"name": uuid4().hex, "password": "hush-user"}})["user"]
    body = {"credential": {"user_id": user["id"], "type": "totp", "blob": "GEZDGNBVGY3TQOJQ"}}
    credential = cloud.call("POST", "keystone", "/credentials", body)["credential"]["id"]
    data, image = os.urandom(2**24 + 4096), cloud.new_image("saved")
    cloud.upload(image, data).raise_for_status()
    guests[1].act("os-stop", None, "SHUTOFF")
    try:
        backup = runbook.back_up(cloud, tmp_path_factory.mktemp("backups"))
    finally:
        guests[1].act("os-start", None, "ACTIVE")
    return Saved(backup, user, credential, image, data, [guest.await_answer() for guest in guests])


def restore(cloud, backup, *options, refused=False):
    return " ".join(cloud.playbook(*runbook.arguments(RESTORE, BACKUP=backup), *options, refused=refused).split())


def assert_all_is_back(cloud, guests, saved, directory):
    login = {"id": saved.user["id"], "password": "hush-user"}
    assert cloud.issue_token({"identity": {"methods": ["password"], "password": {"user": login}}})
    assert cloud.call("GET", "keystone", f"/credentials/{saved.credential}")["credential"]["blob"] == "GEZDGNBVGY3TQOJQ"
    assert cloud.download(saved.image) == saved.data
    assert [guest.server["status"] for guest in guests] == ["ACTIVE"] * 2
    real_guests.boot(cloud, "restored").delete()
    assert [guest.await_answer() for guest in guests] == saved.boots
    assert runbook.status(cloud, directory)[1]["problems"] == []


def damage(backup):
    dump = backup / "databases.sql.gz"
    dump.write_bytes(dump.read_bytes()[:-1] + b"?")


def disown(backup):
    manifest, sums = backup / "manifest.json", backup / "SHA512SUMS"
    before = hashlib.sha512(manifest.read_bytes()).hexdigest()
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"cloud": "0" * 64}))
    sums.write_text(sums.read_text().replace(before, hashlib.sha512(manifest.read_bytes()).hexdigest()))


@pytest.mark.parametrize(("change", "words"), [(damage, "is damaged"), (disown, "a different internal authority")])
def test_a_bad_backup_is_refused_before_any_change(cloud, saved, tmp_path, change, words):
    change(copy := shutil.copytree(saved.backup, tmp_path / "copy"))
    said = restore(cloud, copy, refused=True)
    assert words in said
    assert not re.search("changed=[1-9]", said)


def test_check_mode_tells_the_steps_and_stops_nothing(cloud, saved):
    said = " ".join(cloud.playbook(*runbook.arguments(f"{RESTORE} --check --diff", BACKUP=saved.backup)).split())
    assert all(words in said for words in ("stop ", "keep a copy of", "replace the databases", "will be undone"))
    assert "A real run would undo all that has changed" in said.rpartition("PLAY [")[2]
    cluster.await_whole(cloud, 60)


def test_an_interrupted_restore_holds_the_cloud_and_a_rerun_undoes_all_since_the_backup(cloud, guests, saved, tmp_path):
    cloud.call("DELETE", "keystone", f"/users/{saved.user['id']}")
    cloud.call("DELETE", "glance", f"/images/{saved.image}")
    network = cloud.call("POST", "neutron", "/networks", {"network": {"name": "later"}})["network"]["id"]
    cloud.upload(later := cloud.new_image("later"), os.urandom(4096)).raise_for_status()
    newer = real_guests.boot(cloud, "newer")
    hypervisor, domain = newer.hypervisor, newer.server["OS-EXT-SRV-ATTR:instance_name"]
    before = set(cloud.shell("ctl1", OVERWRITTEN).split())

    loading = "SELECT id FROM information_schema.processlist WHERE user = 'root' AND db IN ('neutron', 'nova_api')"
    with ThreadPoolExecutor() as pool:
        run = pool.submit(restore, cloud, saved.backup, refused=True)
        held = "test -e /var/lib/plumbline/restoring && echo held"
        eventually("the hold", lambda: run.done() or cloud.shell("ctl1", held), 900)
        eventually("the load", lambda: run.done() or cluster.sql(cloud, "ctl1", loading), pause=0.2)
        assert not run.done(), run.result()
        cloud.shell("ctl1", "kill -KILL $(pgrep --full '^mariadb .*--sandbox')")
        assert "mariadb failed" in run.result()
    assert "A restore is unfinished" in cloud.playbook(SCENARIOS / "nova_ha/glance_only.yml", refused=True)
    with pytest.raises(HostsError):
        cloud.shell("ctl2", "systemctl start nova-backup")
    cloud.shell("ctl2", "systemctl reset-failed nova-backup")

    # The deployment fails at its first service. Users may work before such a failure, so the data is not loaded again.
    said = restore(cloud, saved.backup, "--extra-vars=openstack_service_config_file=/proc/nowhere", refused=True)
    assert "/proc/nowhere" in said
    cluster.sql(cloud, "ctl1", "INSERT INTO keystone.region (id, description, extra) VALUES ('meanwhile', '', '{}')")
    said = restore(cloud, saved.backup)
    cloud.call("DELETE", "keystone", "/regions/meanwhile")
    assert {"restore", "restoring", "loaded"}.isdisjoint(cloud.shell("ctl1", "ls /var/lib/plumbline").split())
    assert "hush-" not in said
    assert_all_is_back(cloud, guests, saved, tmp_path)
    assert network not in cloud.shell("ctl1", "ovn-nbctl --no-leader-only show")
    (kept,) = set(cloud.shell("ctl1", OVERWRITTEN).split()) - before
    assert cloud.shell("ctl1", f"zcat /var/backups/plumbline/{kept}/databases.sql.gz | grep -c {network}") != "0"
    assert cloud.shell("ctl1", f"ls /var/lib/glance/images/.aside/{later}*")

    assert f"Guest {newer.id} on {hypervisor} is not in the backup" in said
    assert cloud.shell(hypervisor, f"virsh domstate {domain}") == "running"
    disk = json.loads(
        cloud.shell(hypervisor, f"qemu-img info -U --output=json /var/lib/nova/instances/{newer.id}/disk")
    )
    base_image = disk["backing-filename"]
    assert cloud.shell(hypervisor, f"find /var/lib/nova/instances/_base.kept -samefile {base_image}")
    # The server that has booted since did not get that guest's name.
    assert int(cluster.sql(cloud, "ctl1", "SELECT MAX(id) FROM nova.instances")) > int(domain.rpartition("-")[2], 16)
    cloud.shell(hypervisor, f"virsh destroy {domain} && virsh undefine {domain}")


def test_all_controllers_are_wiped_and_restored_while_the_guests_run(cloud, guests, saved, tmp_path):
    with Traffic(lambda: guests[0].get("boot", timeout=3), 1) as traffic:
        machine.at_once(machine.wipe, cloud.controllers)
        secrets = "{{ test_secrets | combine({'keystone_credentials': 'hush-another-0123456789abcdefghijklmnop'}) }}"
        said = restore(cloud, saved.backup, "--extra-vars", json.dumps({"nova_ha_secrets": secrets}), refused=True)
        assert "Put that secret back" in said
        assert not re.search("changed=[1-9]", said)
        restore(cloud, saved.backup)
        assert_all_is_back(cloud, guests, saved, tmp_path)
    print(f"{traffic.failed} of {traffic.sent} requests to a guest failed, and the longest gap was {traffic.gap:.0f} s")
