# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""RBAC policies, each of which lets one project, or all, use one resource."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ..._engine.errors import InvalidInput, joined, quoted
from ..._engine.provider import KeyedQuery
from ..._engine.schema.containers import ListOf, MapOf
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.references import Link, OnDelete, Ref
from ..._engine.schema.values import Boolean, Resource, Text, Values, Visitor
from ..._engine.traits import WithExtraResults
from ..api.cloud import OpenStack
from ..api.info import KindQuery
from ..api.quotas import Counted
from ..api.rest import PROJECT, Listing, RestKind, rest_kind
from .base import ExtensionKind
from .service import NEUTRON
from .sharing import EVERYONE, EXTERNAL, POLICY, SHARED, policies_on

# Each kind that can be shared, with its type in the API.
_TYPES = {
    "network": "network",
    "security_group": "security_group",
    "qos_policy": "qos_policy",
    "address_scope": "address_scope",
    "subnet_pool": "subnetpool",
    "address_group": "address_group",
}
_KINDS = {object_type: kind for kind, object_type in _TYPES.items()}
_WITHOUT_AN_OPTION = ("security_group", "address_group")  # the others show a policy for everyone as `shared`
_PROJECT_ID = re.compile(r"[0-9a-f]{32}|\*")
_TARGET = "target_project_id"
_ACTION = Text((SHARED, EXTERNAL))
_PROJECT = Field("project", PROJECT.type, PROJECT.doc, Role.SCOPE, aliases=("project_id",))


class _ObservedTarget(str):
    """It is an id whatever its form, as Neutron accepts any text."""

    __slots__ = ()


class _TargetProject(Ref):
    """An id is taken as it is, since only admins can look up another project."""

    def load(self, observed: Any) -> str:
        return _ObservedTarget(observed)

    def rewrite(self, value: Any, visit: Visitor, siblings: Mapping[str, Any]) -> Any:
        is_id = isinstance(value, _ObservedTarget) or (not isinstance(value, Link) and _PROJECT_ID.fullmatch(value))
        return value if is_id else super().rewrite(value, visit, siblings)


class _Policies(Listing):
    """A policy need not be in the project of what it shares, so this is never narrowed to one."""

    def reads_whole(self, many_wanted: bool) -> bool:
        return many_wanted


def _object(values: Values) -> dict[str, str]:
    """What a declaration shares, in the API's words."""
    for kind, object_type in _TYPES.items():
        if kind in values:
            return {"object_type": object_type, "object_id": values[kind]}
    return {name: values[name] for name in ("object_type", "object_id") if name in values}


def _is_an_option(policy: Resource) -> bool:
    return policy["target_tenant"] == EVERYONE and policy["object_type"] not in _WITHOUT_AN_OPTION


