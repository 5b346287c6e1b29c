# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Further logins within a task: as another user, to another project or region, or only to try a secret."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from ..._engine.errors import ServiceError
from ..._engine.run_cache import RunCache
from ..api import sdk
from ..api.client import Answer, Client, Request
from ..api.cloud import OpenStack
from .service import KEYSTONE

Identity = dict[str, Any]  # the part of a login that says who it is
_URL_SETTINGS = ("_endpoint", "_endpoint_override")


def by(method: str, **proof: Any) -> Identity:
    return {"methods": [method], method: proof}


def own_identity(cloud: OpenStack) -> Identity | None:
    """None for a login that Keystone binds to one project, as it does an application credential or a trust."""
    token = cloud.client.access(cloud.deadline)
    if not token or token.trust_id or own_credential_id(cloud):
        return None
    return by("token", id=token.auth_token)


def own_credential_id(cloud: OpenStack) -> str:
    """The id of the application credential that the task logs in with, if it does."""
    try:
        return str(cloud.client.access(cloud.deadline).application_credential_id or "")
    except (AttributeError, KeyError):  # keystoneauth1 expects every token to come from one
        return ""


def request_token(cloud: OpenStack, identity: Identity, scope: Any = None) -> Answer:
    url = f"{cloud.client.endpoint(KEYSTONE, cloud.deadline)}/auth/tokens"
    body = {"auth": {"identity": identity} | ({"scope": scope} if scope else {})}
    return cloud.client.send(Request(KEYSTONE, "POST", url, body, is_login=True), cloud.deadline)


def log_in(cloud: OpenStack, identity: Identity, project_id: str) -> OpenStack | None:
    """A view that works in the project, or None if Keystone refuses that. The caller closes its client."""
    try:
        answer = request_token(cloud, identity, {"project": {"id": project_id}})
    except ServiceError as error:
        if error.status != 401:
            raise
        return None
    # The plugin keeps the identity, as it must log in again if Keystone revokes this token.
    (method,) = identity["methods"]
    proof = identity[method]
    auth = {"auth_url": cloud.client.endpoint(KEYSTONE, cloud.deadline), "project_id": project_id}
    if method == "token":
        auth |= {"token": proof["id"]}
    else:
        auth |= {"user_id": proof["user"]["id"], "password": proof["user"]["password"]}
    plugin: Any = sdk.get_plugin_loader(f"v3{method}").load_from_options(**auth)
    plugin.set_auth_state(json.dumps({"auth_token": answer.headers["X-Subject-Token"], "body": answer.body}))
    # A configured URL may name the task's own project, as that of a Swift account does.
    urls = {
        key: url.replace(cloud.token_project, project_id)
        for key, url in cloud.region.config.items()
        if key.endswith(_URL_SETTINGS) and url and cloud.token_project
    }
    return reconfigured(cloud, urls | {"auth_type": f"v3{method}", "auth": auth}, plugin)


def in_region(cloud: OpenStack, name: str) -> OpenStack:
    """A view of another region of the catalog. The settings that say where a service is were meant for the task's."""
    config = cloud.region.config
    settings: dict[str, Any] = {key: None for key in config if key.endswith(_URL_SETTINGS)}
    settings |= {key: name for key in (*config, "region_name") if key.endswith("region_name")}
    # A region may publish only its public endpoints, and must not look empty for that.
    interface = cloud.region.get_interface() or []
    settings["interface"] = [*([interface] if isinstance(interface, str) else interface), "public"]
    settings["identity_endpoint_override"] = cloud.client.endpoint(KEYSTONE, cloud.deadline)
    view = reconfigured(cloud, settings, cloud.region.get_auth())
    view.seen_extensions = set()
    return view


def reconfigured(cloud: OpenStack, settings: Mapping[str, Any], plugin: Any) -> OpenStack:
    """A view with a client of its own, which shares no token with other tasks."""
    view, region = cloud.view(writable=cloud.writable), cloud.region
    view.region = type(region)(
        region.name,
        settings.get("region_name", region.get_region_name()),
        config={**region.config, **settings},
        auth_plugin=plugin,
        app_name="plumbline",
    )
    view.client, view.scope = Client(view.region, RunCache(), on_write=cloud.written.set), None
    return view
