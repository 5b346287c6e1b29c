import shlex
import threading
import time
from contextlib import suppress
from pathlib import Path

import requests

from tests.controller import cluster
from tests.controller.deployment import eventually
from tests.controller.repairs import MAINTAIN, boot_id, has_changed, out_of_reach, rebooting, started, words
from tests.failover.traffic import Traffic
from tests.hosts import machine
from tests.hosts.commands import HostsError

OFFER = Path(__file__).with_name("offer_update.sh").read_text()
ALWAYS = "--extra-vars=nova_maintain_reboot=always"


def version(cloud, host, package):
    return cloud.shell(host, f"dpkg-query --show {package}")


def test_no_controller_stops_while_another_is_missing_or_unhealthy(cloud, tmp_path):
    said = cloud.playbook(MAINTAIN, ALWAYS, out_of_reach(tmp_path, "ctl3"), refused=True)
    assert "ctl3 could not be reached. Bring it back" in words(said)
    assert not has_changed(said)

    cloud.shell("ctl3", "systemctl stop placement-api")
    try:
        said = cloud.playbook(MAINTAIN, ALWAYS, "--limit=ctl1", "--extra-vars=nova_maintain_timeout=1", refused=True)
    finally:
        cloud.shell("ctl3", "systemctl start placement-api")
    assert "ctl3: placement-api is inactive" in words(said)
    assert not has_changed(said)


def test_updates_and_reboots_fail_no_request_and_restart_no_guest(cloud, guests):
    holder = cluster.holder(cloud)
    writer, spared = (host for host in cloud.controllers if host != holder)
    (hypervisor,) = (host for host in cloud.hypervisors if host.name == guests[0].hypervisor)
    # The SSH server runs with zlib, so that takes a reboot.
    updates = {holder: "zlib1g", writer: "mariadb-server", hypervisor: "zlib1g"}
    for host, package in updates.items():
        cloud.shell(host, shlex.join(["sh", "-c", OFFER, "offer", package]))
    cluster.make_writer(cloud, writer)
    hosts = [*cloud.controllers, *cloud.hypervisors]
    versions = {host: version(cloud, host, package) for host, package in updates.items()}
    host_boots, guest_boots = {host: boot_id(cloud, host) for host in hosts}, [one.await_answer() for one in guests]
    api = started(cloud, spared, "nova-api")

    said = cloud.playbook(MAINTAIN, "--check", "--diff")
    assert all(change in said for change in ("update mariadb-server from", "migrate 'one'", "hand over 10.77.0.10"))
    assert versions == {host: version(cloud, host, package) for host, package in updates.items()}
    assert guests[0].hypervisor == hypervisor.name

    token, failures = cloud.token, []

    def list_servers():
        try:
            answer = cloud.send("GET", "nova", "/servers/detail", token)
            if not answer.ok or not {"one", "two"} <= {server.get("name") for server in answer.json()["servers"]}:
                failures.append(answer.text[:200])
        except OSError as error:
            failures.append(str(error))
        return True

    # Like the SDK, this client keeps its connection alive. HAProxy would not send its POST twice.
    session, turn = requests.Session(), threading.Lock()
    session.trust_env = False

    def post():
        with turn:
            headers, verify = {"X-Auth-Token": token}, cloud.settings["cacert"]
            answer = session.post(cloud.url("nova") + "/flavors", json={}, headers=headers, verify=verify, timeout=120)
        return answer.status_code == 400  # as Nova finds it empty

    served_without = set()

    def ask_a_guest(down):
        time.sleep(5)  # OVN's tunnels take three seconds to time out.
        with suppress(HostsError):
            eventually("a floating IP", lambda: guests[1].get("boot", timeout=3), 30)
            served_without.add(down)

    with rebooting(hosts, ask_a_guest), session, Traffic(list_servers, 1) as traffic, Traffic(post, 1) as posts:
        cloud.playbook(MAINTAIN)
    print(f"{traffic.sent} requests, with at most {traffic.gap:.1f} s between two answers")
    assert (failures, traffic.failed, posts.failed, traffic.sent > 0) == ([], 0, 0, True)
    assert [guest.await_answer() for guest in guests] == guest_boots
    assert all(version(cloud, host, package) == versions[host] + "+1" for host, package in updates.items())
    assert {host for host in hosts if boot_id(cloud, host) != host_boots[host]} == {holder, hypervisor}
    assert served_without == {holder, hypervisor}
    assert started(cloud, spared, "nova-api") == api
    assert not has_changed(cloud.playbook(MAINTAIN))

    guests[0].act("os-migrateLive", {"host": hypervisor.name, "block_migration": "auto"}, "ACTIVE")
    assert guests[0].hypervisor == hypervisor.name
    assert guests[0].await_answer() == guest_boots[0]


def test_it_stops_at_a_host_that_does_not_come_back_and_a_rerun_finishes_that_one(cloud):
    first, second, _third = cloud.controllers
    api = started(cloud, second, "nova-api")
    try:
        said = cloud.playbook(MAINTAIN, ALWAYS, "--extra-vars=nova_maintain_timeout=30", refused=True)
        assert "Timed out waiting for last boot time check" in words(said)
        eventually("the end of its shutdown", lambda: not machine.is_running(first))
    finally:
        machine.boot(first)

    cloud.playbook(MAINTAIN)
    assert started(cloud, second, "nova-api") == api
    assert "DRAIN" not in cloud.shell(second, "echo 'show stat' | socat stdio /run/haproxy/admin.sock")
    assert "maintenance" not in cloud.shell(first, "ls /var/lib/plumbline")
    cluster.await_whole(cloud)
