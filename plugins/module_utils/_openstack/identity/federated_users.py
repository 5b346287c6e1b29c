# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The users who exist only through an identity provider or a protocol, and whom Keystone deletes with it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..._engine.errors import ServiceError, quoted
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack, path
from ..api.reads import read_each
from ..api.rest import rest_kind
from .service import KEYSTONE

_USER = "identity_user"


class Origin(NamedTuple):
    """An identity provider, or one of its protocols. The names are those of Keystone's filters."""

    idp_id: str
    protocol_id: str = ""

    def covers(self, login: dict[str, str]) -> bool:
        return login["idp_id"] == self.idp_id and self.protocol_id in ("", login["protocol_id"])


def dependent_users(cloud: OpenStack, origin: Origin) -> list[Resource]:
    return cloud.derived(_dependent_users, origin)


def delete_dependent_users(cloud: OpenStack, origin: Origin) -> None:
    """Left to itself, Keystone drops their rows and leaves their role assignments and credentials as orphans."""
    for user in dependent_users(cloud, origin):
        # Before Ussuri, Keystone ignores the filter and lists other users too. None of them then shows a login.
        if any(map(origin.covers, _logins(user))):
            try:
                cloud.remove(KEYSTONE, path("users", user["id"]))
            except ServiceError as error:
                if error.status != 403:
                    raise
                cloud.warn(f"The roles and credentials of user {quoted(user['name'])} stay behind. {error}")
            cloud.deadline.restart()


def _dependent_users(cloud: OpenStack, origin: Origin) -> list[Resource]:
    listed = _listed(cloud, **origin._asdict())
    users = read_each(cloud, _read_user, [(row["id"], *origin) for row in listed])
    # Each LDAP domain lists them all once more, under ids that lead nowhere. Such a row counts only if it is the sole
    # trace of a user, as where the provider's own domain is in LDAP.
    names = {user["name"] for user in users}
    traces = {row["name"]: row for row in listed if row["name"] not in names}
    return [*(user for user in users if not user["survives"]), *traces.values()]


def _read_user(cloud: OpenStack, user_id: str, idp_id: str, protocol_id: str) -> Resource | None:
    if not (user := rest_kind(cloud, _USER).fetch(cloud, path("users", user_id))):
        return None
    survives = _has_account(cloud, user) or _has_other_login(cloud, user, Origin(idp_id, protocol_id))
    return user | {"survives": survives}


def _has_account(cloud: OpenStack, user: Resource) -> bool:
    """Whether it has one in SQL or LDAP. No attribute tells, but only such a user is found by a part of its name."""
    rows = _listed(cloud, domain_id=user["domain_id"], name__istartswith=user["name"][:-1] or user["name"])
    return any(row["id"] == user["id"] for row in rows)


def _has_other_login(cloud: OpenStack, user: Resource, origin: Origin) -> bool:
    """Keystone's cache goes on showing a login whose provider has been deleted, so a listing confirms it."""
    others = (login for login in _logins(user) if not origin.covers(login))
    return any(_listed(cloud, domain_id=user["domain_id"], **login) for login in others)


def _logins(user: Resource) -> Iterator[dict[str, str]]:
    for provider in user.get("federated") or ():
        for one in provider["protocols"]:
            yield {"idp_id": provider["idp_id"], "protocol_id": one["protocol_id"], "unique_id": one["unique_id"]}


def _listed(cloud: OpenStack, **filters: Any) -> list[Resource]:
    kind = rest_kind(cloud, _USER)
    return kind.list_rows(cloud, kind.listing(cloud), filters)
