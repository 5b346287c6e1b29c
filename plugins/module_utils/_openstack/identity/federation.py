# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Identity providers, their protocols, and the mappings from what they assert to Keystone's users."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, ClassVar
from urllib.parse import unquote

from ..._engine.errors import Failure, InvalidInput, quoted
from ..._engine.kind import Order, Proposal
from ..._engine.marks import Marks
from ..._engine.plan import Action, Blocker, Loss, SideEffect
from ..._engine.schema.containers import ListOf, MapOf, Struct
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.references import Link, OnDelete, Ref
from ..._engine.schema.values import Integer, Resource, Text, Value, Values, without
from ..._engine.store import Filters
from ..api.cloud import OpenStack, path
from ..api.info import NAME_PATTERN, KindQuery
from ..api.rest import Listing, rest_kind
from .base import DESCRIPTION, ENABLED, WITH_USERS, KeystoneKind, hidden_by_scope, still_holding, token_domain
from .directory import losses_with
from .federated_users import Origin, delete_dependent_users, dependent_users
from .service import KEYSTONE

_ID = Text(longest=64, forbidden="/")
_NAME = Field("name", _ID, "The name, which is also its id.", Role.KEY, aliases=("id",), required=True)
_PATTERN = replace(NAME_PATTERN, aliases=("id",))
_PROVIDERS = "/OS-FEDERATION/identity_providers"
_IDP = Field(
    "idp",
    Ref("federation_idp", on_delete=OnDelete.PARENT),
    "The identity provider.",
    Role.KEY,
    aliases=("idp_id", "idp_name"),
    required=True,
    wire="idp_id",
)


class _Sequence(ListOf):
    """A list whose order matters: of two rules that name a user the first wins, and "{0}" is the first remote value."""

    def matches(self, wanted: Any, current: Any) -> bool:
        return bool(wanted == current)

    def removed(self, wanted: Any, current: Any) -> list[Any]:
        return [item for item in current if item not in wanted]

    def tidy(self, value: Any) -> list[Any]:
        return list(value)


class _Version(Text):
    def parse(self, given: Any) -> str:
        if not re.fullmatch(r"\d{1,2}\.\d{1,2}", str(given)):
            raise InvalidInput(f"must be a version such as 2.0, not {quoted(given)}.")
        return str(given)


class _FederationKind(KeystoneKind):
    """The user chooses its id, and so creates it with a PUT."""

    can_be_renamed = False
    in_url: ClassVar[tuple[str, ...]] = ("name",)  # the fields that no body may hold

    def reshape(self, row: Resource) -> Resource:
        return {"name": row["id"]} | super().reshape(row)

    def url(self, resource: Resource, *more: object) -> str:
        return self.collection_path(resource) + path(resource["name"], *more)

    def named(self, cloud: OpenStack, listing: Listing, text: str, **filters: Any) -> list[Resource]:
        return cloud.where(listing, name=text, **filters)

    def list_rows(self, cloud: OpenStack, listing: Listing, filters: Filters) -> list[Resource]:
        if "name" not in filters:
            return super().list_rows(cloud, listing, {})
        return list(filter(None, [self.fetch(cloud, listing.url_path + path(filters["name"]))]))

    def body(self, values: Values) -> dict[str, Any]:
        return super().body(without(values, *self.in_url))

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return self.body(values) | {self.field[name].api_name: values[name] for name in self.in_url}

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        url, body = self.url(values), self.wrap(self.body(values))
        return self.unwrap(cloud.request(KEYSTONE, "PUT", url, body, repeatable=False))

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return super().present(cloud, without(resource, "name") | {"id": resource["name"]}, values)


