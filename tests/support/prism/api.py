"""The part of Prism Central's API that the modules use. It refuses whatever it does not know."""

import base64
import copy
import hashlib
import json
import re
import time
import uuid
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import partial

from .estate import GIB, Estate, category_ids, typed, volume_group_of

VMS = r"/api/vmm/v4\.[01]/ahv/config/vms"
IMAGES = r"/api/vmm/v4\.0/content/images"
CATEGORIES = r"/api/prism/v4\.0/config/categories"
CATEGORIES_WITH_PROJECTS = r"/api/prism/v4\.4/config/categories"
VOLUME_GROUPS = r"/api/volumes/v4\.0/config/volume-groups"
DETACH = VOLUME_GROUPS + r"/([^/]+)/\$actions/detach-vm"
TASKS = r"/api/prism/v4\.0/config/tasks"
CLUSTERS = r"/api/clustermgmt/v4\.0/config/clusters"
HOST_MEMORY = 512 * GIB
ID = "/([^/]+)"
_COMPARISON = r"(\w+) eq '((?:[^']|'')*)'"
_START = r"startswith\((\w+),'((?:[^']|'')*)'\)"
_FORBIDDEN_IN_CATEGORIES = set("/,!\"#%'()*+:;=?\\|[]^&")  # from v4.2 on


@dataclass
class Call:
    method: str
    path: str
    query: dict
    headers: dict  # names in lower case
    body: object
    reply: "Reply | None" = None


@dataclass
class Reply:
    status: int
    body: object = None
    headers: dict = field(default_factory=dict)


class Refusal(Exception):
    """An error, as the answer to a request or as the end of a task."""

    def __init__(self, status, code, message, group="INVALID_ARGUMENT", subtasks=()):
        self.subtasks = subtasks
        self.status, self.fault = status, {"code": code, "message": message, "errorGroup": group, "severity": "ERROR"}

    def reply(self, path):
        namespace = path.split("/")[2] if path.count("/") > 2 else "prism"
        faults = [typed(f"{namespace}.v4.error.AppMessage", **self.fault)]
        return Reply(self.status, {"data": typed(f"{namespace}.v4.error.ErrorResponse", error=faults)})


def no_access_data(status):
    return Refusal(status, "PLAT-10007", "Valid metadata or attributes could not be fetched.", "RBAC")


def etag(resource):
    return "YXBwbGljYXRpb24vanNvbg==:" + hashlib.sha256(json.dumps(resource, sort_keys=True).encode()).hexdigest()


def _member(collection, resource_id):
    if resource_id not in collection:
        raise Refusal(404, "VMM-30100", f"{resource_id} is not found.", "NOT_FOUND")
    return collection[resource_id]


def user_data(body):
    """Of a request to create a machine, or None if it has no config drive."""
    config = body.get("guestCustomization", {}).get("config")
    return config and base64.b64decode(config["cloudInitScript"]["value"]).decode()


def _matcher(condition, filterable):
    """None for a condition that is neither comparisons joined by `and` nor beginnings joined by `or`."""
    for term, word, joining, test in ((_COMPARISON, "and", all, str.__eq__), (_START, "or", any, str.startswith)):
        terms = [(name, text.replace("''", "'")) for name, text in re.findall(term, condition)]
        if re.fullmatch(f"({term}( {word} {term})*)?", condition) and dict(terms).keys() <= filterable:
            return lambda row: joining(test(row.get(name, ""), text) for name, text in terms)
    return None


def _page(rows, filterable, call):
    page, limit = int(call.query.get("$page", 0)), int(call.query.get("$limit", 50))
    matches = _matcher(call.query.get("$filter", ""), filterable)
    if not 1 <= limit <= 100 or not matches or call.query.keys() - {"$page", "$limit", "$filter", "$select"}:
        raise Refusal(400, "PLAT-10001", f"Invalid query {call.query}.")
    found = list(filter(matches, rows))
    data = found[page * limit : (page + 1) * limit]
    if "$select" in call.query:
        selected = {"$objectType", *(name.partition("/")[0] for name in call.query["$select"].split(","))}
        data = [{name: row[name] for name in selected & row.keys()} for row in data]
    return Reply(200, {"metadata": {"totalAvailableResults": len(found)}} | ({"data": data} if data else {}))


