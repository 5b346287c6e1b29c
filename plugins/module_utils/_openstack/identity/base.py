# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What Keystone's kinds share. They belong to no project, so no export, prune or audit lists them."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import ClassVar

from ..._engine.errors import ServiceError
from ..._engine.kind import Proposal, Tenancy
from ..._engine.plan import Blocker, Loss
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.pending import is_pending
from ..._engine.schema.references import OnDelete, Ref
from ..._engine.schema.values import Boolean, Resource, Text, Values
from ..api.cloud import OpenStack
from ..api.rest import NAME, UUID, Listing, RestKind
from .service import KEYSTONE

# A user or group from LDAP or an identity provider has an id of 64 digits.
KEYSTONE_ID = re.compile(rf"{UUID.pattern}|[0-9a-f]{{64}}")

# Deleting a user, role or project deletes its grants. If another request takes one of them first, Keystone stops
# halfway with a 404, and its cache goes on showing what it has deleted.
ONE_AT_A_TIME = "keystone"


def name_field(longest: int = 255) -> Field:
    return replace(NAME, type=Text(longest=longest, trimmed=True))


DESCRIPTION = Field("description", Text(longest=65535, free=True), "A description.")
ENABLED = Field("is_enabled", Boolean(), "Whether it can be used.", aliases=("enabled",), default=True, wire="enabled")
DOMAIN = Field(
    "domain",
    Ref("identity_domain"),
    "The name or id of its domain. Without it, the name is looked for in every domain, and a new one goes into the "
    "default domain.",
    Role.KEY,
    wire="domain_id",
)
IN_DOMAIN = replace(DOMAIN, doc="List only those of the domain with this name or id.")
WITH_USERS = Field(
    "delete_with_users",
    Boolean(),
    "Whether deleting it may delete the users, and of a domain the groups, that Keystone takes along.",
    Role.SETTING,
    default=False,
)


def party(
    name: str, kind: str, doc: str, *, required: bool = False, domain_key: str = "domain", exact_list: str = ""
) -> tuple[Field, Field]:
    """A reference to what the resource is part of, after the option that narrows it to a domain."""
    target = Ref(kind, within=((domain_key, f"{name}_domain"),), on_delete=OnDelete.PARENT, exact_list=exact_list)
    return (
        Field(f"{name}_domain", Ref("identity_domain"), f"The domain in which O({name}) is looked for.", Role.KEY),
        Field(name, target, doc, Role.KEY, required=required, wire=f"{name}_id"),
    )


def is_disabling(proposal: Proposal) -> bool:
    return ENABLED.name in proposal.changing and proposal.values.get(ENABLED.name) is False


def still_holding(held: Loss, advice: str = "Delete that first.") -> Blocker:
    return Blocker(f"it still holds {held}. {advice}", frozenset({held.target}))


def immutability_blockers(resource: Resource) -> Iterator[Blocker]:
    if resource.get("options", {}).get("immutable"):
        yield Blocker("it has Keystone's option `immutable`. Turn that off first.")


class KeystoneKind(RestKind):
    service = KEYSTONE
    tenancy = Tenancy.CLOUD
    id_pattern = KEYSTONE_ID
    left_out_when_unset: ClassVar[tuple[str, ...]] = ("description",)

    def source(self, cloud: OpenStack, values: Values) -> Listing | None:
        """Nothing is read ahead, as a directory may hold more users than it is willing to list."""
        return self.listing(cloud, values) if values else None

    def reshape(self, row: Resource) -> Resource:
        return dict.fromkeys(self.left_out_when_unset) | row

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        """What has been deleted is in no domain, so Keystone refuses it to a domain's manager. A listing tells."""
        try:
            return super().refresh(cloud, resource)
        except ServiceError as error:
            token = cloud.client.access(cloud.deadline)
            if error.status != 403 or not (token and token.domain_id and token.domain_id == resource.get("domain_id")):
                raise
        rows = self.listing(cloud).read(cloud, {"name": resource["name"], "domain_id": resource["domain_id"]})
        return next((row for row in rows if row["id"] == resource["id"]), None)

    def lock(self, values: Values, resource: Resource) -> Hashable | None:
        return None if is_pending(resource.get("id")) else ONE_AT_A_TIME


class InDomain(KeystoneKind):
    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        token = cloud.client.access(cloud.deadline)
        return {"domain_id": (token and token.domain_id) or "default"} | super().draft(cloud, values)


class DomainMember(InDomain):
    """A project or a user. The task's own is kept usable, as the task could not finish without it."""

    token_attribute: ClassVar[str]  # where a token names the task's own

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        verbs = {
            "delete": proposal.deletes,
            "disable": is_disabling(proposal),
            "change the password of": "new_password" in proposal.changing,
        }
        own_id = getattr(cloud.client.access(cloud.deadline), self.token_attribute, None)
        for verb in (verb for verb, applies in verbs.items() if applies and proposal.resource.get("id", "") == own_id):
            yield Blocker(f"a task cannot {verb} the {self.singular} that it logs in with. Use other credentials.")
