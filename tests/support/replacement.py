"""One row of the replacement suite, and the comparison of a project before and after a replacement."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from .modules import Modules
from .plan_check import differing

# What tells one resource from the next one of its name, whatever was asked for.
_OF_THE_INSTANCE = {
    "created",
    "created_at",
    "hostId",
    "OS-SRV-USG:launched_at",
    "mac_address",
    "dns_assignment",
    "port_details",
    "standard_attr_id",
}
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


@dataclass(frozen=True)
class Replacement:
    """In options, "PROJECT" stands for the name of the test's own project, and "CLOSED_PORT" for a port it holds."""

    kind: str
    key: dict  # the options that identify the resource
    samples: dict  # a value other than the default for each field
    change: dict  # the option that forces the replacement, with any that it requires
    unsampled: dict = field(default_factory=dict)  # why a field has no sample, or a kind of attachment is missing
    follows: tuple = ()  # the API's attributes that depend on the changed field, as "kind.attribute"
    given: list = field(default_factory=list)  # entries that exist beforehand
    attached: list = field(default_factory=list)  # entries that are then added to the resource
    by_hand: Callable = lambda sdk, made: None  # changes what no option of the resource reaches
    unreadable: dict = field(default_factory=dict)  # options that the replacing task has to give again
    is_killed: bool = True  # false keeps it out of the test that kills a run at each write
    admin: bool = False
    services: tuple = ()  # the fixtures of the lab's optional services that it needs

    @property
    def title(self):
        return "-".join([self.kind, *self.change])


def run_task(cloud, directory, module_name, options):
    """The whole work of a process that a test may kill."""
    Modules(cloud, directory).run(module_name, **options)


def what_differs(before, after, changed_fields=()):
    """Each "kind.attribute" that differs once new resources stand in for the old, and what has no counterpart."""
    gone, new = (
        {key: one[key] for key in one.keys() - other.keys()} for one, other in ((before, after), (after, before))
    )
    # A replacement is marked with its predecessor, and with what the changed fields were asked to be.
    new_marks = ("plumbline.succeeds", *(f"plumbline.asked_{name.removeprefix('config_')}" for name in changed_fields))
    successors = {}
    for key, row in gone.items():
        alike = [other for other in new.keys() - successors.values() if _traits(other, new[other]) == _traits(key, row)]
        if alike:
            successors[key] = alike[0]
    new_ids = {old.id: successor.id for old, successor in successors.items()}
    found = {f"{key.kind} {key.id} is gone" for key in gone.keys() - successors.keys()}
    found |= {f"{key.kind} {key.id} is left over" for key in new.keys() - successors.values()}
    for key, row in before.items():
        if successor := after.get(successors.get(key, key)):
            expected = json.loads(_UUID.sub(lambda match: new_ids.get(match[0], match[0]), json.dumps(row)))
            names = differing(key.kind, _comparable(expected, new_marks), _comparable(successor, new_marks))
            found |= {f"{key.kind}.{name}" for name in names - _OF_THE_INSTANCE}
    return found


def _traits(key, row):
    """What a resource shares with its successor. Octavia puts the load balancer's id in the name of its port."""
    name = _UUID.sub("", row.get("name") or "")
    network = row["network_id"] if key.kind == "port" else None
    kept_volume = key.id.partition("/")[2] if row.get("delete_on_termination") is False else None
    return key.kind, name, network, kept_volume


def _comparable(row, marks):
    """Without these marks, and without a port's own MAC address."""
    row = json.loads(json.dumps(row).replace(row["mac_address"], "its own")) if "mac_address" in row else dict(row)
    if described := re.fullmatch(r"(.*) \[(plumbline\..*)\]", row.get("description") or ""):
        kept = " ".join(mark for mark in described[2].split() if not mark.startswith(marks))
        row["description"] = f"{described[1]} [{kept}]" if kept else described[1]
    for name in ("tags", "metadata"):
        if isinstance(row.get(name), dict):
            row[name] = {key: value for key, value in row[name].items() if not key.startswith(marks)}
            row[name].pop("availability_zone", None)  # Nova repeats an aggregate's zone in its metadata
        elif row.get(name):
            row[name] = [tag for tag in row[name] if not tag.startswith(marks)]
    return {name: value for name, value in row.items() if not name.startswith(marks)}
