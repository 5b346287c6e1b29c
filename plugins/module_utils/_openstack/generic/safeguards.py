# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Holds the deletion of any resource to the rules of the collection's own kind for its type."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._engine.kind import Proposal
from ..._engine.marks import PROTECT
from ..._engine.plan import Action, Blocker, Loss
from ..._engine.planning.protection import protected
from ..._engine.planning.survey import Found, dependants
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack


def deletion_blockers(cloud: OpenStack, resource: Resource) -> Iterator[Blocker]:
    cloud = _in_its_project(cloud, resource)
    if found := _as_its_own_kind(cloud, resource):
        if PROTECT in found.kind.marks(found.resource):
            yield protected("it")
        yield from found.kind.blockers(cloud, Proposal(Action.DELETE, {}, found.resource))


def deletion_losses(cloud: OpenStack, resource: Resource) -> Iterator[Loss]:
    """Those that the rules on data and protection are about."""
    cloud = _in_its_project(cloud, resource)
    if found := _as_its_own_kind(cloud, resource):
        effects = found.kind.effects(cloud, Proposal(Action.DELETE, {}, found.resource))
        losses = [one for one in effects if isinstance(one, Loss)]
        losses += (one.loss(one.label(cloud)) for one in dependants(cloud, found))
        for loss in (loss for loss in losses if loss.holds_data or loss.is_protected):
            # Whoever deletes a zone means its record sets too.
            yield loss._replace(is_intended=loss.is_intended or found.kind.holds_data)


def _in_its_project(cloud: OpenStack, resource: Resource) -> OpenStack:
    project = resource["project"]
    is_elsewhere = project and project != cloud.token_project
    return cloud.within(Ref("project").link({"id": project})) if is_elsewhere else cloud


def _as_its_own_kind(cloud: OpenStack, resource: Resource) -> Found | None:
    classes = {_unversioned(f"{cls.__module__}.{cls.__name__}") for cls in resource["sdk_class"].__mro__}
    for kind in cloud.kinds.values():
        if _unversioned(f"openstack.{getattr(kind, 'sdk_class', '')}") in classes:
            rows = kind.lookup(cloud, resource["id"], {}) if "name" in kind.field else [{"id": resource["id"]}]
            latest = kind.refresh(cloud, rows[0]) if rows else None
            return Found(kind, latest) if latest else None
    return None


def _unversioned(class_path: str) -> str:
    """Another version of a service, such as Cinder's v2, has a class of the same name."""
    return re.sub(r"\.v\d+\.", ".", class_path)
