import json
import re
import threading
import time

from tests.controller import cluster
from tests.controller.deployment import PLAYBOOK, SCENARIOS
from tests.failover.traffic import Traffic

NOVA_ONLY = SCENARIOS / "nova_ha/nova_only.yml"


def overriding(overrides):
    return "--extra-vars=" + json.dumps({"nova_controller_overrides": overrides})


def queues(cloud):
    return set(cloud.shell("ctl1", "rabbitmqctl --silent list_queues name").split())


def test_an_edit_by_hand_shows_in_the_diff_without_its_secret(cloud):
    cloud.shell(
        "ctl2", r"sed -i 's/^max_attempts = 20$/max_attempts = 7\npassword = hus''h-by-hand/' /etc/nova/nova.conf"
    )
    said = cloud.playbook(NOVA_ONLY, "--check", "--diff", "-vvv", "--limit=ctl2")
    assert all(line in said for line in ("-max_attempts = 7", "+max_attempts = 20", "-password = ********"))
    assert "hush-" not in said
    assert "PRIVATE KEY" not in said


def test_the_charms_flag_is_refused_with_a_pointer(cloud):
    said = cloud.playbook(NOVA_ONLY, "--limit=ctl2", overriding("scheduler_max_attempts=20"), refused=True)
    assert "Use [scheduler] max_attempts" in " ".join(said.split())


def test_a_new_setting_restarts_each_controller_with_no_failed_request_and_leaves_no_queue_behind(cloud):
    token, before = cloud.token, queues(cloud)
    traffic = Traffic(lambda: cloud.send("GET", "nova", "/servers", token).ok, 0.5)
    with traffic:
        said = cloud.playbook(NOVA_ONLY, overriding({"scheduler": {"max_attempts": 21}}))
    assert sorted(re.findall(r"Refresh the stale units of (ctl\d).*\s+changed", said)) == ["ctl1", "ctl2", "ctl3"]
    assert (traffic.failed, traffic.sent > 0) == (0, True)
    assert not [name for name in queues(cloud) - before if not re.fullmatch(r"reply_ctl\d:nova-\w+:1", name)]


def test_a_hypervisors_restart_waits_for_a_snapshot(cloud, guests):
    def signal_qemu(name):
        cloud.shell("compute1", f"kill -{name} $(cat /run/libvirt/qemu/$(virsh domname {guests[0].id}).pid)")

    cloud.shell("compute1", "touch /etc/nova/nova-compute.conf")
    # The snapshot then waits for QEMU.
    signal_qemu("STOP")
    try:
        made = cloud.call("POST", "nova", f"/servers/{guests[0].id}/action", {"createImage": {"name": "snapshot"}})
        said = cloud.playbook(PLAYBOOK, "--limit=compute1", "-e", "openstack_service_drain_timeout=3", refused=True)
    finally:
        signal_qemu("CONT")
    assert "nova-compute still has work under way" in " ".join(said.split())
    cloud.playbook(PLAYBOOK, "--limit=compute1")
    assert cloud.call("GET", "glance", f"/images/{made['image_id']}")["status"] == "active"


def test_a_restart_waits_for_an_upload(cloud):
    image, restarting = cloud.new_image("slow"), threading.Event()
    answers = []

    def is_drained():
        states = cloud.shell("ctl1", "echo 'show stat' | socat stdio /run/haproxy/admin.sock | grep ^glance-api,")
        sessions = cloud.shell(cluster.holder(cloud), "echo 'show stat' | socat stdio /run/haproxy/admin.sock")
        busy = re.findall(r"(?m)^glance-api,(ctl\d),\d+,\d+,[1-9]", sessions)
        return any(re.search(rf"(?m)^glance-api,{host},.*DRAIN", states) for host in busy)

    def slowly():
        """Go on for well beyond the moment at which the host with the upload was drained."""
        while not (restarting.is_set() or is_drained()):
            yield bytes(65536)
            time.sleep(2)
        for _second in range(20):
            yield bytes(65536)
            time.sleep(1)

    uploading = threading.Thread(target=lambda: answers.append(cloud.upload(image, slowly())))
    uploading.start()
    try:
        for host in cloud.controllers:
            cloud.shell(host, "touch /etc/glance/glance-api.conf")
        said = cloud.playbook(SCENARIOS / "nova_ha/glance_only.yml")
    finally:
        restarting.set()
        uploading.join()
    assert len(re.findall(r"Refresh the stale units of ctl\d.*\s+changed", said)) == 3
    assert [answer.status_code for answer in answers] == [204]
