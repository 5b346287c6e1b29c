# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Deploy templates: further steps that a trait adds to a node's deployment."""

from __future__ import annotations

from typing import Any

from ..._engine.errors import Failure
from ..._engine.schema.containers import ListOf, Struct
from ..._engine.schema.fields import Field
from ..._engine.schema.values import Integer, Resource, Text, Values
from ..._engine.store import Filters
from ..api.cloud import OpenStack
from ..api.rest import Listing
from ..features import Feature
from .base import EXTRA, ID, IronicKind
from .values import Document, Trait, secrets_in

_STEP = Struct(
    (
        Field("interface", Text(), "The driver's interface that has the step, such as V(raid).", required=True),
        Field("step", Text(), "The step's name.", required=True),
        Field("args", Document(), "Its exact arguments."),
        Field("priority", Integer(), "Higher ones run earlier, and V(0) turns a step off.", required=True),
    ),
    canonical=lambda step: {"args": {}} | step,
)


class DeployTemplate(IronicKind):
    name = "baremetal_deploy_template"
    summary = "Manage a deploy template for bare-metal nodes"
    details = ("Ironic hides a password among a step's arguments, so such steps are written on every run.",)
    returned_as = "template"
    collection, plural, list_suffix = "/deploy_templates", "deploy_templates", ""
    sdk_class = "baremetal.v1.deploy_templates.DeployTemplate"
    fields = (
        ID,
        Field("name", Trait(), "The trait that asks for it, or the id. Give this or O(id).", required_to_create=True),
        Field("steps", ListOf(_STEP, repeats=True), "The exact steps.", required_to_create=True, secrets_in=secrets_in),
        EXTRA,
    )

    def query(self, listing: Listing, filters: Filters) -> dict[str, Any]:
        return {"detail": True}

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        for blocker in Feature.DEPLOY_TEMPLATES.blockers(cloud):  # before that, Ironic answers 404
            raise Failure(blocker.message)
        return super().find(cloud, identity)