def _check_possible(vm, action):
    if action == "power-on" and vm.get("memorySizeBytes", 0) > HOST_MEMORY:
        raise Refusal(400, "VMM-30118", "No host has enough available memory.")
    if action == "power-on" and vm.get("powerState") == "ON":
        raise Refusal(400, "VMM-30105", "The VM is already powered on.")
    if action == "delete" and any(map(volume_group_of, vm.get("disks", ()))):
        raise Refusal(400, "VMM-30104", "Volume group at scsi.1 must be detached before deleting VM.")


class Api(Estate):
    def __init__(self):
        super().__init__()
        self.tasks = {}
        self.tasks_wait = False  # true keeps them queued
        self.guests_obey = True  # false makes machines ignore a request to shut down
        self.no_room_for = lambda body: False  # which machines fail to be created
        self.gone_status = None  # 403 or 404 makes the gateway answer for what is gone, in place of its service
        self.repeats_creations = True  # false answers a repeated creation with "already exists", and not with its task
        self.is_project_admin = False  # true may create a category only in a project
        self._mishaps = []
        self._work = {}  # by task
        self._tasks_by_request = {}
        self._routes = [
            ("GET", VMS, partial(_page, self.vms.values(), {"name", "extId"})),
            ("GET", IMAGES, partial(_page, self.images.values(), {"name"})),
            ("GET", CATEGORIES, self._list_categories),
            ("GET", CLUSTERS, partial(_page, self.clusters.values(), {"name"})),
            ("GET", r"/api/networking/v4\.0/config/subnets", partial(_page, self.subnets.values(), {"name"})),
            (
                "GET",
                r"/api/clustermgmt/v4\.0/config/storage-containers",
                partial(_page, self.containers.values(), {"name"}),
            ),
            ("GET", VOLUME_GROUPS, partial(_page, self.volume_groups.values(), set())),
            ("GET", CLUSTERS + ID + "/(physical|virtual)-gpu-profiles", self._list_gpus),
            ("POST", "/api/nutanix/v3/projects/list", self._list_projects),
            ("GET", VMS + ID, partial(self._get, self.vms)),
            ("GET", IMAGES + ID, partial(self._get, self.images)),
            ("GET", CATEGORIES + ID, partial(self._get, self.categories)),
            ("GET", TASKS + ID, partial(self._get, self.tasks)),
            ("POST", CATEGORIES, self._create_category),
            ("POST", CATEGORIES_WITH_PROJECTS, self._create_category),
            ("POST", DETACH, lambda call, group: self._submit(call, partial(self._detach, group, call.body["extId"]))),
            ("DELETE", CATEGORIES + ID, self._delete_category),
            ("POST", VMS, self._submit_creation),
            ("POST", VMS + ID + r"/\$actions/(power-on|power-off|shutdown)", self._change_vm),
            ("POST", VMS + ID + r"/\$actions/((?:dis)?associate-categories)", self._change_vm),
            ("DELETE", VMS + ID, self._change_vm),
            ("PUT", IMAGES + ID, self._update_image),
            ("DELETE", IMAGES + ID, self._delete_image),
        ]

    def answer(self, call):
        try:
            for method, pattern, handle in self._routes:
                if method == call.method and (match := re.fullmatch(pattern, call.path)):
                    return copy.deepcopy(handle(call, *match.groups()))
            raise Refusal(404, "PLAT-10002", "No API is at this path.")
        except Refusal as refusal:
            return refusal.reply(call.path)

    # Reading.

    def _list_categories(self, call):
        rows, expand = list(self.categories.values()), call.query.get("$expand")
        if expand == "associations":
            counts = Counter(one for vm in self.vms.values() for one in category_ids(vm))
            uses = {one: [{"resourceType": "VM", "resourceGroup": "ENTITY", "count": n}] for one, n in counts.items()}
            rows = [row | ({expand: uses[row["extId"]]} if row["extId"] in uses else {}) for row in rows]
            call = replace(call, query={name: text for name, text in call.query.items() if name != "$expand"})
        return _page(rows, {"key", "value", "extId"}, call)

    def _get(self, collection, call, resource_id):
        if self.gone_status and resource_id not in collection:
            raise no_access_data(self.gone_status)
        resource = _member(collection, resource_id)
        return Reply(200, {"data": resource}, {"ETag": etag(resource)})

    def _list_gpus(self, call, element, sort):
        _member(self.clusters, element)
        profile = f"clustermgmt.v4.config.{sort.title()}GpuProfile"
        configs = self.gpus.get(element, {}).get(sort, ())
        return _page([typed(profile, **{f"{sort}GpuConfig": one}) for one in configs], set(), call)

    def _list_projects(self, call):
        rows = [{"metadata": {"uuid": one}, "spec": {"name": name}} for one, name in self.projects.items()]
        entities = rows[call.body["offset"] :][: call.body["length"]]
        return Reply(200, {"metadata": {"total_matches": len(rows)}, "entities": entities})

    # Tasks.

    def fail_task(self, pattern, code, *, times=1, works=False, in_subtask=False):
        """The next tasks for this path end with the code. One that `works` has done its work nevertheless."""
        self._mishaps += [(pattern, partial(self._fail, code, works, in_subtask))] * times

    def _fail(self, code, works, in_subtask, work):
        if works:
            work()
        refusal = Refusal(500, code, "The operation did not succeed.", "ERROR")
        if not in_subtask:
            raise refusal
        subtask = f"ZXJnb24=:{uuid.uuid4()}"
        self.tasks[subtask] = typed(
            "prism.v4.config.Task", extId=subtask, status="FAILED", errorMessages=[refusal.fault]
        )
        raise Refusal(500, "VMM-24119", "1 or more subtasks may have failed.", subtasks=[subtask])

    def _submit_creation(self, call):
        if not self.repeats_creations and call.headers.get("ntnx-request-id") in self._tasks_by_request:
            raise Refusal(409, "VMM-30101", "The VM already exists.", "VM_ALREADY_EXISTS")
        return self._submit(call, partial(self._create_vm, call))

    def _submit(self, call, work):
        request_id = call.headers.get("ntnx-request-id")
        if not request_id:
            raise Refusal(400, "VMM-30400", "The request id is missing.")
        if request_id not in self._tasks_by_request:
            task_id = self._tasks_by_request[request_id] = f"ZXJnb24=:{uuid.uuid4()}"
            now = time.strftime("%Y-%m-%dT%H:%M:%S.000001Z", time.gmtime())
            self.tasks[task_id] = typed("prism.v4.config.Task", extId=task_id, status="QUEUED", createdTime=now)
            if mishap := next((one for one in self._mishaps if re.fullmatch(one[0], call.path)), None):
                self._mishaps.remove(mishap)
                work = partial(mishap[1], work)
            self._work[task_id] = work
        return Reply(202, {"data": typed("prism.v4.config.TaskReference", extId=self._tasks_by_request[request_id])})

    def advance(self):
        """Time passes with each request, so that no test depends on a clock. A task takes two steps."""
        for task in [] if self.tasks_wait else [self.tasks[one] for one in self._work]:
            if task["status"] == "QUEUED":
                task["status"] = "RUNNING"
                continue
            try:
                task |= {"status": "SUCCEEDED", "entitiesAffected": self._work.pop(task["extId"])() or []}
            except Refusal as refusal:
                task |= {"status": "FAILED", "errorMessages": [refusal.fault]}
                task |= {"subTasks": [{"extId": one} for one in refusal.subtasks]} if refusal.subtasks else {}

    # Categories, which need no task.

    def _create_category(self, call):
        key, value = call.body["key"], call.body["value"]
        scope = {name: text for name, text in call.body.items() if name == "projectExtId"}
        if self.is_project_admin and ("/v4.0/" in call.path or scope.get("projectExtId") not in self.projects):
            raise no_access_data(403)
        if not all(re.fullmatch(r"[^$].{0,63}", text) for text in (key, value)) or _FORBIDDEN_IN_CATEGORIES & {
            *key,
            *value,
        }:
            raise Refusal(400, "CTGRS-50005", "The key or the value is not valid.")
        if f"{key}:{value}".casefold() in map(str.casefold, self.category_names()):
            raise Refusal(400, "CTGRS-50023", "A category with this key and value already exists.")
        new_id = self.add_category(key, value, description=call.body.get("description", ""), **scope)
        return Reply(201, {"data": self.categories[new_id]})

    def _delete_category(self, call, category_id):
        _member(self.categories, category_id)
        if any(category_id in category_ids(holder) for holder in (*self.vms.values(), *self.images.values())):
            raise Refusal(400, "CTGRS-50008", "The category is in use.")
        del self.categories[category_id]
        return Reply(204)

    # Machines.

    def _create_vm(self, call):
        vm = copy.deepcopy(call.body)
        element = _member(self.clusters, vm["cluster"]["extId"])["extId"]
        if len(vm.get("description", "")) > 1000:
            raise Refusal(400, "VMM-30102", "The description is too long.")
        if self.no_room_for(call.body):
            raise Refusal(400, "VMM-30500", "The storage container is full.")
        if "project" in vm and ("/v4.0/" in call.path or vm.pop("project")["extId"] not in self.projects):
            raise Refusal(400, "VMM-30102", "The project is not valid.")
        for category in category_ids(vm):
            _member(self.categories, category)
        for disk in vm.get("disks", ()):
            self._fill_disk(disk["backingInfo"], element)
        for network in (nic["networkInfo"] for nic in vm.get("nics", ())):
            if _member(self.subnets, network["subnet"]["extId"]).get("clusterReference", element) != element:
                raise Refusal(400, "VMM-30604", "The subnet is not in the machine's cluster.")
            network["ipv4Config"] = {"ipAddress": {"value": f"192.0.2.{len(self.creations) % 250 + 1}"}}
        text = user_data(vm)
        if text and not text.startswith("#cloud-config") and self._aos_version(element).startswith("7.3"):
            # That release checks for this header. How it fails is not published, so this is one way that it may.
            raise Refusal(400, "VMM-31500", "The guest customization is not valid.")
        vm.pop("guestCustomization", None)
        vm_id = self.vms.add(**vm | {"powerState": "OFF"})
        self.creations[vm_id] = call.body
        return [{"extId": element, "rel": "clustermgmt:config:cluster"}, {"extId": vm_id, "rel": "vmm:ahv:config:vm"}]

    def _aos_version(self, element):
        return self.clusters[element]["config"]["buildInfo"]["version"]

    def _detach(self, group, vm_id):
        vm = _member(self.vms, vm_id)
        if group not in map(volume_group_of, vm["disks"]):
            raise Refusal(400, "VOL-40101", "The VM is not attached to the volume group.")
        vm["disks"] = [disk for disk in vm["disks"] if volume_group_of(disk) != group]

    def _fill_disk(self, backing, element):
        least = (
            _member(self.images, backing["dataSource"]["reference"]["imageExtId"])["sizeBytes"]
            if "dataSource" in backing
            else 1
        )
        if backing.setdefault("diskSizeBytes", least) < least:
            raise Refusal(400, "VMM-30502", "The disk is smaller than its source.")
        container = backing.get("storageContainer")
        if container and _member(self.containers, container["extId"])["clusterExtId"] != element:
            raise Refusal(400, "VMM-30503", "The storage container is not in the machine's cluster.")

    def _change_vm(self, call, vm_id, action="delete"):
        """A stale ETag is accepted, and fails the task."""

        def work():
            vm = _member(self.vms, vm_id)
            if call.headers["if-match"] != etag(vm):
                raise Refusal(412, "VMM-30303", "The If-Match header value is outdated.", "VM_ETAG_MISMATCH")
            _check_possible(vm, action)
            if action == "delete":
                del self.vms[vm_id]
            elif action == "associate-categories":
                added = [_member(self.categories, one)["extId"] for one in category_ids(call.body)]
                vm["categories"] = [{"extId": one} for one in dict.fromkeys(category_ids(vm) + added)]
            elif action == "disassociate-categories":
                dropped = category_ids(call.body)
                vm["categories"] = [one for one in vm["categories"] if one["extId"] not in dropped]
            elif action != "shutdown" or self.guests_obey:
                vm["powerState"] = "ON" if action == "power-on" else "OFF"

        if call.headers.get("ntnx-request-id") not in self._tasks_by_request:
            _member(self.vms, vm_id)
        if "if-match" not in call.headers:
            raise Refusal(428, "PLAT-10004", "The If-Match header is missing.")
        return self._submit(call, work)

    # Images.

    def _update_image(self, call, image_id):
        if call.headers.get("if-match") != etag(_member(self.images, image_id)):
            raise Refusal(412, "PLAT-10005", "The If-Match header is not valid.")
        return self._submit(call, lambda: self.images.update({image_id: call.body}))

    def _delete_image(self, call, image_id):
        def work():
            _member(self.images, image_id)
            del self.images[image_id]

        _member(self.images, image_id)
        return self._submit(call, work)
