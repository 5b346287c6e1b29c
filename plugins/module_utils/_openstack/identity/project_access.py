# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""How an admin gets to see what only a project's own logins are shown, as in Swift and Barbican."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Any

from ..._engine.errors import Failure, NotFound
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack, path
from ..object_store.service import SWIFT
from .service import KEYSTONE
from .sessions import log_in, own_identity, reconfigured


def reseller_view(cloud: OpenStack, project: Resource) -> OpenStack | None:
    """A view of the project's Swift account, if the task's token has the role that may read every account."""
    token = cloud.client.access(cloud.deadline)
    if not (token and token.project_id and "reselleradmin" in map(str.lower, token.role_names)):
        return None
    url = cloud.client.endpoint(SWIFT, cloud.deadline)
    if token.project_id not in url:  # RGW may take the account from the token alone
        return None
    account = {"object_store_endpoint_override": url.replace(token.project_id, project["id"])}
    return reconfigured(cloud, account, cloud.region.get_auth())


def _log_in(cloud: OpenStack, project: Resource) -> OpenStack | None:
    identity = own_identity(cloud)
    return log_in(cloud, identity, project["id"]) if identity else None


def can_enter(cloud: OpenStack, project: Resource) -> bool:
    if inside := project["enabled"] and _log_in(cloud, project):
        inside.client.close()
    return bool(inside)


@contextmanager
def entered(cloud: OpenStack, project: Resource) -> Iterator[OpenStack | None]:
    """A view that is logged in to the project. What that takes is undone afterwards.

    While a plan is made nothing may be written, and the view is None if the user cannot log in as things are.
    """
    url = path("projects", project["id"])
    with ExitStack() as undo:
        if cloud.writable and not project["enabled"]:
            undo.callback(_write, cloud, "PATCH", url, {"project": {"enabled": False}})
            _write(cloud, "PATCH", url, {"project": {"enabled": True}})
        inside = _log_in(cloud, project) if project["enabled"] or cloud.writable else None
        if cloud.writable and not inside:
            grant = url + path("users", cloud.user_id, "roles", _admin_role_id(cloud))
            # The login is also refused in a disabled domain, and a role that the user had before must stay.
            if not _exists(cloud, grant):
                undo.callback(_write, cloud, "DELETE", grant)
                _write(cloud, "PUT", grant)
            if not (inside := _log_in(cloud, project)):
                raise Failure(
                    "Keystone refuses a login to it even with a role. If its domain is disabled, enable that."
                )
        if inside:
            undo.enter_context(closing(inside.client))
        yield inside


def _admin_role_id(cloud: OpenStack) -> str:
    token = cloud.client.access(cloud.deadline)
    return str(token.role_ids[[name.lower() for name in token.role_names].index("admin")])


def _exists(cloud: OpenStack, url_path: str) -> bool:
    with suppress(NotFound):
        cloud.get(KEYSTONE, url_path)
        return True
    return False


def _write(cloud: OpenStack, method: str, url_path: str, body: Any = None) -> None:
    """It has time of its own, so that undoing works even after a listing has used up the task's."""
    writer = cloud.view(timeout=cloud.deadline.seconds, writable=True)
    with suppress(NotFound):
        writer.send(KEYSTONE, method, url_path, body, repeatable=True, is_notice=True)