class RbacPolicy(ExtensionKind, WithExtraResults[OpenStack]):
    name = POLICY
    summary = "Let another project use a network or another resource of Neutron"
    details = (
        "A policy is known by O(id), or else by what it shares, its O(action) and its O(target_project_id). "
        "So each project gets a policy of its own, and the options that made one also remove it.",
    )
    returned_as = "rbac_policy"
    also_returns = (Field("policy", MapOf(), "The same as RV(rbac_policy)."),)
    collection, singular, plural = "/rbac-policies", "rbac_policy", "rbac_policies"
    usage = Counted(NEUTRON, "rbac_policy")
    extension = "rbac-policies"
    sdk_class = "network.v2.rbac_policy.RBACPolicy"
    mark_store = None
    is_link = True
    fields = (
        _PROJECT,
        Field("id", Text(), "The id of an existing policy.", Role.KEY, aliases=("policy_id",), described=False),
        *(
            Field(
                kind,
                Ref(kind, completes=True, on_delete=OnDelete.PARENT),
                f"The M(plumbline.cloud.{kind}) to share.",
                Role.KEY,
            )
            for kind in _TYPES
        ),
        Field("object_type", Text(tuple(_KINDS)), "The type of O(object_id).", Role.KEY, described=False),
        Field("object_id", Text(), "The id of what to share, in place of its name.", Role.KEY, described=False),
        Field("action", _ACTION, f"Without it, V({SHARED}). V({EXTERNAL}) is for networks.", Role.KEY),
        Field(
            _TARGET,
            _TargetProject("project"),
            "The id of the project that may use it, or for admins its name. V(*) means every project.",
            aliases=("target_project",),
            required_to_create=True,
            wire="target_tenant",
            unset=Unset.REFUSED,
        ),
        Field("target_all_project", Boolean(), "V(true) means every project.", Role.SETTING, default=False),
    )

    def prepare(self, values: Values) -> Values:
        if values.pop("target_all_project", False) and values.setdefault(_TARGET, EVERYONE) != EVERYONE:
            raise InvalidInput(f"give {_TARGET} or target_all_project, not both.")
        objects = [name for name in (*_TYPES, "object_id") if name in values]
        if len(objects) > 1:
            raise InvalidInput(f"a policy shares one resource, so give only one of {joined(objects)}.")
        if values.get("object_type") not in (None, _object(values).get("object_type")):
            raise InvalidInput(f"object_type is {values['object_type']}, but {objects[0]} is given.")
        if "id" in values:
            return values
        if len(_object(values)) < 2:
            raise InvalidInput(f"give id, or object_type and object_id, or one of {joined(list(_TYPES), ' or ')}.")
        if _TARGET not in values:
            raise InvalidInput(f"give {_TARGET} or target_all_project.")
        if values.get("action") == EXTERNAL and _object(values)["object_type"] != "network":
            raise InvalidInput(f"action: only a network can have {EXTERNAL}.")
        return {"action": SHARED} | values

    def identity(self, values: Values) -> Values:
        target = {_TARGET: values[_TARGET]} if _TARGET in values and "id" not in values else {}
        return super().identity(values) | target

    def label(self, values: Values) -> str:
        return str(values.get("id") or f"{_object(values).get('object_id')} {self.words(values)}")

    def words(self, values: Values) -> str:
        if not values.keys() >= {"action", _TARGET}:
            return ""
        whom = "every project" if values[_TARGET] == EVERYONE else f"project {values[_TARGET]}"
        return f"{'shared with' if values['action'] == SHARED else 'external for'} {whom}"

    def visible(self) -> Listing:
        return _Policies(self, self.collection, None)

    def listing(self, cloud: OpenStack, values: Mapping[str, Any] | None = None) -> Listing:
        return self.visible()

    def reshape(self, row: Resource) -> Resource:
        shared = {_KINDS[row["object_type"]]: row["object_id"]} if row["object_type"] in _KINDS else {}
        return row | shared | {"target_tenant": row.get("target_project") or row["target_tenant"]}

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        if "id" in identity:
            return cloud.where(self.visible(), id=identity["id"])
        wanted = self.body(identity)
        policies = cloud.where(self.visible(), object_id=wanted["object_id"])
        return [one for one in policies if wanted.items() <= one.items()]

    def everything(self, cloud: OpenStack) -> list[Resource]:
        """Those on the project's resources, even if an admin made them from another project."""
        policies = [one for one in super().everything(cloud) if one["object_type"] in _KINDS and not _is_an_option(one)]
        kinds = (rest_kind(cloud, _KINDS[name]) for name in sorted({one["object_type"] for one in policies}))
        own = {one["id"] for kind in kinds for one in cloud.where(kind.listing(cloud))}
        return [one for one in policies if one["object_id"] in own]

    def referrers(self, cloud: OpenStack, field: Field, target: Link) -> list[Resource]:
        return [one for one in policies_on(cloud, target.id) if not _is_an_option(one)]

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        if "id" in values and not resource:
            raise InvalidInput(f"there is no policy {quoted(values['id'])}. To create one, leave out id.")
        for name, value in self.body(values).items() if resource else ():
            if resource and name != "target_tenant" and value != resource[name]:
                raise InvalidInput(f"its {name} is {quoted(resource[name])} and cannot become {quoted(value)}.")
        return values

    def body(self, values: Values) -> dict[str, Any]:
        given = {self.field[name].api_name: values[name] for name in ("action", _TARGET) if name in values}
        return _object(values) | given

    def extra_results(self, cloud: OpenStack, resource: Resource | None, values: Values) -> dict[str, Any]:
        return {"policy": self.present(cloud, resource, values)} if resource else {}


class RbacPoliciesInfo(KindQuery, KeyedQuery[OpenStack]):
    name = "neutron_rbac_policies_info"
    summary = "List RBAC policies"
    details = ("Without O(project), admins get those of every project.",)
    kind, returned_as = POLICY, "rbac_policies"
    result_fields = (
        Field(returned_as, ListOf(MapOf()), KindQuery.returns),
        Field("policies", ListOf(MapOf()), "The same as RV(rbac_policies)."),
    )
    fields = (
        _PROJECT,
        Field("policy_id", Text(), "The id of one policy.", Role.KEY, wire="id"),
        Field("action", _ACTION, "Only those with this action.", Role.KEY),
        Field("object_type", Text(tuple(_KINDS)), "Only those that share such a resource.", Role.KEY),
        Field("object_id", Text(), "Only those that share this resource.", Role.KEY),
        Field(_TARGET, Text(), "Only those for the project with this id, or with V(*) for all.", Role.SETTING),
    )

    def listings(self, cloud: OpenStack, kind: RestKind, values: Values) -> list[Listing]:
        return [kind.visible()]

    def admits(self, cloud: OpenStack, resource: Resource, values: Values) -> bool:
        is_in_scope = cloud.scope in (None, resource["project_id"])
        return is_in_scope and values.get(_TARGET) in (None, resource["target_tenant"])

    def result(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        return dict.fromkeys((field.name for field in self.result_fields), self.answer(cloud, values))
