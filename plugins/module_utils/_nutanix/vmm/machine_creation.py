# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Creates a machine once, however often the run is killed and repeated.

A machine is not listed while its task is queued. So the request id follows from the body, and a rerun joins that task.
Names are reused, so the id may lead to a task that is over and done with. The next id then follows from that task.
"""

from __future__ import annotations

import json
import uuid
from collections.abc import Callable
from contextlib import suppress

from ..._engine.errors import Failure, ServiceError, Timeout, quoted
from ..._engine.polling import Deadline, wait_until
from ..._engine.retry import retrying
from ..._engine.schema.values import Resource
from ..client import Request
from ..cloud import Nutanix, equal
from ..failures import MACHINE_EXISTS, Resubmit

VMS = "/api/vmm/v4.0/ahv/config/vms"
VMS_WITH_PROJECTS = "/api/vmm/v4.1/ahv/config/vms"

_LISTED_WITHIN = 30  # seconds, for a machine that is said to exist


class Creation:
    def __init__(self, cloud: Nutanix, body: Resource, read: Callable[[str], Resource | None]) -> None:
        """`read` gives the machine with an id, unless it is gone."""
        self._cloud, self._body, self._read = cloud, body, read
        self._what = f"create machine {quoted(body['name'])}"
        self._spent = ""

    def run(self) -> Resource:
        return retrying(self._attempt, Resubmit, self._cloud.deadline)

    def _attempt(self) -> Resource:
        while self._cloud.deadline.remaining:
            if made := self._submit():
                return made
        raise Timeout(f"The time ran out while passing over former tasks to {self._what}. Raise `timeout`.")

    def _submit(self) -> Resource | None:
        """None if the request id turns out to belong to a former machine."""
        cloud, body = self._cloud, self._body
        request_id = str(uuid.uuid5(uuid.NAMESPACE_OID, json.dumps([body, self._spent], sort_keys=True)))
        path = VMS_WITH_PROJECTS if "project" in body else VMS
        try:
            answer = cloud.send(Request("POST", path, body, writes=True, expects="data", id=request_id))
        except ServiceError as error:
            if error.code != MACHINE_EXISTS:  # which a repeated id may give in place of its task
                raise
            self._spent = request_id
            return self._once_listed()
        task_id = self._spent = answer.body["data"]["extId"]
        over = cloud.ended(task_id)
        task = over or cloud.awaited(task_id, self._what)
        # A new task, too, may be over at first sight.
        is_former = over and task.get("createdTime", "")[: len(cloud.client.began)] <= cloud.client.began
        if task["status"] == "SUCCEEDED":
            made = self._named_by(task) or (None if is_former else self._once_listed())
            if made or is_former:
                return made
            raise Failure("Prism Central reported success, but does not show the machine. Run again to go on.")
        failure = cloud.failure_of(task, self._what)
        if failure.code == MACHINE_EXISTS and not is_former and (made := self._once_listed()):
            return made
        if isinstance(failure, Resubmit) and (made := self._listed()):  # a task that timed out may still have worked
            return made
        if not is_former:
            raise failure
        return None

    def _named_by(self, task: Resource) -> Resource | None:
        """A task may also name machines that do not exist, or none."""
        ids = [one["extId"] for one in task.get("entitiesAffected", ()) if one.get("rel", "").endswith(":vm")]
        found = (made for made in map(self._read, ids) if made and made["name"] == self._body["name"])
        return next(found, None) if ids else self._listed()

    def _listed(self) -> Resource | None:
        """The machine that this body has made. Its description and categories tell it from a namesake."""
        body = self._body
        categories = {one["extId"] for one in body.get("categories", ())}
        for vm in self._cloud.pages(VMS, equal(name=body["name"])):
            is_alike = all(vm.get(name) == body.get(name) for name in ("name", "description"))
            if is_alike and categories <= {one["extId"] for one in vm.get("categories", ())}:
                return self._read(vm["extId"])
        return None

    def _once_listed(self) -> Resource | None:
        with suppress(Timeout):
            patience = Deadline(min(_LISTED_WITHIN, self._cloud.deadline.remaining))
            return wait_until(self._listed, patience, lambda: self._what)
        return None
