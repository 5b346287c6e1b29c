# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Reads a credentials file. No error quotes its text, as any of it may be a password."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from .._engine.errors import InvalidInput, concerning
from .._engine.schema.containers import parse_option
from .._engine.schema.fields import Unset
from .._engine.schema.values import Values, suggestion
from .._engine.yaml_files import read_credentials
from .options import PREFIX, SETTINGS

_MOST_BYTES = 1 << 16
_BY_KEY = {field.name.removeprefix(PREFIX): field for field in SETTINGS}
_FORM = "It must hold lines such as `username: admin`"


def read(path: str) -> Values:
    """The file's settings by option name. A relative `ca_cert` is beside the file."""
    document = read_credentials(path, _MOST_BYTES, has_booleans=False)
    with concerning(path):
        settings = _settings(_unwrapped(document))
    if "ca_cert" in settings:
        settings["ca_cert"] = str(Path(path).expanduser().parent / Path(settings["ca_cert"]).expanduser())
    return settings


def _with_plain_keys(given: Any) -> dict[str, Any]:
    """`UserName` and `NUTANIX_USERNAME` both mean `username`."""
    mapping: dict[str, Any] = {}
    for spelling, item in given.items():
        key = str(spelling).strip().lower().replace("-", "_").removeprefix(PREFIX)
        if mapping.setdefault(key, item) != item:
            raise InvalidInput(f"gives {f'`{key}`' if key in _BY_KEY else 'a key'} twice. Keep one.")
    return mapping


def _unwrapped(document: Any) -> Any:
    """OpenShift's file for ccoctl, and the Secret made from it, list logins by type."""
    beside = _with_plain_keys(document) if isinstance(document, dict) else {"credentials": document}
    logins = beside.pop("credentials", None)
    if not isinstance(logins, list):
        return document
    try:
        (data,) = (_with_plain_keys(one["data"]) for one in logins if one["type"] == "basic_auth")
        return _with_plain_keys(data["prismcentral"]) | beside
    except (AttributeError, KeyError, TypeError, ValueError):
        raise InvalidInput(f"{_FORM}, or list one `basic_auth` entry with `data.prismCentral`.") from None


def _settings(document: Any) -> Values:
    if not isinstance(document, dict):
        raise InvalidInput(f"{'is empty' if not document else 'is not a mapping'}. {_FORM}.")
    settings = {}
    for number, (key, item) in enumerate(_with_plain_keys(document).items(), 1):
        if key not in _BY_KEY:
            hint = suggestion(re.split(r"\W", key)[0], _BY_KEY) or f" Known: {', '.join(_BY_KEY)}."
            raise InvalidInput(f"key number {number} is unknown.{hint} {_FORM}.")
        if item not in (None, "") or _BY_KEY[key].when_unset is Unset.REFUSED:
            with concerning(key):
                if isinstance(item, (dict, list)):
                    raise InvalidInput("must be a single value. Put quotes around it.")
                settings[_BY_KEY[key].name] = parse_option(_BY_KEY[key], item)
    return settings
