"""The trials: one fault of one controller, and restarting all of them in turn."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle

from ..controller import cluster, guests
from ..controller.deployment import SCENARIOS, Deployment, eventually
from ..hosts import machine, network
from ..hosts.commands import HostsError, say
from ..hosts.layout import Host
from .report import Outage, Restart
from .traffic import Traffic

# A listing takes Nova and Neutron a tenth of a second or more, and all hosts share the machine's processors.
INTERVAL, GUEST_INTERVAL = 0.5, 0.5
# Longer than clients keep a database connection, so that all are on the writer at the fault.
SETTLE_SECONDS = 12
LEAD_SECONDS = 2
# A server is asked for this long after the fault. The target says that the APIs answer by then.
BOOT_AFTER_SECONDS = 12
ROLES = ("holder", "writer", "standby")


def _on_links(action: Callable[[Host, str], None], *links: str) -> Callable[[Host], None]:
    def fault(host: Host) -> None:
        for link in links:
            action(host, link)

    return fault


FAULTS: dict[str, Callable[[Host], None]] = {
    "crash": machine.crash,
    "cut-both": _on_links(network.cut, "internal", "public"),
    "cut-internal": _on_links(network.cut, "internal"),
    "cut-public": _on_links(network.cut, "public"),
    "partition-both": _on_links(network.partition, "internal", "public"),
    "partition-internal": _on_links(network.partition, "internal"),
}


@dataclass(frozen=True)
class Trials:
    cloud: Deployment
    guests: list[guests.Guest]
    boots: bool

    def outage(self, fault: str, role: str) -> Outage:
        victim = self._cast()[role]
        say(f"{fault} of {victim.name}, the {role}")
        turns, new = cycle(self.guests), None
        try:
            with (
                Traffic(self._lists_guests, INTERVAL) as listings,
                Traffic(lambda: next(turns).get("lease", timeout=5), GUEST_INTERVAL) as requests,
            ):
                time.sleep(LEAD_SECONDS)
                FAULTS[fault](victim)
                time.sleep(BOOT_AFTER_SECONDS)
                asked = time.monotonic()
                try:
                    new = guests.boot(self.cloud, "benchmark") if self.boots else None
                    boot: float | str | None = time.monotonic() - asked if new else None
                except (HostsError, OSError) as error:
                    boot = str(error)
            if new:
                new.delete()
        finally:
            machine.boot(victim)
            network.mend(victim)
        return Outage(fault, role, listings.gap, listings.sent, listings.failed, requests.sent, requests.failed, boot)

    def restart(self) -> Restart:
        cluster.await_whole(self.cloud)
        say("restarting Nova host by host")
        differing = json.dumps({"nova_controller_overrides": {"long_rpc_timeout": 1800 + int(time.time()) % 1000}})
        with Traffic(self._lists_guests, INTERVAL) as listings:
            self.cloud.playbook(SCENARIOS / "nova_ha/nova_only.yml", f"--extra-vars={differing}")
        return Restart(listings.sent, listings.failed, listings.gap)

    def _cast(self) -> dict[str, Host]:
        """Give each role to another host."""
        holder = cluster.holder(self.cloud)
        writer, standby = (host for host in self.cloud.controllers if host != holder)
        cluster.make_writer(self.cloud, writer)
        settled = time.monotonic() + SETTLE_SECONDS
        cluster.await_whole(self.cloud)
        eventually("the listing", lambda: all(self._lists_guests() for _turn in range(6)))
        time.sleep(max(0, settled - time.monotonic()))
        return dict(zip(ROLES, (holder, writer, standby), strict=True))

    def _lists_guests(self) -> bool:
        """An answer counts only if it has both guests, with their addresses."""
        answer = self.cloud.send("GET", "nova", "/servers/detail", timeout=30)
        listed = answer.json()["servers"] if answer.status_code == 200 else []
        return {server["id"] for server in listed if server.get("addresses")} >= {guest.id for guest in self.guests}
