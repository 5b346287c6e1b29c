# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Works out where Prism Central is, who logs in and whom to trust, from options, variables and a file."""

from __future__ import annotations

import base64
import os
import re
import ssl
from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from .._engine.errors import InvalidInput, concerning
from .._engine.files import read_text
from .._engine.schema.values import Values
from . import credentials_file
from .options import API_TIMEOUT, CREDENTIALS_FILE, SETTINGS, variable

_PORT = 9440
_MOST_CA_BYTES = 1 << 22
_CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----([\sA-Za-z0-9+/=]+)-----END CERTIFICATE-----")


@dataclass(frozen=True)
class Config:
    url: str
    login: Mapping[str, str] = field(repr=False)  # the header that authenticates
    tls: ssl.SSLContext
    api_timeout: float


def load_config(options: Values) -> Config:
    """The task's options come first, then the file that it names, then the variables, then the file that they name."""
    sources = _with_file({name: value for name, value in options.items() if value != ""})
    variables = _variables()
    sources += [variables] if CREDENTIALS_FILE.name in options else _with_file(variables)
    settings = ChainMap(*sources)
    return Config(_url(sources), _login(sources), _tls(settings), settings.get(API_TIMEOUT.name, 0))


def _with_file(settings: Values) -> list[Values]:
    path = settings.get(CREDENTIALS_FILE.name)
    return [settings, credentials_file.read(path)] if path else [settings]


def _variables() -> Values:
    settings = {}
    for setting in (*SETTINGS, CREDENTIALS_FILE):
        # A line's end comes along when a variable is set from a file.
        if text := os.environ.get(variable(setting.name), "").rstrip("\r\n"):
            with concerning(variable(setting.name)):
                settings[setting.name] = setting.type.parse(text)
    return settings


def _missing(what: str, option: str) -> InvalidInput:
    return InvalidInput(f"No {what} is given. Set `{option}`, {variable(option)} or `credentials_file`.")


def _url(sources: Sequence[Values]) -> str:
    place = next((place for place, source in enumerate(sources) if "nutanix_host" in source), None)
    if place is None:
        raise _missing("Prism Central", "nutanix_host")
    host = sources[place]["nutanix_host"].strip()
    if "//" not in host:
        host = f"https://[{host}]" if host.count(":") > 1 and "[" not in host else f"https://{host}"
    try:
        parts = urlsplit(host)
        own_port, name = parts.port, parts.hostname or ""
        if parts.scheme != "https" or "@" in parts.netloc or not re.fullmatch(r"[\w.:-]+", name, re.ASCII):
            raise ValueError
    except ValueError:
        raise InvalidInput("nutanix_host: must be a name, an address or an https URL without a login in it.") from None
    # A port in the URL yields only to one from a source that ranks as high.
    ports = ChainMap(*(sources[: place + 1] if own_port else sources))
    return f"https://{f'[{name}]' if ':' in name else name}:{ports.get('nutanix_port', own_port or _PORT)}"


def _login(sources: Sequence[Values]) -> dict[str, str]:
    source = next((one for one in sources if one.keys() & {"nutanix_password", "nutanix_api_key"}), None)
    if source is None:
        raise _missing("password or API key", "nutanix_password")
    if key := source.get("nutanix_api_key", "").strip():
        if "nutanix_password" in source:
            raise InvalidInput("Both a password and an API key are given. Keep one.")
        if not re.fullmatch(r"[!-~]+", key):
            raise InvalidInput("nutanix_api_key: must not contain spaces, line breaks or letters outside ASCII.")
        return {"X-ntnx-api-key": key}
    username = ChainMap(*sources).get("nutanix_username", "").strip()
    if not username:
        raise _missing("user", "nutanix_username")
    if ":" in username:
        raise InvalidInput("nutanix_username: must not contain ':'.")
    pair = f"{username}:{source.get('nutanix_password', '')}"
    return {"Authorization": f"Basic {base64.b64encode(pair.encode()).decode()}"}


def _tls(settings: Mapping[str, object]) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if not settings.get("validate_certs", True):
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    elif path := settings.get("ca_cert"):
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # an issuing CA is enough, without its root
        with concerning("ca_cert"):
            bodies = _CERTIFICATE.findall(read_text(str(path), _MOST_CA_BYTES))
            try:
                context.load_verify_locations(cadata=b"".join(base64.b64decode(body) for body in bodies))
            except (ValueError, ssl.SSLError):
                raise InvalidInput(f"{path} holds no PEM certificate, or a damaged one.") from None
    else:
        context.load_default_certs()
    return context
