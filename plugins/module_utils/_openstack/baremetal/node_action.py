# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Deploying and undeploying a node, and its power and maintenance."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from ..._engine.errors import InvalidInput
from ..._engine.kind import Health, Kind, Proposal
from ..._engine.marks import ASKED, fingerprint
from ..._engine.plan import Action, Blocker, Loss
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Boolean, Resource, Text, Value, Values, without
from ..api.cloud import OpenStack, path
from ..api.marks import as_metadata, in_metadata
from ..features import Feature
from . import states
from .base import patch, write
from .node import Node
from .service import IRONIC
from .states import ALLOW_CLEANING, AVAILABLE, DEPLOYED, RUNNING
from .values import Document, masked, secrets_in

SETTING = Role.SETTING
_DEPLOY, _UNDEPLOY = "deployed", "undeployed"
_POWER = {"present": "power on", "on": "power on", "absent": "power off", "off": "power off"}
_KEEPING = "To leave the deployment as it is, set `deploy: false`."
_FORMER = "the image before an interrupted rebuild, whose digest is "
_REBUILD = ASKED + "rebuild"  # the mark of a node that has been told its new image, and has yet to be rebuilt


class _Switch(Text):
    """YAML reads `on` and `off` as booleans."""

    def parse(self, given: Any) -> str:
        return super().parse(("on" if given else "off") if isinstance(given, bool) else given)


class _ConfigDrive(Value):
    def parse(self, given: Any) -> Any:
        if not isinstance(given, (str, Mapping)):
            raise InvalidInput(f"must be text or a mapping, not {type(given).__name__}.")
        return Document().parse(given) if isinstance(given, Mapping) else given


class _Deployment(Text):
    def matches(self, wanted: Any, current: Any) -> bool:
        return bool(current in RUNNING if wanted == _DEPLOY else current not in DEPLOYED)


class _ImageSource(Text):
    def matches(self, wanted: Any, current: Any) -> bool:
        return current in (wanted, _FORMER + fingerprint(wanted))

    def tidy(self, value: Any) -> Any:
        return masked(value)


def _last_move(node: Resource) -> str:
    return fingerprint(node.get("provision_updated_at"))


def _running_image(node: Resource) -> str:
    """The mark holds the time of the node's last move, so it loses its meaning once the rebuild begins."""
    moved, dash, image = in_metadata(node.get("extra")).get(_REBUILD, "").partition("-")
    if dash and moved == _last_move(node):
        return _FORMER + image
    return str(node["instance_info"].get("image_source") or "")


def _rebuild_mark(node: Resource) -> Values:
    running = _running_image(node)
    image = running.removeprefix(_FORMER) if running.startswith(_FORMER) else fingerprint(running)
    return as_metadata({_REBUILD: f"{_last_move(node)}-{image}"})


_SWITCH = _Switch(("present", "absent", "maintenance", "on", "off"))


class NodeTask(Kind[OpenStack]):
    """What the actions on a node share."""

    returned_as = "node"
    is_action = True
    default_timeout = Node.default_timeout
    optional_service = IRONIC.type

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        return [identity["name"].resource]

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        return cloud.kinds["baremetal_node"].refresh(cloud, resource)

    def health(self, resource: Resource) -> Health:
        return Health.READY if states.health(resource) is Health.READY else Health.BUSY

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return dict(values["name"].resource)

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return cloud.kinds["baremetal_node"].present(cloud, resource, {})


