# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Bare-metal nodes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ..._engine.errors import quoted
from ..._engine.kind import Health, Proposal
from ..._engine.marks import OWNER, Marks, is_bookkeeping
from ..._engine.plan import Action, Blocker, Loss
from ..._engine.planning.scopes import login_mark
from ..._engine.planning.survey import Found
from ..._engine.schema.containers import ListOf, Struct
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.references import Target
from ..._engine.schema.values import Boolean, Resource, Text, Values, without
from ..._engine.store import Filters
from ..._engine.traits import Enclosing
from ..api.cloud import OpenStack, path
from ..api.marks import BodyStore, as_metadata, in_metadata
from ..api.project_login import Holding, NeedsProjectLogin
from ..api.rest import Listing, RestKind, rest_kind
from ..features import Feature
from . import credentials, states
from .base import EXTRA, ID, IronicKind, write
from .service import IRONIC
from .states import ALLOW_CLEANING, AVAILABLE, DEPLOYED, ENROLL, MANAGEABLE
from .values import Document, Extra, Mac, Name, Trait, Uuid

_INTERFACES = (
    *("bios", "boot", "console", "deploy", "inspect", "management"),
    *("network", "power", "raid", "rescue", "storage", "vendor"),
)
_CHILD_NODES = "1.83"
_CONFIGURED = "The cloud's configuration chooses it."
_DELETABLE = (ENROLL, MANAGEABLE, AVAILABLE, "adopt failed")


class _InExtra(BodyStore):
    def read(self, resource: Resource) -> Marks:
        return in_metadata(resource.get("extra"))

    def stamp(self, body: dict[str, Any], marks: Marks) -> dict[str, Any]:
        return body | {"extra": body.get("extra", {}) | as_metadata(marks)} if marks else body

    def keep(self, body: dict[str, Any], resource: Resource) -> dict[str, Any]:
        return self.stamp(body, self.read(resource)) if "extra" in body else body

    def write(self, cloud: OpenStack, kind: RestKind, resource: Resource, marks: Marks) -> None:
        if marks.get(OWNER) not in (None, self.read(resource).get(OWNER)):
            marks = marks | login_mark(cloud)
        kind.send_update(cloud, resource, self.stamp({"extra": Extra().load(resource["extra"])}, marks))


class _OrUnset(Boolean):
    def load(self, observed: Any) -> Any:
        return observed


class _Capabilities(Text):
    def matches(self, wanted: Any, current: Any) -> bool:
        return set(wanted.split(",")) == set(current.split(","))


class _ProvisionState(Text):
    """Deploying is what an available node is for, so a deployed one does not differ from that."""

    def matches(self, wanted: Any, current: Any) -> bool:
        return bool(wanted == current or (wanted == AVAILABLE and current in DEPLOYED))


class _AtLeast(ListOf):
    def matches(self, wanted: Any, current: Any) -> bool:
        return all(item in current for item in wanted)

    def relevant(self, current: Any, wanted: Any) -> list[Any]:
        return [item for item in current if item in wanted]


def ports(cloud: OpenStack, **filters: Any) -> list[Resource]:
    return cloud.where(rest_kind(cloud, "baremetal_port").visible(), **filters)


