# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Keystone users."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ..._engine.errors import InvalidInput, quoted, unless_refused
from ..._engine.kind import Proposal
from ..._engine.plan import Loss
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Boolean, Resource, Text, Values
from ..._engine.store import Filters
from ..api.cloud import OpenStack
from ..api.info import FILTERS, NAME_PATTERN, KindQuery
from ..api.rest import Listing
from .base import DESCRIPTION, DOMAIN, ENABLED, IN_DOMAIN, ProjectOrUser, is_disabling, name_field
from .credential_losses import credentials_of
from .directory import InDirectory
from .password import forget_refusal, is_password_of

_SECRET = Text(longest=4096)
_MAPPED_ID_LENGTH = 64
_NEVER_LOCKED = "ignore_lockout_failure_attempts"


class User(ProjectOrUser, InDirectory):
    name = "identity_user"
    summary = "Manage a user"
    returned_as = "user"
    collection, singular, plural = "/users", "user", "users"
    sdk_class = "identity.v3.user.User"
    token_attribute = "user_id"
    left_out_when_unset = ("description", "email", "default_project_id")
    fields = (
        name_field(),
        DOMAIN,
        DESCRIPTION,
        Field("email", Text(), "An email address.", clearable=True),
        Field(
            "default_project",
            Ref("project"),
            "The project of a login that names none. It grants no role there.",
            wire="default_project_id",
            clearable=True,
        ),
        ENABLED,
        Field(
            _NEVER_LOCKED,
            Boolean(),
            "Whether failed logins never lock the account, as suits a service's user.",
            read=lambda user: user.get("options", {}).get(_NEVER_LOCKED),
        ),
        Field("password", _SECRET, "The password. See O(update_password).", Role.CREATE_ONLY, secret=True),
        Field(
            "update_password",
            Text(("always", "on_create")),
            "With V(always), the task logs in as the user and sets the password if it is refused. That is one failed "
            "login a run, and setting the password clears Keystone's count of failures. Check mode cannot clear it, so "
            f"it compares the password only of a user that has O({_NEVER_LOCKED}).",
            Role.SETTING,
            default="on_create",
        ),
        Field(
            "new_password",
            _SECRET,
            "The password, once it is known to differ.",
            read=lambda user: "",
            secret=True,
            described=False,
            option=False,
        ),
    )

    def prepare(self, values: Values) -> Values:
        if values.get("update_password") == "always" and "password" not in values and values.get("state") != "absent":
            raise InvalidInput("`update_password: always` needs a password.")
        return values

    def list_rows(self, cloud: OpenStack, listing: Listing, filters: Filters) -> list[Resource]:
        rows = super().list_rows(cloud, listing, filters)
        return [row for row in rows if not self._is_phantom(cloud, row)] if "name" in filters else rows

    def _is_phantom(self, cloud: OpenStack, row: Resource) -> bool:
        """Asked for a name, an LDAP domain also lists every domain's federated users, under ids that lead nowhere."""
        with unless_refused():
            return len(row["id"]) == _MAPPED_ID_LENGTH and self.fetch(cloud, self.url(row)) is None
        return False

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        values = super().complete(cloud, values, resource)
        if not resource or values.get("update_password") != "always" or "password" not in values:
            return values
        if not resource["enabled"] and not values.get(ENABLED.name):
            cloud.warn(f"User {quoted(resource['name'])} is disabled, so its password was neither compared nor set.")
            return values
        if cloud.check_mode and resource["enabled"] and not resource.get("options", {}).get(_NEVER_LOCKED):
            cloud.warn(
                f"Check mode did not compare the password of user {quoted(resource['name'])}, as failed logins could "
                f"lock the account. A real run compares it, and so does check mode once the user has `{_NEVER_LOCKED}`."
            )
            return values
        rest = {name: value for name, value in values.items() if name != "password"}
        if resource["enabled"] and is_password_of(cloud, resource["id"], values["password"]):
            return rest
        return rest | {"new_password": values["password"]}

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterable[Loss]:
        """Keystone deletes the application credentials of a user that is disabled."""
        is_lost = proposal.resource.get("enabled") and is_disabling(proposal)
        return credentials_of(cloud, proposal.resource["id"]).values() if is_lost else ()

    def body(self, values: Values) -> dict[str, Any]:
        body = super().body(values)
        if "new_password" in body:
            body["password"] = body.pop("new_password")
        if _NEVER_LOCKED in body:
            body["options"] = {_NEVER_LOCKED: body.pop(_NEVER_LOCKED)}
        if body.get("default_project_id") == "":
            body["default_project_id"] = None
        return body

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return super().draft(cloud, {name: value for name, value in values.items() if name != "password"})

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        super().update(cloud, resource, delta)
        if "new_password" in delta.changed:
            forget_refusal(cloud, resource["id"], delta.changed["new_password"])


class UserInfo(KindQuery):
    name = "identity_user_info"
    summary = "List users"
    kind, returned_as = "identity_user", "users"
    fields = (NAME_PATTERN, IN_DOMAIN, FILTERS)

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return super().present(cloud, resource, values) | {"username": resource.get("username")}
