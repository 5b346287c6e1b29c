# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""How an admin gets to see what only a project's own logins are shown, as in Swift and Barbican."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Any

from ..._engine.errors import Failure, NotFound
from ..._engine.marks import PREFIX
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack, path
from ..api.project_login import NeedsProjectLogin
from .service import KEYSTONE
from .sessions import log_in, own_identity, reconfigured

# Tags that tell a rerun what a killed run has changed in order to log in, and has not taken back.
_WAS_DISABLED = f"{PREFIX}was_disabled"
_LENT_ADMIN = f"{PREFIX}lent_admin="  # and the user's id


def reseller_view(cloud: OpenStack, kind: NeedsProjectLogin, project: Resource) -> OpenStack | None:
    """A view of the project in the kind's service, if the task's token has the role that may read every project."""
    token = cloud.client.access(cloud.deadline) if kind.reseller_role else None
    if not (token and token.project_id and kind.reseller_role.lower() in map(str.lower, token.role_names)):
        return None
    url = cloud.client.endpoint(kind.service, cloud.deadline)
    if token.project_id not in url:  # RGW may take the account from the token alone
        return None
    setting = f"{kind.service.type.replace('-', '_')}_endpoint_override"
    return reconfigured(cloud, {setting: url.replace(token.project_id, project["id"])}, cloud.region.get_auth())


def _log_in(cloud: OpenStack, project: Resource) -> OpenStack | None:
    identity = own_identity(cloud)
    return log_in(cloud, identity, project["id"]) if identity else None


def is_disabled(project: Resource) -> bool:
    """Or would be, but for a killed run."""
    return not project["enabled"] or _WAS_DISABLED in project.get("tags", ())


def is_left_open(project: Resource) -> bool:
    return any(tag.startswith((_WAS_DISABLED, _LENT_ADMIN)) for tag in project.get("tags", ()))


def _log_in_as_it_is(cloud: OpenStack, project: Resource) -> OpenStack | None:
    """What a killed run left open is not used. A finding would refuse the plan, and no step would then close it."""
    return _log_in(cloud, project) if project["enabled"] and not is_left_open(project) else None


def can_enter(cloud: OpenStack, project: Resource) -> bool:
    if inside := _log_in_as_it_is(cloud, project):
        inside.client.close()
    return bool(inside)


@contextmanager
def entered(cloud: OpenStack, project: Resource) -> Iterator[OpenStack | None]:
    """A view that is logged in to the project. What that takes is undone afterwards.

    While a plan is made nothing may be written, and the view is None if the user cannot log in as things are.
    """
    with ExitStack() as undo:
        inside = _Opening(cloud, project).log_in(undo) if cloud.writable else _log_in_as_it_is(cloud, project)
        if inside:
            undo.enter_context(closing(inside.client))
        yield inside


class _Opening:
    """The changes that let the user in. Each has its tag on the project for as long as it may be in effect."""

    def __init__(self, cloud: OpenStack, project: Resource) -> None:
        self._cloud, self._project = cloud, project
        self._url, self._tags = path("projects", project["id"]), set(project.get("tags", ()))

    def log_in(self, undo: ExitStack) -> OpenStack:
        cloud = self._cloud
        if is_disabled(self._project):
            undo.callback(lambda: self._update(self._tags - {_WAS_DISABLED}, enabled=False))
            self._update(self._tags | {_WAS_DISABLED}, enabled=True)
        for tag in (tag for tag in self._tags if tag.startswith(_LENT_ADMIN)):
            undo.callback(self._take_back, tag.removeprefix(_LENT_ADMIN))
        if inside := _log_in(cloud, self._project):
            return inside
        # The login is also refused in a disabled domain, and a role that the user had before must stay.
        if not _exists(cloud, self._grant(cloud.user_id)):
            undo.callback(self._take_back, cloud.user_id)
            self._update(self._tags | {_LENT_ADMIN + cloud.user_id})
            _write(cloud, "PUT", self._grant(cloud.user_id))
        if inside := _log_in(cloud, self._project):
            return inside
        raise Failure("Keystone refuses a login to it even with a role. If its domain is disabled, enable that.")

    def _take_back(self, user_id: str) -> None:
        _write(self._cloud, "DELETE", self._grant(user_id))
        self._update(self._tags - {_LENT_ADMIN + user_id})

    def _grant(self, user_id: str) -> str:
        return self._url + path("users", user_id, "roles", _admin_role_id(self._cloud))

    def _update(self, tags: set[str], **attributes: bool) -> None:
        _write(self._cloud, "PATCH", self._url, {"project": {"tags": sorted(tags), **attributes}})
        self._tags = tags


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
