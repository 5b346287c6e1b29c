# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Keystone domains."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ..._engine.errors import Failure, unless_refused
from ..._engine.kind import Proposal
from ..._engine.plan import Blocker, Loss, SideEffect
from ..._engine.schema.values import Resource, Values
from ..api.cloud import OpenStack
from ..api.info import KindQuery
from ..api.rest import Listing, rest_kind
from .base import (
    DESCRIPTION,
    ENABLED,
    WITH_USERS,
    KeystoneKind,
    hidden_by_scope,
    is_disabling,
    name_field,
    still_holding,
    token_domain,
)
from .directory import losses_with

_LONGEST_NAME = 64  # Keystone refuses to look for a longer one
_POSSIBLE_ID = re.compile(r"[\w-]{1,64}", re.ASCII)
_DIRECTORY = ("identity_user", "identity_group")
# Each of these has blockers of its own, which Keystone would pass over.
_DELETED_FIRST = ("project", "federation_idp", "identity_role")


def _own_domains(cloud: OpenStack) -> list[Resource]:
    token = cloud.client.access(cloud.deadline)
    parts = ("project_domain", "user_domain", "domain") if token else ()
    return [{key: getattr(token, f"{part}_{key}") for key in ("id", "name")} for part in parts]


def _rows(cloud: OpenStack, domain: Resource, kind_name: str) -> list[Resource]:
    return cloud.where(rest_kind(cloud, kind_name).listing(cloud), domain_id=domain["id"])


def _contents(cloud: OpenStack, domain: Resource, *kinds: str) -> Iterator[Loss]:
    return (Loss(name, row["id"], row["name"]) for name in kinds for row in _rows(cloud, domain, name))


class Domain(KeystoneKind):
    name = "identity_domain"
    summary = "Manage a domain"
    details = (
        "Keystone deletes all that is in a domain with it. So a domain that still has projects, identity providers "
        "or roles is not deleted, and one that has users or groups only with O(delete_with_users).",
    )
    returned_as = "domain"
    collection, singular, plural = "/domains", "domain", "domains"
    sdk_class = "identity.v3.domain.Domain"
    fields = (name_field(longest=_LONGEST_NAME), DESCRIPTION, ENABLED, WITH_USERS)

    def named(self, cloud: OpenStack, listing: Listing, text: str, **filters: Any) -> list[Resource]:
        found = super().named(cloud, listing, text, **filters) if len(text) <= _LONGEST_NAME else []
        if not found and _POSSIBLE_ID.fullmatch(text):
            # The id of the default domain, mostly "default", looks like a name.
            with unless_refused():
                return cloud.where(listing, id=text, **filters)
        return found

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        found, own = super().find(cloud, identity), token_domain(cloud)
        # An older Keystone lists every domain for such a token too, and then a name that it lacks is free.
        if not found and own and all(domain["id"] == own for domain in self.candidates(cloud.as_found())):
            raise Failure(hidden_by_scope("other domains"))
        return found

    def lookup(self, cloud: OpenStack, text: str, within: Values) -> list[Resource]:
        # Only admins may list domains, but anyone may name those that their token does.
        own = [domain for domain in _own_domains(cloud) if text in domain.values()]
        return own[:1] or super().lookup(cloud, text, within)

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        domain = proposal.resource
        if not (proposal.deletes or is_disabling(proposal)):
            return
        if domain and any(own["id"] == domain["id"] for own in _own_domains(cloud)):
            verb = "delete" if proposal.deletes else "disable"
            yield Blocker(f"a task cannot {verb} the domain that it logs in with. Use other credentials.")
        elif proposal.deletes:
            yield from map(still_holding, _contents(cloud, domain, *_DELETED_FIRST))
            for held in () if proposal.values.get(WITH_USERS.name) else _contents(cloud, domain, *_DIRECTORY):
                yield still_holding(held, f"Delete that first, or set `{WITH_USERS.name}: true`.")

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect | Loss]:
        if proposal.deletes and proposal.resource["enabled"]:
            yield SideEffect("It is disabled first, as Keystone deletes no other.")
        for name in _DIRECTORY if proposal.deletes and proposal.values.get(WITH_USERS.name) else ():
            yield from losses_with(cloud, name, _rows(cloud, proposal.resource, name))

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        if resource["enabled"]:
            self.send_update(cloud, resource, {"enabled": False})
        super().delete(cloud, resource, values)


class DomainInfo(KindQuery):
    name = "identity_domain_info"
    summary = "List domains"
    kind, returned_as = "identity_domain", "domains"
