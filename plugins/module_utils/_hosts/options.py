# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Lists the options of an installed service, whose libraries are named in its sample configuration."""

from __future__ import annotations

import importlib
import json
import re
from collections.abc import Iterator, Mapping
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from .host import Host


def inspect(host: Host, sample: str, overrides: str) -> dict[str, Any]:
    given = json.loads(overrides)
    found = _declared(Path(sample)) if Path(sample).exists() else ()
    return {"options": [described(section, option, given) for section, option in found]}


def described(section: str, option: Any, overrides: Mapping[str, Mapping[str, object]]) -> dict[str, Any]:
    given = overrides.get(section) or overrides.get(section.lower(), {})
    former = [(old.group or section, old.name or option.dest) for old in option.deprecated_opts]
    return {
        "section": section,
        "name": option.dest,
        "type": type(option.type).__name__,
        "repeats": option.multi,
        "choices": [str(choice) for choice in getattr(option.type, "choices", None) or ()],
        "min": getattr(option.type, "min", None),
        "max": getattr(option.type, "max", None),
        "refuses": _refuses(option, given.get(option.dest)),
        "formerly": [[group.lower(), name.replace("-", "_")] for group, name in former],
    }


def _declared(sample: Path) -> Iterator[tuple[str, Any]]:
    namespaces = set(re.findall(r"(?m)^# From (\S+)$", sample.read_text()))
    for entry in entry_points(group="oslo.config.opts"):
        if entry.name in namespaces:
            for group, options in entry.load()():
                section = getattr(group, "name", group) or "DEFAULT"
                for option in options:
                    yield section, option
                    if option.dest == "auth_type":
                        yield from ((section, login) for login in _login_options())


def _login_options() -> Iterator[Any]:
    """A section's auth_type brings in the options of that plugin."""
    loading = importlib.import_module("keystoneauth1.loading")
    for plugin in ("password", "v3password", "v3applicationcredential", "token"):
        yield from loading.get_auth_plugin_conf_options(plugin)


def _refuses(option: Any, value: object) -> bool:
    if value is None or option.multi:
        return False
    try:
        option.type(str(value).lower() if isinstance(value, bool) else str(value))
    except ValueError:
        return True
    return False
