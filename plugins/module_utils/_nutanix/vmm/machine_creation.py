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

from ..._engine.errors import Failure, Timeout, quoted
from ..._engine.schema.values import Resource
from ..client import Request
from ..cloud import Nutanix
from ..failures import task_failure

VMS = "/api/vmm/v4.0/ahv/config/vms"
_VMS_WITH_PROJECTS = "/api/vmm/v4.1/ahv/config/vms"


def build(cloud: Nutanix, body: Resource, read: Callable[[str], Resource | None]) -> Resource:
    """`read` gives the machine with an id, unless it is gone."""
    path, what = _VMS_WITH_PROJECTS if "project" in body else VMS, f"create machine {quoted(body['name'])}"
    spent = ""
    while cloud.deadline.remaining:
        request_id = uuid.uuid5(uuid.NAMESPACE_OID, json.dumps([body, spent], sort_keys=True))
        request = Request("POST", path, body, writes=True, expects="data", id=str(request_id))
        task_id = cloud.send(request).body["data"]["extId"]
        over = cloud.ended(task_id)
        task = over or cloud.awaited(task_id, what)
        # A new task, too, may be over at first sight.
        is_former = over and task.get("createdTime", "")[: len(cloud.client.began)] <= cloud.client.began
        if task["status"] == "SUCCEEDED":
            ids = [one["extId"] for one in task.get("entitiesAffected", ()) if one.get("rel", "").endswith(":vm")]
            if ids and (made := read(ids[0])) and made["name"] == body["name"]:
                return made
            if not (ids and is_former):
                raise Failure("Prism Central reported success, but does not show the machine. Run again to go on.")
        elif not is_former:
            raise task_failure(task, what)
        spent = task_id
    raise Timeout(f"The time ran out while passing over former tasks to {what}. Raise `timeout`.")
