# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Inspecting a node's hardware."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..._engine.applying.operations import change_marks
from ..._engine.errors import Failure, InvalidInput
from ..._engine.kind import Proposal
from ..._engine.marks import ASKED
from ..._engine.plan import Action, Blocker, Loss, SideEffect
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Resource, Text, Values
from ..api.cloud import OpenStack
from ..api.marks import in_metadata
from . import states
from .node import ports
from .node_action import NodeTask
from .states import ALLOW_CLEANING, AVAILABLE, MANAGEABLE
from .values import Mac

_RETURNING = ASKED + "available"  # the mark of a node that was available before its inspection began
_INSPECTABLE = (MANAGEABLE, "inspect failed", AVAILABLE)


class _EveryTime(Text):
    def matches(self, wanted: Any, current: Any) -> bool:
        return False


def _returns(cloud: OpenStack, node: Resource, values: Values) -> bool:
    """Whether it is to be available afterwards. An interrupted run's mark counts only if this task allows that too."""
    is_allowed = values.get(ALLOW_CLEANING.name) or not states.may_be_cleaned(cloud, values, node)
    return node.get("status") == AVAILABLE or bool(is_allowed and _RETURNING in in_metadata(node.get("extra")))


class Inspection(NodeTask):
    name = "baremetal_inspect"
    summary = "Inspect the hardware of a bare-metal node"
    details = (
        "The node is inspected on every run. Ironic updates its properties, and may add ports.",
        "An available node is made manageable for that, and then available again, which takes O(allow_cleaning).",
    )
    fields = (
        Field("name", Ref("baremetal_node"), "The node.", Role.KEY, aliases=("id", "uuid")),
        Field("mac", Mac(), "The address of one of its ports, in place of O(name).", Role.KEY),
        ALLOW_CLEANING,
        Field("inspected", _EveryTime(), "When it was last inspected.", wire="inspection_finished_at", option=False),
    )

    def prepare(self, values: Values) -> Values:
        if ("name" in values) == ("mac" in values):
            raise InvalidInput("give one of name and mac.")
        return values | {"inspected": "now"}

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        if "name" in identity:
            return super().find(cloud, identity)
        for port in ports(cloud, address=identity["mac"]):
            return cloud.kinds["baremetal_node"].lookup(cloud, port["node_uuid"], {})
        raise Failure(f"no node has a port with the address {identity['mac']}.")

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        node = proposal.resource
        if proposal.action is not Action.UPDATE:
            return
        if node["status"] not in _INSPECTABLE:
            yield Blocker(f"the node is {node['status']}, and only a manageable or available one can be inspected.")
        elif node.get("instance_uuid"):
            yield Blocker(f"the node is reserved for the instance or allocation {node['instance_uuid']}.")
        elif _returns(cloud, node, proposal.values):
            alternative = "To keep them, first give it `provision_state: manageable` with baremetal_node."
            yield from states.providing_blockers(cloud, proposal.values, node, alternative)

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect | Loss]:
        node = proposal.resource
        yield SideEffect("The node may be restarted, and Ironic rewrites its properties and may add ports.")
        if _returns(cloud, node, proposal.values) and states.may_be_cleaned(cloud, proposal.values, node):
            yield states.disk_loss(node, "")

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        nodes, node = cloud.kinds["baremetal_node"], resource
        returns = _returns(cloud, node, delta.wanted)
        if node["status"] == AVAILABLE:
            node = states.move(cloud, change_marks(cloud, nodes, node, {_RETURNING: "true"}), ["manage"])
        node = states.move(cloud, node, ["inspect"], wait=delta.wait or returns)
        if returns:  # Ironic takes no mark while it cleans, so this waits whatever the task says.
            change_marks(cloud, nodes, states.move(cloud, node, ["provide"]), {_RETURNING: None})
