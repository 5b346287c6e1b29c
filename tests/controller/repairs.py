"""What the checks of replacing and maintaining hosts share."""

import json
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..hosts import machine
from ..hosts.layout import Host
from . import runbook
from .deployment import Deployment

(MAINTAIN,) = runbook.arguments("nova_controller_maintain")


def words(output: str) -> str:
    """Without the line breaks that Ansible puts into a message."""
    return " ".join(output.split())


def has_changed(output: str) -> bool:
    return bool(re.search(r"changed=[1-9]", output))


def out_of_reach(directory: Path, *hosts: str) -> str:
    """An argument with which Ansible cannot log in to hosts that are running."""
    file = directory / "out_of_reach.yml"
    file.write_text(json.dumps({"all": {"hosts": {host: {"ansible_user": "nobody"} for host in hosts}}}))
    return f"--inventory={file}"


def boot_id(cloud: Deployment, host: Host) -> str:
    return cloud.shell(host, "cat /proc/sys/kernel/random/boot_id")


def started(cloud: Deployment, host: Host, unit: str) -> str:
    return cloud.shell(host, f"systemctl show --value --property=InvocationID {unit}")


def queue_members(cloud: Deployment, host: Host) -> set[str]:
    """The addresses that RabbitMQ counts in, for its cluster or for any queue."""
    cluster = json.loads(cloud.shell(host, "rabbitmqctl cluster_status --formatter=json"))["disk_nodes"]
    queues = cloud.shell(host, "rabbitmqctl --silent list_queues members")
    return set(re.findall(r"rabbit@([\d.]+)", f"{cluster} {queues}"))


def ovn_members(cloud: Deployment, host: Host) -> list[str]:
    """The addresses in both clusters."""
    ask = "ovs-appctl -t /run/ovn/ovn{}_db.ctl cluster/status OVN_{}"
    status = cloud.shell(host, f"{ask.format('nb', 'Northbound')} && {ask.format('sb', 'Southbound')}")
    return sorted(re.findall(r" at ssl:([\d.]+):", status))


@contextmanager
def rebooting(hosts: list[Host], while_down: Callable[[Host], None]) -> Iterator[None]:
    """A container ends when it reboots. This starts it again, as a machine's firmware would."""
    done = threading.Event()

    def watch() -> None:
        while not done.wait(1):
            for host in (host for host in hosts if not machine.is_running(host)):
                while_down(host)
                machine.boot(host)

    firmware = threading.Thread(target=watch)
    firmware.start()
    try:
        yield
    finally:
        done.set()
        firmware.join()
