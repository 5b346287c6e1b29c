# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The connection options that every OpenStack module takes."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ..._engine.errors import InvalidInput
from ..._engine.schema.containers import MapOf, quoted_key
from ..._engine.schema.declaration import TIMEOUT, WAIT
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.values import IS_EMPTY, Boolean, Integer, Path, Text, Value, is_empty

SETTING = Role.SETTING
LOGIN_SECRETS = ("password", "token", "application_credential_secret")
SCOPE_KEYS = ("project_id", "project_name", "tenant_id", "tenant_name", "system_scope")

# The keys of a cloud's entry, and of its `auth`, that say where a task acts and as whom.
_SELECTING_KEY = re.compile(
    r"cloud|profile|auth|auth_url|regions|region_name|system_scope|trust_id|username|(\w+_)?endpoint(_override)?"
    r"|(project|tenant|user|application_credential|(\w+_)?domain)_(id|name)|default_domain"
)


def is_selecting(key: object) -> bool:
    return bool(_SELECTING_KEY.fullmatch(str(key)))


def _check_settings(settings: Mapping[str, Any]) -> None:
    for key, value in settings.items():
        # YAML reads `{password:X}` as one key, which the SDK would drop without a word or repeat in an error.
        if re.search(r"[:=\s]", str(key)):
            raise InvalidInput(f"{quoted_key(key, None)} is no setting. Write a colon and a space after its name.")
        # An empty secret counts too: the environment's login would take its place, and bring its own project.
        if is_empty(value) and (is_selecting(key) or key in LOGIN_SECRETS):
            raise InvalidInput(f"`{key}` {IS_EMPTY}")


class _NameOrEntry(Value):
    def parse(self, given: Any) -> Any:
        if isinstance(given, Mapping):
            if not given:
                raise InvalidInput(IS_EMPTY)
            _check_settings(given)
            if isinstance(given.get("auth"), Mapping):
                _check_settings(given["auth"])
        # An entry in the wrong form holds a password, so it must not be quoted later as an unknown name.
        elif re.search(r"[{\[\n]|password\W*[:=]", str(given)):
            raise InvalidInput("must be a name or a mapping, and not a list or a mapping written as text.")
        return given


class _AuthParameters(MapOf):
    def parse(self, given: Any) -> dict[str, Any]:
        if not isinstance(given, Mapping):
            raise InvalidInput(f"must be a mapping, not {type(given).__name__}.")
        _check_settings(given)
        kept = {key: item for key, item in given.items() if item is not None}
        return {
            key: str(item) if isinstance(item, (int, float)) and not isinstance(item, bool) else item
            for key, item in kept.items()
        }


CONNECTION_OPTIONS = (
    Field(
        "cloud",
        _NameOrEntry(),
        "A cloud's name in C(clouds.yaml), or a mapping like an entry of that file. "
        "Without it, E(OS_CLOUD), the other C(OS_*) variables or the file's only cloud apply.",
        SETTING,
        secret=True,
        unset=Unset.REFUSED,
    ),
    Field(
        "auth",
        _AuthParameters(),
        "Parameters for the auth plugin, such as C(auth_url), C(username), C(password) and C(project_name).",
        SETTING,
        secret=True,
        unset=Unset.REFUSED,
    ),
    Field("auth_type", Text(), "The keystoneauth1 plugin, such as V(v3applicationcredential) or V(token).", SETTING),
    Field("region_name", Text(), "The region whose endpoints are used.", SETTING, unset=Unset.REFUSED),
    Field(
        "interface",
        Text(("public", "internal", "admin")),
        "Which of the catalog's endpoints are used. Without it the cloud's configuration decides.",
        SETTING,
        aliases=("endpoint_type",),
    ),
    Field("validate_certs", Boolean(), "Verify TLS certificates, which is the default.", SETTING, aliases=("verify",)),
    Field("ca_cert", Path(), "A file of trusted CA certificates.", SETTING, aliases=("cacert",)),
    Field("client_cert", Path(), "A file with the TLS client certificate.", SETTING, aliases=("cert",)),
    Field("client_key", Path(), "A file with the key of O(client_cert).", SETTING, aliases=("key",)),
    Field(
        "api_timeout",
        Integer(least=1),
        "Seconds that a single request may stay silent. Without it, half of O(timeout), from 5 to 120.",
        SETTING,
    ),
    WAIT,
    TIMEOUT,
    Field("sdk_log_path", Path(), "A file to which requests are logged.", SETTING),
    Field(
        "sdk_log_level",
        Text(("INFO", "DEBUG")),
        "V(DEBUG) adds the SDK's own messages to the log. Passwords, tokens and resources are never logged.",
        SETTING,
        default="INFO",
    ),
)

_SECRET_KEY = re.compile(r"(password|passcode|secret|token|api_key)$")


def true_secrets(params: Mapping[str, Any]) -> set[str]:
    """Passwords and tokens, but not the names and URLs that sit beside them."""
    return _secrets_in(params.get("auth")) | _secrets_in(params.get("cloud"))


def _secrets_in(settings: Any) -> set[str]:
    if not isinstance(settings, Mapping):
        return set()
    here = {str(item) for key, item in settings.items() if item and _SECRET_KEY.search(str(key))}
    return here.union(*map(_secrets_in, settings.values()))
