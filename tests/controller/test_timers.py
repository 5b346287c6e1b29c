"""What the controllers do every day by themselves."""

import os
import shlex

from tests.controller import cluster, runbook
from tests.controller import guests as real_guests
from tests.controller.deployment import eventually

COPIES = "/var/backups/plumbline"
TOMORROW = """
import sys, time
sys.path.insert(0, "/usr/local/lib/plumbline")
import token_keys
token_keys.rotate(token_keys.KEYS, token_keys.SEED.read_bytes(), time.time() + token_keys.DAY, 3)
"""


def test_every_controller_has_its_timers_set(cloud):
    for host in cloud.controllers:
        rows = runbook.shell(cloud, host, "systemctl list-timers 'nova-*' 'glance-*'").splitlines()
        due = {row.split()[-2] for row in rows if ".timer" in row and not row.startswith("-")}
        assert due == {"nova-backup.timer", "nova-archive.timer", "nova-purge.timer", "glance-purge.timer"}


def test_a_copy_is_private_and_pushes_out_only_the_oldest(cloud, tmp_path):
    old = [f"2001-01-0{day}T000000Z" for day in range(1, 8)]
    cloud.shell("ctl2", f"mkdir -p -m 700 {COPIES}; cd {COPIES}; rm -rf 2*; mkdir {' '.join(old)} overwritten-{old[0]}")
    try:
        runbook.shell(cloud, "ctl2", "systemctl start nova-backup")
        *kept, new = cloud.shell("ctl2", f"cd {COPIES}; ls -d 2*").split()
        assert kept == old[1:]
        assert cloud.shell("ctl2", f"ls -d {COPIES}/overwritten-{old[0]}")
        assert cloud.shell("ctl2", f"find {COPIES}/{new} -perm /077") == ""
    finally:
        cloud.shell("ctl2", f"rm -rf {COPIES}/*2001-*")
    fetch = "nova_controller_backup -e nova_backup_dir=DIRECTORY -e nova_backup_host=HOST -e nova_backup_copy=COPY"
    cloud.playbook(*runbook.arguments(fetch, DIRECTORY=tmp_path, HOST="ctl2", COPY=new))
    assert (tmp_path / new / "databases.sql.gz").stat().st_size > 10_000


def test_deleted_servers_are_archived_and_then_purged_by_one_controller(cloud, guests):
    def tables():
        count = "SELECT COUNT(*) FROM nova.{} WHERE uuid = '{}'"
        return [cluster.sql(cloud, holder, count.format(table, server)) for table in ("instances", "shadow_instances")]

    def age(table, days):
        statement = (
            f"UPDATE nova.{table} SET deleted_at = UTC_TIMESTAMP() - INTERVAL {days} DAY WHERE uuid = '{server}'"
        )
        cluster.sql(cloud, holder, statement)

    holder = cluster.holder(cloud)
    server = real_guests.create_server(cloud, "brief", guests[0].server["image"]["id"], networks="none")
    cloud.call("DELETE", "nova", f"/servers/{server}")
    eventually("the deletion", lambda: cloud.send("GET", "nova", f"/servers/{server}").status_code == 404)
    age("instances", 29)
    cloud.shell(holder, "systemctl start nova-archive")
    assert tables() == ["1", "0"]
    age("instances", 31)
    cloud.shell(next(host for host in cloud.controllers if host != holder), "systemctl start nova-archive")
    assert tables() == ["1", "0"]
    cloud.shell(holder, "systemctl start nova-archive && systemctl start nova-purge")
    assert tables() == ["0", "1"]
    age("shadow_instances", 91)
    cloud.shell(holder, "systemctl start nova-purge")
    assert tables() == ["0", "0"]
    assert [guest.server["status"] for guest in guests] == ["ACTIVE"] * 2


def test_a_deleted_images_rows_are_purged_and_its_id_stays_taken(cloud):
    holder, image = cluster.holder(cloud), cloud.new_image("brief", colour="red")
    cloud.upload(image, os.urandom(1024)).raise_for_status()
    cloud.call("DELETE", "glance", f"/images/{image}")
    rows = f"glance.image_properties %s WHERE image_id = '{image}'"
    cluster.sql(cloud, holder, "UPDATE " + rows % "SET deleted_at = UTC_TIMESTAMP() - INTERVAL 91 DAY")
    assert cluster.sql(cloud, holder, "SELECT COUNT(*) FROM " + rows % "") != "0"
    cloud.shell(holder, "systemctl start glance-purge")
    assert cluster.sql(cloud, holder, "SELECT COUNT(*) FROM " + rows % "") == "0"
    assert cloud.send("POST", "glance", "/images", json={"id": image}).status_code == 409


def test_no_token_is_lost_while_one_controller_is_a_day_ahead(cloud):
    def issue(host):
        """Another token from this host, for the administrator's."""
        body = '{"auth": {"identity": {"methods": ["token"], "token": {"id": "%s"}}}}'
        ask = "curl --fail --silent --output /dev/null --write-out '%header{x-subject-token}' --json"
        return cloud.shell(host, f"{ask} '{body % cloud.token}' http://127.0.0.1:5000/v3/auth/tokens")

    def statuses(token):
        ask = "curl --silent --output /dev/null --write-out '%{http_code}' http://127.0.0.1:5000/v3/auth/projects"
        return [cloud.shell(host, f"{ask} --header 'X-Auth-Token: {token}'") for host in cloud.controllers]

    issuing_key = "cd /etc/keystone/fernet-keys; sha256sum < $(ls | sort -n | tail -1)"
    today = issue("ctl1")
    try:
        cloud.shell("ctl1", f"umask 027; setpriv --regid=keystone --clear-groups python3 -B -c {shlex.quote(TOMORROW)}")
        assert cloud.shell("ctl1", issuing_key) != cloud.shell("ctl2", issuing_key)
        assert statuses(today) + statuses(issue("ctl1")) == ["200"] * 6
    finally:
        cloud.shell("ctl1", "systemctl restart keystone-token-keys")
