# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Reads a credentials file. No error quotes its text, as any of it may be a password."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from .._engine.errors import InvalidInput, concerning
from .._engine.files import read_text
from .._engine.schema.values import Values, suggestion
from .libraries import yaml
from .options import PREFIX, SETTINGS

_MOST_BYTES = 1 << 16
_BY_KEY = {field.name.removeprefix(PREFIX): field for field in SETTINGS}
_FORM = "It must hold lines such as `username: admin`"


def read(path: str) -> Values:
    """The file's settings by option name. A relative `ca_cert` is beside the file."""
    text = read_text(path, _MOST_BYTES)
    with concerning(path):
        settings = _settings(_unwrapped(_parsed(text)))
    if "ca_cert" in settings:
        settings["ca_cert"] = str(Path(path).expanduser().parent / Path(settings["ca_cert"]).expanduser())
    return settings


def _parsed(text: str) -> Any:
    """Every value stays text as written: a password 007 is not 7."""
    try:
        with suppress(json.JSONDecodeError):  # JSON may be indented with tabs, which YAML refuses
            return json.loads(text, parse_int=str, parse_float=str, object_pairs_hook=_mapping)
        return _plain(yaml.compose(text, yaml.BaseLoader), set())
    except yaml.YAMLError as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        raise InvalidInput(
            f"is not valid YAML or JSON{f' near line {mark.line + 1}' if mark else ''}. "
            "Indent with plain spaces, and put quotes around a value with special characters."
        ) from None
    except RecursionError:
        raise InvalidInput("is nested too deeply.") from None


def _plain(node: Any, seen: set[int]) -> Any:
    if node is None:
        return None
    # YAML would silently drop a password's first word if it began with one of these.
    if node.start_mark.buffer[node.start_mark.pointer] in "!&" or id(node) in seen:
        raise InvalidInput(f"the value at line {node.start_mark.line + 1} starts with ! or &, so it needs quotes.")
    seen.add(id(node))
    if isinstance(node, yaml.MappingNode):
        return _mapping([(str(_plain(key, seen)), _plain(item, seen)) for key, item in node.value])
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, seen) for item in node.value]
    return None if not node.style and node.value in ("null", "~") else node.value


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for spelling, item in pairs:
        key = spelling.strip().lower().replace("-", "_").removeprefix(PREFIX)
        if mapping.setdefault(key, item) != item:
            raise InvalidInput(f"gives {f'`{key}`' if key in _BY_KEY else 'a key'} twice. Keep one.")
    return mapping


def _unwrapped(document: Any) -> Any:
    """OpenShift's file for ccoctl, and the Secret made from it, list logins by type."""
    beside = dict(document) if isinstance(document, dict) else {"credentials": document}
    logins = beside.pop("credentials", None)
    if not isinstance(logins, list):
        return document
    try:
        (login,) = (one["data"]["prismcentral"] for one in logins if one["type"] == "basic_auth")
        return {**login, **beside}
    except (KeyError, TypeError, ValueError):
        raise InvalidInput(f"{_FORM}, or list one `basic_auth` entry with `data.prismCentral`.") from None


def _settings(document: Any) -> Values:
    if not isinstance(document, dict):
        raise InvalidInput(f"{'is empty' if not document else 'is not a mapping'}. {_FORM}.")
    settings = {}
    for number, (key, item) in enumerate(document.items(), 1):
        if key not in _BY_KEY:
            hint = suggestion(re.split(r"\W", key)[0], _BY_KEY) or f" Known: {', '.join(_BY_KEY)}."
            raise InvalidInput(f"key number {number} is unknown.{hint} {_FORM}.")
        if item not in (None, ""):
            with concerning(key):
                if isinstance(item, (dict, list)):
                    raise InvalidInput("must be a single value. Put quotes around it.")
                settings[_BY_KEY[key].name] = _BY_KEY[key].type.parse(item)
    return settings
