# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The task's own token, and the settings that it could log in with."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ..._engine.errors import Failure
from ..._engine.provider import KeyedQuery, OfflineQuery
from ..._engine.run_cache import RunCache
from ..._engine.schema.containers import ListOf
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.values import Boolean, Text, Values
from ..api import sdk
from ..api.cloud import OpenStack
from ..api.config import read_settings

# Wider than what logins use, as secure.yaml may hold the secrets of other programs. `key` alone names a file.
_SECRET_KEY = re.compile(r"pass(word|wd|code|phrase)|secret|(token|[_-]key)$", re.IGNORECASE)
_URL_LOGIN = re.compile(r"(?<=://)[^/\s]*@")


class Auth(KeyedQuery[OpenStack]):
    name = "auth"
    summary = "Log in and return the token"
    details = (
        "Whoever has the token can act as its user until it expires, so set C(no_log) on this task and on those that "
        "use the token. The other modules need no such task, as the tasks of a run share their login.",
    )
    result_fields = (
        Field("auth_token", Text(), "The token, for the header C(X-Auth-Token)."),
        Field("expires_at", Text(), "When it expires, which is at least two minutes away unless tokens last less."),
        Field("user_id", Text(), "The id of its user."),
        Field("project_id", Text(), "The id of its project, or null if it has none."),
        Field("roles", ListOf(Text()), "The names of its roles."),
    )

    def result(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        if not (token := cloud.client.access(cloud.deadline)):
            unknown = dict.fromkeys(("expires_at", "user_id", "project_id"))
            return {"auth_token": cloud.region.get_session().get_token(), "roles": [], **unknown}
        return {
            "auth_token": token.auth_token,
            "expires_at": token.expires.isoformat(),
            "user_id": token.user_id,
            "project_id": token.project_id,
            "roles": sorted(token.role_names),
        }


class Config(OfflineQuery[OpenStack]):
    name = "config"
    summary = "Read the settings of the configured clouds"
    details = (
        "Reads C(clouds.yaml), its companions and the C(OS_*) variables, and logs in nowhere. It accepts the options "
        "of a login so that C(module_defaults) can give them to every module, and ignores them.",
    )
    returned_as = "clouds"
    returns = "One for each cloud and region, with its C(name) and its settings as C(config)."
    fields = (
        Field("clouds", ListOf(Text()), "The names of the clouds to read, or none for all.", Role.SETTING, default=[]),
        Field(
            "show_secrets",
            Boolean(),
            "Also return passwords, tokens and other secrets. Set C(no_log) on such a task.",
            Role.SETTING,
            default=False,
        ),
    )

    def offline_answer(self, values: Values, cache: RunCache, timeout: float) -> list[dict[str, Any]]:
        if sdk.IMPORT_ERROR:
            raise Failure(f"Install openstacksdk for the Python that runs this module: {sdk.IMPORT_ERROR}.")
        return [
            {"name": name, "config": _plain(settings, keeps_secrets=values["show_secrets"])}
            for name, settings in read_settings(values["clouds"], cache, timeout)
        ]


def _plain(value: Any, *, keeps_secrets: bool) -> Any:
    """As JSON can hold it. A secret is left out and not starred, as a login with stars could lock the account."""
    if isinstance(value, Mapping):
        keys = (key for key in value if keeps_secrets or not _SECRET_KEY.search(str(key)))
        return {str(key): _plain(value[key], keeps_secrets=keeps_secrets) for key in keys}
    if isinstance(value, (list, tuple)):
        return [_plain(item, keeps_secrets=keeps_secrets) for item in value]
    if value is None or isinstance(value, (int, float)):
        return value
    return str(value) if keeps_secrets else _URL_LOGIN.sub("", str(value))
