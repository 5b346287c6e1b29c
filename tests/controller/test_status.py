import re

from tests.controller import cluster, runbook
from tests.controller.deployment import INTERNAL_VIP, PUBLIC_VIP, eventually
from tests.hosts import machine

PEM = "/etc/haproxy/virtual-ip.pem"


def levels(report):
    return {area: check["status"] for area, check in report["checks"].items() if check["status"] != "healthy"}


def test_a_healthy_cloud(cloud, guests, tmp_path):
    said, report = runbook.status(cloud, tmp_path)
    assert (report["status"], report["problems"]) == ("healthy", [])
    assert not re.search("changed=[1-9]", said)
    holder = cluster.holder(cloud).name
    assert f"{PUBLIC_VIP} on {holder}, {INTERNAL_VIP} on {holder}" in said
    writer = cluster.sql(cloud, "ctl1", "SELECT address FROM plumbline.writer")
    assert f"3 of 3 members, writer ctl{writer[-1]}" in said
    assert all(f"\n{area} " in said for area in ("queue", "ovn", "backends", "images", "clocks", "disks", "backups"))
    reporting = {one["name"] for one in report["hosts"]["ctl1"]["reporters"]}
    assert reporting >= {"nova-compute", "nova-conductor", "ovn-controller", "neutron-ovn-metadata-agent"}


def test_one_stopped_service_is_named_and_a_second_fails_the_run(cloud, tmp_path):
    def await_down(host):
        ask = f"echo 'show stat' | socat stdio /run/haproxy/admin.sock | grep ^placement-api,{host},.*DOWN"
        eventually("HAProxy to notice", lambda: cloud.shell("ctl1", ask), 60)

    try:
        cloud.shell("ctl2", "systemctl stop placement-api")
        await_down("ctl2")
        said, report = runbook.status(cloud, tmp_path)
        assert levels(report) == {"units": "degraded", "backends": "degraded"}
        assert "ctl2 does not run placement-api" in said

        cloud.shell("ctl3", "systemctl stop placement-api")
        await_down("ctl3")
        assert levels(runbook.status(cloud, tmp_path, refused=True)[1])["backends"] == "at_risk"
    finally:
        for host in ("ctl2", "ctl3"):
            cloud.shell(host, "systemctl start placement-api")
    cluster.await_whole(cloud)


def test_an_expiring_certificate_fails_the_run(cloud, tmp_path):
    short_lived = "openssl req -x509 -newkey ed25519 -nodes -days 4 -subj /CN=vip -keyout /dev/null"
    try:
        cloud.shell("ctl1", f"mv {PEM} {PEM}.real && {short_lived} -out {PEM}")
        said, report = runbook.status(cloud, tmp_path, refused=True)
    finally:
        cloud.shell("ctl1", f"mv {PEM}.real {PEM}")
    assert levels(report) == {"certificates": "at_risk"}
    assert "the certificate of the virtual IPs has 3 days left" in said


def test_one_host_down_fails_the_run_and_still_allows_a_backup(cloud, tmp_path):
    victim = cloud.controllers[2]
    try:
        machine.crash(victim)
        eventually("answers", lambda: all(cloud.call("GET", "neutron", "/agents") for _n in range(4)))
        assert runbook.back_up(cloud, tmp_path / "backups").is_dir()
        said, report = runbook.status(cloud, tmp_path, refused=True)
    finally:
        machine.boot(victim)
        cluster.await_whole(cloud)
    assert report["status"] == "at_risk"
    assert {levels(report)[area] for area in ("addresses", "database", "queue", "ovn", "images")} == {"at_risk"}
    assert "ctl3 was not read: it is unreachable" in said
