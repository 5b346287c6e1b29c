# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What RBAC policies mean for the resources that they share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar, cast

from ..._engine.errors import unless_refused
from ..._engine.kind import Proposal
from ..._engine.plan import Action, Blocker
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field
from ..._engine.schema.values import Boolean, Resource, Values, without
from ..._engine.traits import StackView
from ..api.cloud import OpenStack
from ..api.info import KindQuery
from ..api.rest import UUID, Listing, RestKind, rest_kind
from .base import NeutronKind
from .extensions import lacks, needs

POLICY = "neutron_rbac_policy"
EVERYONE = "*"
SHARED, EXTERNAL = "access_as_shared", "access_as_external"

IS_SHARED = Field(
    "is_shared", Boolean(), "Whether every project may use it.", aliases=("shared",), cloud_default=False, wire="shared"
)


def policies_on(cloud: OpenStack, resource_id: str) -> list[Resource]:
    """Those that this user may see."""
    with unless_refused():
        return cloud.where(rest_kind(cloud, POLICY).visible(), object_id=resource_id)
    return []


def _refers_to_another(options: Iterable[str], resource_id: str, values: Values) -> bool:
    return any(values.get(name, resource_id) != resource_id for name in options)


class Shareable(NeutronKind):
    """A kind that RBAC policies can offer to other projects."""

    # The options that Neutron derives from policies, each with the action that turns it on.
    granting_options: ClassVar[Mapping[str, str]] = {}

    def is_offered(self, cloud: OpenStack, resource: Resource, project_id: str) -> bool:
        """Whether the project may use another's resource. Admins see every one, so seeing one proves nothing."""
        if resource.get("shared") or resource.get("router:external"):
            return True
        if project_id == cloud.token_project:  # `shared` speaks only of the token's own project
            if "shared" in resource:
                return False
            if cloud.is_admin is False:  # only its owner sees the policy
                return True
        return any(one["target_tenant"] in (project_id, EVERYONE) for one in policies_on(cloud, resource["id"]))

    def lookup_shared(self, cloud: OpenStack, text: str, within: Values) -> list[Resource]:
        return [one for one in self.named(cloud, self.visible(), text) if self.is_offered(cloud, one, cloud.project_id)]

    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> Values:
        """`shared` is also true if a policy names the token's project alone. Only an admin sees every policy."""
        observed = super().observe(cloud, resource, fields)
        for name, action in self.granting_options.items():
            if action == SHARED and observed.get(name) and cloud.is_admin:
                policies = policies_on(cloud.as_found(), resource["id"])
                targets = {one["target_tenant"] for one in policies if one["action"] == SHARED}
                observed[name] = EVERYONE in targets or cloud.token_project not in targets
        return observed

    def _granted(self, cloud: OpenStack, resource: Resource, values: Values) -> Iterator[tuple[str, list[Resource]]]:
        """Each of these options that is on, with the policies that may have turned it on."""
        for name, action in self.granting_options.items():
            if name in values and resource.get(self.field[name].api_name):
                yield name, [one for one in policies_on(cloud, resource["id"]) if one["action"] == action]

    def implied(self, cloud: OpenStack, resource: Resource, values: Values, usual: Values, stack: StackView) -> Values:
        """An option that is on because of a policy's own entry is no change by hand."""
        usual = super().implied(cloud, resource, values, usual, stack)
        for name, policies in list(self._granted(cloud, resource, usual)):
            causes = [one for one in policies if one["target_tenant"] == EVERYONE] or policies
            if causes and all(stack.accounts_for(POLICY, one) for one in causes):
                usual = without(usual, name)
        return usual

    def export(self, cloud: OpenStack, resource: Resource) -> Values:
        """A network shows as external once one project may use it so, but the option would let every project."""
        values = super().export(cloud, resource)
        for name, policies in list(self._granted(cloud, resource, values)):
            if policies and all(one["target_tenant"] != EVERYONE for one in policies):
                del values[name]
        return values


class SharedById(Shareable):
    """Admins may apply such a resource to any project, and its id says that they mean to."""

    def lookup_shared(self, cloud: OpenStack, text: str, within: Values) -> list[Resource]:
        by_id = cloud.where(self.visible(), id=text) if UUID.fullmatch(text) else []
        return by_id or super().lookup_shared(cloud, text, within)

    def users(self, cloud: OpenStack, resource: Resource) -> Iterable[tuple[Resource, Blocker]]:
        """What uses the resource, each with the blocker that it puts on a deletion."""
        return ()

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        is_changing = proposal.action is Action.UPDATE and IS_SHARED.name in proposal.changing
        if proposal.deletes:
            yield from (blocker for user, blocker in self.users(cloud, proposal.resource))
        elif is_changing and not proposal.values[IS_SHARED.name]:
            yield from self._kept_shared(cloud.as_found(), proposal.resource)

    def _kept_shared(self, cloud: OpenStack, resource: Resource) -> Iterator[Blocker]:
        """Every project that uses it needs a policy of its own by then. Neutron makes no exception for the owner."""
        granted = {one["target_tenant"] for one in policies_on(cloud, resource["id"]) if one["action"] == SHARED}
        for user, blocker in self.users(cloud, resource):
            if user["project_id"] not in granted:
                message = (
                    f"{IS_SHARED.name}: Neutron keeps it shared while {blocker.message} "
                    f"Or first share it with project {user['project_id']} by a {POLICY}, even if that project owns it."
                )
                lets_go = partial(_refers_to_another, blocker.or_updating, resource["id"])
                yield Blocker(message, blocker.lifted_by, or_becoming=lets_go)


class SharedByPolicy(SharedById):
    """Where Neutron refuses to update `shared`, it changes with the policy for every project."""

    granting_options: ClassVar = {IS_SHARED.name: SHARED}
    sharing_extension: ClassVar[str]
    is_shared_by_update: ClassVar[bool] = False  # so only taking that back needs the policy

    def _takes_policy(self, is_shared: bool) -> bool:
        return not (is_shared and self.is_shared_by_update)

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        is_changing = proposal.action is Action.UPDATE and IS_SHARED.name in proposal.changing
        if is_changing and self._takes_policy(proposal.values[IS_SHARED.name]) and lacks(cloud, self.sharing_extension):
            yield Blocker(needs(f"changing {IS_SHARED.name}", self.sharing_extension))

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        changed, policies = dict(delta.changed), cloud.kinds[POLICY]
        if IS_SHARED.name in changed and self._takes_policy(changed[IS_SHARED.name]):
            policy = {self.name: resource["id"], "action": SHARED, "target_project_id": EVERYONE}
            if changed.pop(IS_SHARED.name):
                policies.create(cloud, policy, {})
            else:
                for found in policies.find(cloud, policy):
                    policies.delete(cloud, found, {})
        if changed:
            super().update(cloud, resource, replace(delta, changed=changed))


class ShareableQuery(KindQuery):
    """Lists the project's own resources, and those that others offer to it."""

    def listings(self, cloud: OpenStack, kind: RestKind, values: Values) -> list[Listing]:
        return [kind.visible()]

    def admits(self, cloud: OpenStack, resource: Resource, values: Values) -> bool:
        if values.get("all_projects") and not cloud.scope:
            return True
        kind, project_id = cast(Shareable, cloud.kinds[self.kind]), self.project_id(cloud, values)
        return resource["project_id"] == project_id or kind.is_offered(cloud, resource, project_id)