class NodeAction(NodeTask):
    name = "baremetal_node_action"
    summary = "Deploy or undeploy a bare-metal node, and set its power and maintenance"
    details = (
        "Deploying, rebuilding and undeploying lose what is on the node's disks, and check mode shows that.",
        "An outcome that already holds changes nothing.",
    )
    fields = (
        Field("name", Ref("baremetal_node"), "The node.", Role.KEY, aliases=("id", "uuid"), required=True),
        Field(
            "state",
            _SWITCH,
            "V(present) and V(on) deploy O(instance_info), if that is given. Only V(absent) undeploys, and V(off) "
            "fails on a deployed node. V(maintenance) is the same as O(maintenance=true).",
            SETTING,
            default="present",
        ),
        Field(
            "deploy",
            Boolean(),
            "V(false) neither deploys nor undeploys. A task that then asks for nothing else powers the node on.",
            SETTING,
            default=True,
        ),
        Field(
            "instance_info",
            Document(),
            "What to deploy, such as C(image_source), C(image_checksum) and C(image_disk_format). "
            "On a deployed node only C(image_source) is compared, as Ironic rewrites the rest.",
            SETTING,
            secrets_in=secrets_in,
        ),
        Field(
            "config_drive",
            _ConfigDrive(),
            "A URL, a gzipped ISO image in base64, or a mapping with C(meta_data), C(user_data) and C(network_data).",
            SETTING,
            secret=True,
        ),
        Field(
            "rebuild",
            Boolean(),
            "Deploy anew if the node runs another C(image_source). Without this, that difference fails the task.",
            SETTING,
            default=False,
        ),
        ALLOW_CLEANING,
        Field("power", _SWITCH, "V(present) means V(on), V(absent) V(off), and V(maintenance) nothing.", SETTING),
        Field("maintenance", Boolean(), "Whether the node is in maintenance."),
        Field("maintenance_reason", Text(longest=4096, free=True), "Why it is in maintenance."),
        Field("deployment", _Deployment(), "Whether it is deployed.", wire="provision_state", option=False),
        Field("image_source", _ImageSource(), "What it runs.", read=_running_image, option=False),
        Field("power_state", Text(), "Whether it is on.", option=False),
        Field("may_undeploy", Boolean(), "Whether the task says so in plain words.", SETTING, option=False),
    )

    def prepare(self, values: Values) -> Values:
        state, deploys = values.pop("state", "present"), values.get("deploy", True)
        if state == "maintenance" and not values.setdefault("maintenance", True):
            raise InvalidInput("`state: maintenance` contradicts `maintenance: false`.")
        if not values.get("maintenance"):
            values = without(values, "maintenance_reason")
        if values.get("power") in _POWER:
            values["power_state"] = _POWER[values["power"]]
        if deploys and state in ("absent", "off"):
            values |= {"deployment": _UNDEPLOY, "may_undeploy": state == "absent"}
        elif deploys and state != "maintenance" and "instance_info" in values:
            source = values["instance_info"].get("image_source")
            values |= {"deployment": _DEPLOY} | ({"image_source": str(source)} if source else {})
        if values.keys() & {"deployment", "power_state", "maintenance"}:
            return values
        if deploys or state in ("absent", "off"):
            raise InvalidInput("there is nothing to do. Give instance_info to deploy, or power or maintenance.")
        return values | {"power_state": _POWER["on"]}

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        return values if resource and resource["status"] in RUNNING else without(values, "image_source")

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        node, values = proposal.resource, proposal.values
        if proposal.action is not Action.UPDATE or not (verbs := _verbs(proposal.changing, values, node)):
            return
        switches = {name for name in ("maintenance", "power_state") if name in values}
        if "deleted" in verbs and not values["may_undeploy"]:
            yield Blocker(f"`state: off` would undeploy the node. For that, write `state: absent`. {_KEEPING}")
        elif ("deleted" in verbs and switches & set(proposal.changing)) or _halts(values, verbs):
            yield Blocker(f"a task that erases disks must not also set maintenance or power: use two. {_KEEPING}")
        elif "provide" in verbs:
            yield from states.providing_blockers(cloud, values, node, "Or make it available with baremetal_node first.")
        elif values.get("maintenance", node["maintenance"]):
            yield states.in_maintenance(node)
        if "rebuild" in verbs and not values.get("rebuild"):
            yield Blocker(
                f"it runs {masked(_running_image(node)) or 'an unknown image'}, and not "
                f"{masked(values['image_source'])}. Set `rebuild: true` to deploy anew, which erases its disks."
            )
        elif "active" in verbs and node["status"] == "error":
            yield Blocker("undeploying it has failed. Finish that with `state: absent` first.")
        if "deleted" in verbs or "rebuild" in verbs:
            yield from states.ironics_protection(node)
        if "deleted" not in verbs and isinstance(values.get("config_drive"), Mapping):
            yield from Feature.BUILT_CONFIG_DRIVES.blockers(cloud)

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Loss]:
        if proposal.action is Action.CREATE:  # check mode trusts an earlier task to create the node
            is_erased = proposal.values.get("deployment") == _DEPLOY
        else:
            is_erased = bool(_verbs(proposal.changing, proposal.values, proposal.resource))
        if is_erased:
            yield states.disk_loss(proposal.resource, proposal.values["name"].resource.get("name") or "")

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        url, wanted, changed = path("nodes", resource["id"]), delta.wanted, delta.changed
        if changed.get("maintenance") is False:
            write(cloud, "DELETE", f"{url}/maintenance", repeatable=True)
        if verbs := _verbs(changed, wanted, resource):
            resource = _provision(cloud, resource, verbs, wanted, wait=delta.wait)
        # Deploying and undeploying switch the power by themselves, and without a wait its outcome is not known.
        if wanted.get("power_state") not in (None, resource["power_state"]) and (delta.wait or not verbs):
            write(cloud, "PUT", f"{url}/states/power", {"target": wanted["power_state"]}, repeatable=True)
            if delta.wait:
                states.arrived(cloud, resource, "power_state", wanted["power_state"])
        if changed.get("maintenance") or "maintenance_reason" in changed:
            reason = wanted.get("maintenance_reason") or None
            write(cloud, "PUT", f"{url}/maintenance", {"reason": reason}, repeatable=True)


def _halts(values: Values, verbs: list[str]) -> bool:
    """With these options openstack.cloud returns before it deploys, so such a task may never have meant to."""
    return "deleted" not in verbs and bool(values.get("maintenance") or values.get("power_state") == _POWER["off"])


def _verbs(changing: Collection[str], values: Values, node: Resource) -> list[str]:
    if "deployment" not in changing:
        return ["rebuild"] if "image_source" in changing else []
    if values["deployment"] == _UNDEPLOY:
        return ["deleted"]
    return [*([] if node["status"] in DEPLOYED else states.moves_to(AVAILABLE, node["status"])), "active"]


def _provision(cloud: OpenStack, node: Resource, verbs: list[str], values: Values, *, wait: bool) -> Resource:
    *preparing, verb = verbs
    if verb == "deleted":
        return states.move(cloud, node, verbs, wait=wait)
    node = states.move(cloud, node, preparing)
    pending = {"extra": node["extra"] | _rebuild_mark(node)} if verb == "rebuild" else {}
    patch(cloud, path("nodes", node["id"]), {"instance_info": values["instance_info"]} | pending)
    details = {"configdrive": values["config_drive"]} if values.get("config_drive") else {}
    return states.move(cloud, node, [verb], wait=wait, details=details)