class _Nics(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        return {"nics": [{"mac": port["address"]} for port in ports(cloud, node_uuid=resource["id"])]}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        for nic in (nic for nic in delta.changed["nics"] if nic not in delta.current["nics"]):
            write(cloud, "POST", "/ports", {"node_uuid": resource["id"], "address": nic["mac"]})


class _Traits(Facet[OpenStack]):
    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        write(cloud, "PUT", path("nodes", resource["id"], "traits"), delta.changed, repeatable=True)


class _Provisioning(Facet[OpenStack]):
    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        verbs = states.moves_to(delta.changed["provision_state"], resource["status"])
        states.move(cloud, resource, verbs, wait=delta.wait)


_PROPERTIES = Struct(
    (
        Field("cpu_arch", Text(), "The architecture, such as V(x86_64)."),
        Field("cpus", Text(), "The number of cores."),
        Field("memory_mb", Text(), "The memory in MiB.", aliases=("ram",)),
        Field("local_gb", Text(), "The size of the root disk in GiB.", aliases=("disk_size",)),
        Field("capabilities", _Capabilities(longest=4096), "The exact capabilities, such as V(boot_mode:uefi)."),
        Field("root_device", Document(), "The exact hints by which the root disk is chosen."),
    )
)


def _is_provided(proposal: Proposal) -> bool:
    is_moved = proposal.action is Action.CREATE or "provision_state" in proposal.changing
    return proposal.builds and is_moved and proposal.values.get("provision_state") == AVAILABLE


def _deletion_blockers(node: Resource) -> Iterator[Blocker]:
    """Ironic would forget a running machine that is in maintenance."""
    yield from states.ironics_protection(node)
    if node["status"] in states.RUNNING or (node["status"] in DEPLOYED and not node["maintenance"]):
        yield Blocker(f"it is {node['status']}. Undeploy it first, with `state: absent` of baremetal_node_action.")
    elif node.get("instance_uuid") and not node["maintenance"]:
        yield Blocker(f"it is reserved for the instance or allocation {node['instance_uuid']}. Delete that first.")
    elif node["status"] not in _DELETABLE and states.health(node) is Health.READY and not node["maintenance"]:
        yield Blocker(f"it is {node['status']}. First give it `provision_state: manageable`.")


class Node(IronicKind, Enclosing[OpenStack], NeedsProjectLogin):
    name = "baremetal_node"
    summary = "Manage a bare-metal node"
    details = (
        "Nothing erases a node's disks without O(allow_cleaning), and a deployed node is never deleted.",
        "M(plumbline.cloud.baremetal_node_action) deploys a node, and sets its power and maintenance.",
    )
    returned_as = "node"
    collection, plural = "/nodes", "nodes"
    sdk_class = "baremetal.v1.node.Node"
    mark_store = _InExtra()
    holds_data = True
    default_timeout = 1800
    reads = frozenset({"baremetal_port"})
    fields = (
        ID,
        Field("name", Name(), "The name, or the id. Give this or O(id).", unwatched="The node is found by its id."),
        Field("driver", Text(), "The hardware type, such as V(redfish).", required_to_create=True),
        *(
            Field(f"{name}_interface", Text(), f"The driver's {name} interface.", unwatched=_CONFIGURED)
            for name in _INTERFACES
        ),
        *credentials.FIELDS,
        Field(
            "properties",
            _PROPERTIES,
            "What the machine has. Inspection adds to this, so only the given keys are compared.",
            unwatched="Inspection sets them.",
        ),
        Field("resource_class", Text(longest=80), "The class that flavors ask for.", unwatched=_CONFIGURED),
        Field("conductor_group", Text(), "The group of conductors that manage it.", unwatched=_CONFIGURED),
        Field("chassis_id", Uuid(), "The id of its chassis.", aliases=("chassis_uuid",), wire="chassis_uuid"),
        Field("description", Text(longest=4096, free=True), "A description."),
        *(
            Field(name, Text(), doc, unwatched="Ironic may set it from a token.", unset=Unset.REFUSED)
            for name, doc in (("owner", "The id of the project that owns it."), ("lessee", "The id of its tenant."))
        ),
        EXTRA,
        Field("automated_clean", _OrUnset(), "Whether it is cleaned on its way to V(available), whatever is usual."),
        Field("traits", ListOf(Trait(), most=50), "The exact traits.", facet=_Traits()),
        Field(
            "nics",
            _AtLeast(Struct((Field("mac", Mac(), "The MAC address.", required=True),))),
            "Ports that it must have. Others stay, as inspection and M(plumbline.cloud.baremetal_port) add some too.",
            facet=_Nics(),
            described=False,
        ),
        Field(
            "provision_state",
            _ProvisionState((ENROLL, MANAGEABLE, AVAILABLE)),
            "The state to bring it to. A deployed node counts as V(available). Without this, a new node becomes "
            "V(available) if that erases nothing or O(allow_cleaning) is set, and else V(manageable).",
            facet=_Provisioning(),
            unwatched="It changes with the node's use.",
        ),
        ALLOW_CLEANING,
        Field("skip_update_of_masked_password", Boolean(), "Has no effect.", Role.SETTING),
    )

    def prepare(self, values: Values) -> Values:
        if "conductor_group" in values:  # Ironic stores it in lower case
            values = values | {"conductor_group": values["conductor_group"].lower()}
        return credentials.split(super().prepare(values))

    def list_rows(self, cloud: OpenStack, listing: Listing, filters: Filters) -> list[Resource]:
        children = {"include_children": True} if cloud.speaks(IRONIC, _CHILD_NODES) else {}
        return super().list_rows(cloud, listing, children)

    def query(self, listing: Listing, filters: Filters) -> dict[str, Any]:
        return dict(filters)

    def everything(self, cloud: OpenStack) -> list[Resource]:
        """Topologies of one name in several projects may all see a node, and only the one that made it may prune it."""
        own = login_mark(cloud).items()
        return [node for node in cloud.where(self.visible()) if own <= self.marks(node).items()]

    def holdings(self, cloud: OpenStack, project_id: str) -> Iterator[Holding]:
        """A node belongs to the cloud, but may name a project as its owner or lessee."""
        for node in cloud.where(self.visible()):
            if roles := [role for role in ("owner", "lessee") if node.get(role) == project_id]:
                advice = f"Delete that first, or give it another {' and '.join(roles)}."
                yield Holding(Found(self, node).loss(node.get("name") or ""), advice)

    def health(self, resource: Resource) -> Health:
        return states.health(resource)

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        values = credentials.completed(values, resource)
        if resource or "provision_state" in values:
            return values
        if values.get(ALLOW_CLEANING.name) or not states.may_be_cleaned(cloud, values, {}):
            return values | {"provision_state": AVAILABLE}
        cloud.warn(
            f"The new node {quoted(self.label(values))} stays manageable, as making it available may erase its disks. "
            "Set `allow_cleaning: true` to allow that, or give a `provision_state`."
        )
        return values | {"provision_state": MANAGEABLE}

    def encloses(self, cloud: OpenStack, resource: Resource, values: Values, kind: str | None = None) -> list[Target]:
        macs = {nic["mac"] for nic in values.get("nics", ())} if kind in (None, "baremetal_port") else set()
        held = ports(cloud, node_uuid=resource["id"]) if macs else []
        return [("baremetal_port", port["id"]) for port in held if port["address"] in macs]

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        node, values = proposal.resource, proposal.values
        if proposal.deletes:
            yield from _deletion_blockers(node)
            return
        given = {f"{self.name}.{name}" for name in values}
        for feature in (feature for feature in Feature if feature.option in given):
            yield from feature.blockers(cloud)
        if _is_provided(proposal):
            alternative = "To keep them, set `automated_clean: false`." if states.can_skip_cleaning(cloud) else ""
            yield from states.providing_blockers(cloud, values, node, alternative)
        elif node and "provision_state" in proposal.changing and values["provision_state"] == ENROLL:
            yield Blocker(f"it is {node['status']}, and no node goes back to enroll. Ask for manageable, or for none.")
        elif node and "provision_state" in proposal.changing and node["status"] in DEPLOYED:
            yield Blocker(f"it is {node['status']}. Undeploy it first, with `state: absent` of baremetal_node_action.")
        for nic in values.get("nics", ()) if not node or "nics" in proposal.changing else ():
            for port in ports(cloud.as_found(), address=nic["mac"]):
                if port["node_uuid"] != node.get("id"):
                    message = f"nics: node {port['node_uuid']} has a port with {nic['mac']}. Delete that port first."
                    yield Blocker(message, frozenset({("baremetal_port", port["id"])}))

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Loss]:
        if _is_provided(proposal) and states.may_be_cleaned(cloud, proposal.values, proposal.resource):
            yield states.disk_loss(proposal.resource, self.label(proposal.values))

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return self.body(values) | {
            name: values.get(name) for name in ("name", "driver_info", "traits", "provision_state")
        }

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        return super().create(cloud, values, marks | login_mark(cloud) if OWNER in marks else marks)

    def create_body(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        return super().create_body(cloud, values) | {"driver_info": credentials.for_creation(values)}

    def update_body(self, resource: Resource, delta: Delta) -> dict[str, Any]:
        body = super().update_body(resource, delta)
        return without(body, "properties") | {f"properties/{key}": v for key, v in body.get("properties", {}).items()}

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        extra = {key: item for key, item in (resource.get("extra") or {}).items() if not is_bookkeeping(key)}
        info = without(resource.get("driver_info") or {}, credentials.DIGEST)
        return super().present(cloud, resource | {"extra": extra, "driver_info": info}, values)
