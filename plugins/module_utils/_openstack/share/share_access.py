# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The rules that say who may mount a share."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..._engine.errors import Failure, InvalidInput, ServiceError, quoted
from ..._engine.kind import Proposal
from ..._engine.marks import Marks
from ..._engine.plan import Action, Blocker
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.references import Link, OnDelete, Ref
from ..._engine.schema.values import Boolean, Resource, Text, Values, without
from ..._engine.store import Filters
from ..api.cloud import OpenStack, path
from ..api.info import FILTERS, KindQuery
from ..api.rest import Listing, RestKind, rest_kind
from ..features import Feature
from .base import latest_message
from .service import MANILA, UNPAGED

_SHARE = Field("share", Ref("share", on_delete=OnDelete.PARENT), "The share.", Role.KEY, required=True, wire="share_id")
_HIDDEN = "******"  # whom a rule is for, if another user has locked its visibility


def _clients(text: str) -> str:
    """One spelling of an address or network. Dropping host bits would let in more than was written."""
    network = ipaddress.ip_network(text.strip())
    return str(network.network_address if network.num_addresses == 1 else network)


class ShareAccess(RestKind):
    name = "share_access"
    summary = "Let clients mount a shared file system"
    details = (
        "A rule is known by its share and whom it is for.",
        "The result leaves out a CephX key, which M(plumbline.cloud.share_access_info) returns on request.",
    )
    returned_as = "rule"
    service = UNPAGED
    collection, singular, plural = "/share-access-rules", "access", "access_list"
    sdk_class = "shared_file_system.v2.share_access_rule.ShareAccessRule"
    is_link = deletion_clears_failure = True
    polls_by_listing = False
    busy_states = ("queued_to_apply", "applying", "queued_to_update", "updating", "queued_to_deny", "denying")
    failed_states = ("error",)
    fields = (
        _SHARE,
        Field(
            "access_type",
            Text(("ip", "user", "cert", "cephx")),
            "How clients are told apart, which must suit the share's protocol.",
            Role.KEY,
            default="ip",
        ),
        Field(
            "access_to",
            Text(),
            "An address or network, a user's name, a certificate's common name or a CephX id.",
            Role.KEY,
            required=True,
        ),
        Field("access_level", Text(("rw", "ro")), "Whether they may also write.", default="rw", unset=Unset.REFUSED),
    )

    def prepare(self, values: Values) -> Values:
        values = {"access_type": "ip"} | values
        try:
            return values | ({"access_to": _clients(values["access_to"])} if values["access_type"] == "ip" else {})
        except ValueError:
            raise InvalidInput(
                f"access_to: {quoted(values['access_to'])} is not an address, or a network such as 192.0.2.0/24 "
                "without host bits. For a name, give its access_type."
            ) from None

    def label(self, values: Values) -> str:
        return f"{values['share']} {values['access_type']} {values['access_to']}"

    def source(self, cloud: OpenStack, values: Values) -> Listing | None:
        """Manila lists the rules of one share at a time."""
        return self.visible() if values else None

    def list_rows(self, cloud: OpenStack, listing: Listing, filters: Filters) -> list[Resource]:
        share = {"share_id": filters["share_id"]}
        try:
            return [row | share for row in super().list_rows(cloud, listing, share)]
        except ServiceError as error:
            if error.status == 400 and cloud.kinds["share"].refresh(cloud, {"id": filters["share_id"]}) is None:
                return []  # the share has just gone
            raise

    def reshape(self, row: Resource) -> Resource:
        with suppress(ValueError):
            row = row | ({"access_to": _clients(row["access_to"])} if row["access_type"] == "ip" else {})
        return row | {"status": row["state"]}

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        rules = cloud.where(self.visible(), share_id=identity["share"])
        alike = [rule for rule in rules if rule["access_type"] == identity["access_type"]]
        found = [rule for rule in alike if rule["access_to"] == identity["access_to"]]
        for rule in (rule for rule in alike if rule["access_to"] == _HIDDEN and not found):
            raise Failure(f"it may be rule {rule['id']}, which another user's lock hides. Run this as that user.")
        return found

    def everything(self, cloud: OpenStack) -> list[Resource]:
        shares = cloud.kinds["share"].everything(cloud)
        return [rule for share in shares for rule in cloud.where(self.visible(), share_id=share["id"])]

    def candidates(self, cloud: OpenStack) -> list[Resource]:
        return self.everything(cloud)

    def referrers(self, cloud: OpenStack, field: Field, target: Link) -> list[Resource]:
        return cloud.where(self.visible(), share_id=target.id)

    def export(self, cloud: OpenStack, resource: Resource) -> Values:
        """With the defaults too, so that a reader sees what each rule allows."""
        return self.describe(cloud, resource)

    def fault(self, cloud: OpenStack, resource: Resource) -> str:
        return latest_message(cloud, resource["share_id"]) or (
            "the back end refused it. Does the access_type suit the share's protocol?"
        )

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        if proposal.action is Action.UPDATE:
            for blocker in Feature.CHANGING_ACCESS.blockers(cloud):
                yield Blocker(f"{blocker.message} Remove the rule and add it again, which cuts its clients off.")

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        action = {"allow_access": without(self.body(values), "share_id")}
        return self.unwrap(cloud.post(MANILA, path("shares", values["share"], "action"), action))

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        cloud.put(MANILA, self.url(resource), {"update_access": self.body(delta.changed)})

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        action = {"deny_access": {"access_id": resource["id"]}}
        cloud.post(MANILA, path("shares", resource["share_id"], "action"), action)

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return super().present(cloud, without(resource, "access_key"), values)


class ShareAccessInfo(KindQuery):
    name = "share_access_info"
    summary = "List who may mount a shared file system"
    kind, returned_as = "share_access", "rules"
    fields = (
        _SHARE,
        Field(
            "show_access_key",
            Boolean(),
            "Also return each CephX key, as C(access_key). Give the task C(no_log) then.",
            Role.SETTING,
            default=False,
        ),
        FILTERS,
    )

    def resources(self, cloud: OpenStack, values: Values) -> list[Resource]:
        return cloud.where(rest_kind(cloud, self.kind).visible(), share_id=values["share"])

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        key = {"access_key": resource.get("access_key")} if values.get("show_access_key") else {}
        return super().present(cloud, resource, values) | key
