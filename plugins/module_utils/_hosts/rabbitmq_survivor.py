# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Has RabbitMQ forget lost members, or empties this one where too few are left for that."""

from __future__ import annotations

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

from . import files, rabbitmq, systemd
from .host import Host, HostError

_DATA = Path("/var/lib/rabbitmq/mnesia")


def converge(host: Host, state: str, nodes: Sequence[str]) -> None:
    if state == "emptied":
        _empty(host)
        return
    members = rabbitmq.inspect(host)["cluster"]["nodes"]
    for node in nodes:
        if node in members and host.change(f"forget {node}"):
            host.run("rabbitmqctl", "forget_cluster_node", node)
        # Forgetting does this too, but says nothing where it fails.
        if _queues_on(host, node) and host.change(f"take {node} out of the queues"):
            host.run("rabbitmq-queues", "shrink", node)
            if left := _queues_on(host, node):
                raise HostError(
                    f"{', '.join(left)} cannot do without {node}. Delete each with `rabbitmqctl delete_queue`, and its "
                    "service declares it anew."
                )


def _queues_on(host: Host, node: str) -> list[str]:
    listed = host.run("rabbitmqctl", "list_queues", "--formatter=json", "--silent", "name", "members")
    return [queue["name"] for queue in json.loads(listed) if node in (queue.get("members") or ())]


def _empty(host: Host) -> None:
    if host.change(f"stop RabbitMQ, and set {_DATA} aside"):
        systemd.stop_member(host, "rabbitmq-server")
        # The directory itself cannot be renamed where it is a mount point or part of an overlay.
        aside = files.aside(_DATA)
        for entry in sorted(_DATA.glob("*")):
            aside.mkdir(mode=0o700, exist_ok=True)
            shutil.move(entry, aside)