class _UserSource(_FederationKind):
    """The users who have no other way to log in are deleted with it."""

    def origin(self, resource: Resource) -> Origin:
        raise NotImplementedError

    def _users(self, cloud: OpenStack, resource: Resource) -> list[Resource]:
        if token_domain(cloud):
            raise Failure(hidden_by_scope("its users in other domains"))
        return dependent_users(cloud, self.origin(resource))

    def order(self, values: Values) -> Order:
        return Order(outlasts=("identity_user",))

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        if proposal.deletes and not proposal.values.get(WITH_USERS.name):
            advice = f"That user would be deleted too. To allow this, set `{WITH_USERS.name}: true`."
            for user in self._users(cloud, proposal.resource):
                yield still_holding(Loss("identity_user", user["id"], user["name"]), advice)

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect | Loss]:
        if proposal.deletes and proposal.values.get(WITH_USERS.name):
            yield from losses_with(cloud, "identity_user", self._users(cloud, proposal.resource))

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        """The users go first, as nothing would lead a rerun to them afterwards."""
        if values.get(WITH_USERS.name):
            delete_dependent_users(cloud, self.origin(resource))
        super().delete(cloud, resource, values)


class IdentityProvider(_UserSource):
    name = "federation_idp"
    summary = "Manage an identity provider"
    details = (
        "Its protocols are deleted with it, and so are the users who can log in only through it. While it has such "
        "users, it is deleted or replaced only with O(delete_with_users).",
    )
    returned_as = "identity_provider"
    collection, singular, plural = _PROVIDERS, "identity_provider", "identity_providers"
    sdk_class = "identity.v3.identity_provider.IdentityProvider"
    fields = (
        Field("id", _ID, "The id, which is also its name.", Role.SETTING, aliases=("name",), required=True),
        replace(_NAME, aliases=(), required=False, option=False),
        Field(
            "domain_id",
            Ref("identity_domain"),
            "The name or id of the domain of its users. Without it, Keystone creates a domain for a new one.",
            Role.FIXED,
            unset=Unset.REFUSED,
        ),
        DESCRIPTION,
        replace(ENABLED, default=False),
        Field(
            "remote_ids",
            ListOf(Text()),
            "The exact ids by which it calls itself, such as its issuer's URL.",
            unset=Unset.REFUSED,
        ),
        Field(
            "authorization_ttl",
            Integer(),
            "Minutes for which a login's mapped groups stay with the user.",
            unwatched="Without it, the cloud's configuration decides.",
        ),
        WITH_USERS,
    )

    def prepare(self, values: Values) -> Values:
        return without(values, "id") | {"name": values["id"]}

    def origin(self, resource: Resource) -> Origin:
        return Origin(resource["name"])

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect | Loss]:
        yield from super().effects(cloud, proposal)
        if proposal.action is Action.CREATE and "domain_id" not in proposal.values:
            yield SideEffect("Keystone creates a domain for its users, which stays when the provider is deleted.")


class IdentityProviderInfo(KindQuery):
    name = "federation_idp_info"
    summary = "List identity providers"
    kind, returned_as = "federation_idp", "identity_providers"
    fields = (replace(NAME_PATTERN, name="id", role=Role.SETTING, aliases=("name",)),)

    def resources(self, cloud: OpenStack, values: Values) -> list[Resource]:
        return super().resources(cloud, {"name": values["id"]} if "id" in values else {})


_CLAUSES = _Sequence(MapOf(Value()), repeats=True)
_RULE = Struct(
    (
        Field("local", _CLAUSES, "The user, groups and projects that the login becomes.", required=True),
        Field("remote", _CLAUSES, "What the identity provider must assert.", required=True),
    )
)


