# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What Keystone's kinds share. They belong to no project, so no export or survey of a project lists them."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import ClassVar

from ..._engine.errors import Failure, ServiceError
from ..._engine.kind import Proposal, Tenancy
from ..._engine.plan import Action, Blocker, Loss
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.pending import is_pending
from ..._engine.schema.references import OnDelete, Ref
from ..._engine.schema.values import Boolean, Resource, Text, Values
from ..._engine.store import Filters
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


def reference_with_domain(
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


def token_domain(cloud: OpenStack) -> str | None:
    """The id of the domain that the token is scoped to. Keystone filters most listings for such a token, silently."""
    token = cloud.client.access(cloud.deadline)
    return str(token.domain_id) if token and token.domain_id else None


def hidden_by_scope(what: str) -> str:
    return f"Keystone hides {what} from credentials that are scoped to a domain. Log in to a project or the system."


def default_domain(cloud: OpenStack) -> str:
    """The id of the domain in which Keystone creates what names none."""
    return token_domain(cloud) or "default"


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
            own = token_domain(cloud)
            if error.status != 403 or not own or own != resource.get("domain_id"):
                raise
        rows = self.listing(cloud).read(cloud, {"name": resource["name"], "domain_id": resource["domain_id"]})
        return next((row for row in rows if row["id"] == resource["id"]), None)

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        is_updated = proposal.action is Action.UPDATE and any(name in self.field for name in proposal.changing)
        if (proposal.deletes or is_updated) and proposal.resource.get("options", {}).get("immutable"):
            yield Blocker("it has Keystone's option `immutable`. Turn that off first.")

    def lock(self, values: Values, resource: Resource) -> Hashable | None:
        return None if is_pending(resource.get("id")) else ONE_AT_A_TIME


class InDomain(KeystoneKind):
    def list_rows(self, cloud: OpenStack, listing: Listing, filters: Filters) -> list[Resource]:
        rows, own = super().list_rows(cloud, listing, filters), token_domain(cloud)
        if not rows and own and filters.get("domain_id", own) != own:
            raise Failure(hidden_by_scope(f"the {self.plural} of other domains"))
        return rows

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return {"domain_id": default_domain(cloud)} | super().draft(cloud, values)


class ProjectOrUser(InDomain):
    """The task's own project and user are kept usable, as the task could not finish without them."""

    token_attribute: ClassVar[str]  # where a token names the task's own

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        verbs = {
            "delete": proposal.deletes,
            "disable": is_disabling(proposal),
            "change the password of": "new_password" in proposal.changing,
        }
        own_id = getattr(cloud.client.access(cloud.deadline), self.token_attribute, None)
        for verb in (verb for verb, applies in verbs.items() if applies and proposal.resource.get("id", "") == own_id):
            yield Blocker(f"a task cannot {verb} the {self.singular} that it logs in with. Use other credentials.")
