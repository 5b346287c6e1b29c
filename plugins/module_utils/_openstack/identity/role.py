# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Keystone roles."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from ..._engine.kind import Proposal
from ..._engine.plan import Loss
from ..._engine.schema.values import Resource, Values
from ..api.cloud import OpenStack
from ..api.info import NAME_PATTERN, KindQuery
from .base import DESCRIPTION, DOMAIN, KeystoneKind, name_field
from .credential_losses import credentials_under

_DOMAIN = replace(DOMAIN, name="domain_id", doc="The name or id of the domain that owns the role. Without it, none.")


class IdentityRole(KeystoneKind):
    name = "identity_role"
    summary = "Manage a role"
    details = ("Deleting a role takes it from everyone who has it.",)
    returned_as = "role"
    collection, singular, plural = "/roles", "role", "roles"
    sdk_class = "identity.v3.role.Role"
    fields = (name_field(), _DOMAIN, DESCRIPTION)

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        """A name alone means a global role, even while a plan is about to give a domain its namesake."""
        return [
            role
            for role in super().find(cloud, identity)
            if role.get("domain_id") == identity.get("domain_id") or role["id"] == identity["name"]
        ]

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterable[Loss]:
        """Keystone deletes all application credentials that a user has for a project on which it held the role."""
        return credentials_under(cloud, {"role.id": proposal.resource["id"]}).values() if proposal.deletes else ()


class IdentityRoleInfo(KindQuery):
    name = "identity_role_info"
    summary = "List roles"
    kind, returned_as = "identity_role", "roles"
    fields = (NAME_PATTERN, replace(_DOMAIN, doc="List the roles of this domain, and not the global ones."))
