# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The connection options that every Nutanix module takes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from .._engine.schema.declaration import TIMEOUT, WAIT
from .._engine.schema.fields import Field, Role, Unset
from .._engine.schema.values import Boolean, Integer, Path, Text, Value

PREFIX = "nutanix_"


def variable(option: str) -> str:
    return f"{PREFIX}{option.removeprefix(PREFIX)}".upper()


def _setting(name: str, value_type: Value, doc: str, *, secret: bool = False, unset: Unset | None = None) -> Field:
    return Field(
        name, value_type, f"{doc} Also read from E({variable(name)}).", Role.SETTING, secret=secret, unset=unset
    )


# These may also come from the environment or the credentials file.
SETTINGS = (
    _setting("nutanix_host", Text(), "Prism Central's name or address, or its URL.", unset=Unset.REFUSED),
    _setting("nutanix_port", Integer(1, 65535), "Its port, where that is not 9440."),
    _setting("nutanix_username", Text(blank=True), "The user who logs in."),
    _setting("nutanix_password", Text(longest=1024, blank=True), "That user's password.", secret=True),
    _setting(
        "nutanix_api_key",
        Text(longest=1024, blank=True),
        "A service account's key, in place of a password.",
        secret=True,
    ),
    _setting("ca_cert", Path(), "A PEM file of the CA certificates to trust, in place of the system's."),
    _setting("validate_certs", Boolean(), "Verify the TLS certificate, which is the default."),
)
CREDENTIALS_FILE = _setting(
    "credentials_file",
    Path(),
    "A YAML or JSON file with any of the keys C(host), C(port), C(username), C(password), C(api_key), C(ca_cert) and "
    "C(validate_certs), or the credentials file of OpenShift on Nutanix. Options win over it.",
    unset=Unset.REFUSED,
)
API_TIMEOUT = Field(
    "api_timeout",
    Integer(least=1),
    "Seconds to wait for the answer to one request. The default is half of O(timeout), but from 5 to 120.",
    Role.SETTING,
)
_WAIT = replace(
    WAIT,
    doc="Wait for guests to shut down, and for machines whose power state is unknown. Prism Central's tasks are "
    "awaited regardless.",
)
CONNECTION_OPTIONS = (*SETTINGS, CREDENTIALS_FILE, API_TIMEOUT, _WAIT, TIMEOUT)


def true_secrets(params: Mapping[str, Any]) -> set[str]:
    return {str(params[field.name]) for field in SETTINGS if field.secret and params.get(field.name)}