class FederationMapping(_FederationKind):
    name = "federation_mapping"
    summary = "Manage a mapping of federated logins to users and groups"
    details = ("A mapping that a protocol uses is not deleted, as logins would fail.",)
    returned_as = "mapping"
    collection, singular, plural = "/OS-FEDERATION/mappings", "mapping", "mappings"
    sdk_class = "identity.v3.mapping.Mapping"
    left_out_when_unset = ()
    fields = (
        _NAME,
        Field("rules", _Sequence(_RULE, repeats=True), "The exact rules, in their order.", required_to_create=True),
        Field(
            "schema_version",
            _Version(),
            "The version of the rules' format, such as V(2.0). It needs Keystone 2024.1.",
            unwatched="The cloud's configuration chooses it.",
        ),
    )

    def prepare(self, values: Values) -> Values:
        if values.get("rules") == [] and values.get("state") != "absent":
            raise InvalidInput("rules: Keystone needs at least one.")
        return values

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        for protocol in rest_kind(cloud, Protocol.name).candidates(cloud) if proposal.deletes else ():
            if protocol["mapping_id"] == proposal.resource["id"]:
                subject = f"protocol {quoted(protocol['name'])} of identity provider {quoted(protocol['idp_id'])}"
                message = f"{subject} uses it. Delete that first, or give it another mapping."
                yield Blocker(message, frozenset({(Protocol.name, protocol["id"])}))

    def update_body(self, resource: Resource, delta: Delta) -> dict[str, Any]:
        """Keystone needs the rules in every update, and takes a missing version for its default."""
        return {key: resource[key] for key in ("rules", "schema_version") if key in resource} | self.body(delta.changed)


class FederationMappingInfo(KindQuery):
    name = "federation_mapping_info"
    summary = "List mappings of federated logins"
    kind, returned_as = "federation_mapping", "mappings"
    fields = (_PATTERN,)


def _of_provider(protocol: Resource, idp_id: str) -> Resource:
    return protocol | {"id": f"{idp_id}/protocols/{protocol['name']}", "idp_id": str(idp_id)}


class Protocol(_UserSource):
    name = "keystone_federation_protocol"
    summary = "Manage a protocol of an identity provider"
    details = (
        "The users who can log in only through it are deleted with it. While it has such users, it is deleted only "
        "with O(delete_with_users).",
        "Two providers may each have a protocol of one name, so RV(id) holds both names. RV(protocol) has Keystone's.",
    )
    returned_as = "protocol"
    collection, singular, plural = "/protocols", "protocol", "protocols"
    sdk_class = "identity.v3.federation_protocol.FederationProtocol"
    in_url = ("idp", "name")
    fields = (
        _IDP,
        replace(_NAME, doc="The name, such as V(openid) or V(saml2), which is also its id."),
        Field(
            "mapping",
            Ref("federation_mapping"),
            "The mapping that its logins go through.",
            aliases=("mapping_id", "mapping_name"),
            required_to_create=True,
            wire="mapping_id",
        ),
        WITH_USERS,
    )

    def collection_path(self, values: Mapping[str, Any]) -> str:
        return _PROVIDERS + path(values.get("idp") or values["idp_id"], "protocols")

    # Not every answer names the provider, so that is taken from the request.

    def list_rows(self, cloud: OpenStack, listing: Listing, filters: Filters) -> list[Resource]:
        idp_id = unquote(listing.url_path.split("/")[-2])
        return [_of_provider(self.reshape(row), idp_id) for row in super().list_rows(cloud, listing, filters)]

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        latest = super().refresh(cloud, resource)
        return latest and _of_provider(latest, resource["idp_id"])

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        return _of_provider(super().create(cloud, values, marks), values["idp"])

    def referrers(self, cloud: OpenStack, field: Field, target: Link) -> list[Resource]:
        return cloud.where(self.listing(cloud, {"idp": target.id}))

    def candidates(self, cloud: OpenStack) -> list[Resource]:
        providers = rest_kind(cloud, IdentityProvider.name).candidates(cloud)
        return [one for provider in providers for one in cloud.where(self.listing(cloud, {"idp": provider["id"]}))]

    def origin(self, resource: Resource) -> Origin:
        return Origin(resource["idp_id"], resource["name"])


class ProtocolInfo(KindQuery):
    name = "keystone_federation_protocol_info"
    summary = "List the protocols of an identity provider"
    kind, returned_as = "keystone_federation_protocol", "protocols"
    fields = (_IDP, _PATTERN)
