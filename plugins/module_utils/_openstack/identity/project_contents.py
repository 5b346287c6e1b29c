# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a project still holds. Keystone deletes a project without asking other services, which orphans all of that."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..._engine.errors import Failure, joined, quoted
from ..._engine.kind import Kind
from ..._engine.plan import Blocker
from ..._engine.planning.composite import Composite
from ..._engine.planning.survey import inventory, surveyed_kinds
from ..._engine.schema.fields import Role
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack
from ..api.rest import RestKind


def deletion_blockers(cloud: OpenStack, project: Resource) -> Iterator[Blocker]:
    """One for each resource, so that a plan which deletes the resource lifts it."""
    candidates = list(filter(_can_be_orphaned, surveyed_kinds(cloud)))
    listable = [kind for kind in candidates if isinstance(kind, RestKind) and kind.service.project_query]
    if others := [kind.name for kind in candidates if kind not in listable]:
        reason = "only a login to that project can list"
        cloud.warn(f"Project {quoted(project['name'])} was not checked for what {reason}: {joined(others)}.")
    kinds = [kind for kind in listable if cloud.offers(kind.service.type)]
    if kinds and not _sees_other_projects(cloud):
        yield Blocker("only an admin can see whether it is empty. Log in to another project with the role `admin`.")
        return
    try:
        contents = inventory(cloud.within(Ref("project").link(project)), kinds)
    except Failure as error:
        yield Blocker(f"it is not known to be empty. {error}")
        return
    for reason in {cloud.refused_kinds[kind.name] for kind in kinds if kind.name in cloud.refused_kinds}:
        yield Blocker(f"it is not known to be empty. {reason}")
    for found in contents:
        named = found.loss(found.resource.get("name") or found.resource.get("floating_ip_address", ""))
        yield Blocker(f"it still holds {named}. Delete that first.", frozenset({found.target}))


def _can_be_orphaned(kind: Kind[Any]) -> bool:
    """A child is covered by its parent, unless it can be in another project than that, as a subnet can."""
    is_child = any(ref.cascades for field, ref in kind.single_refs)
    has_own_project = bool(kind.mark_store) and any(field.role is Role.SCOPE for field in kind.fields)
    return not kind.is_link and not isinstance(kind, Composite) and (has_own_project or not is_child)


def _sees_other_projects(cloud: OpenStack) -> bool:
    """Neutron, Cinder and Glance do not refuse anyone else. They leave out what that user may not see."""
    return cloud.is_admin is None or (cloud.is_admin and bool(cloud.token_project))
