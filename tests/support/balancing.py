"""A stand-in for health checks, which the lab's Octavia lacks, and a watch on the capacity of a balancer's pool."""

import threading
import time
from contextlib import contextmanager

from tests.support import faults


class Checks:
    """Makes the proxy report members' health: a new member is OFFLINE when first asked for, and then ONLINE."""

    def __init__(self, proxy):
        self.is_broken = lambda member: False
        self.online = set()  # the ids of the members that have been reported as healthy
        self._seen = set()
        proxy.add(faults.edit_json(self._report), service="octavia", method="GET", path="/members")

    def _report(self, document):
        for member in document.get("members", [document.get("member")]):
            is_up = member["id"] in self._seen and not self.is_broken(member)
            member["operating_status"] = "ONLINE" if is_up else "ERROR" if member["id"] in self._seen else "OFFLINE"
            self._seen.add(member["id"])
            self.online.update([member["id"]] if is_up else [])


def members(project, pool_id):
    return list(project.sdk.load_balancer.members(pool_id))


def addresses(server):
    return {one["addr"] for group in server["addresses"].values() for one in group}


@contextmanager
def capacity(project, pool_id, is_healthy=lambda member: True):
    """Yields a list that gains, at each poll, the number of healthy members that get traffic and lead to a server."""
    seen, errors, done = [], [], threading.Event()

    def look():
        # A machine comes before its member and goes after it, so one of the two listings of servers has it.
        servers = list(project.sdk.compute.servers())
        serving = [one for one in members(project, pool_id) if one.weight and one.is_admin_state_up and is_healthy(one)]
        alive = set().union(*map(addresses, [*servers, *project.sdk.compute.servers()]))
        seen.append(sum(one.address in alive for one in serving))

    def watch():
        try:
            while not done.is_set():
                look()
                time.sleep(0.3)
        except Exception as error:  # noqa: BLE001 (the test's own thread raises it)
            errors.append(error)

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield seen
    finally:
        done.set()
        thread.join()
    assert not errors
    look()
