# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Prints as JSON the options of an installed service, whose libraries are named in its sample configuration.

Standard input holds the overrides by section, so that each option can say whether it refuses its value.
"""

from __future__ import annotations

import importlib
import json
import re
import sys
from collections.abc import Iterator
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any


def declared(sample: Path) -> Iterator[tuple[str, Any]]:
    namespaces = set(re.findall(r"^# From (\S+)$", sample.read_text(), re.MULTILINE))
    for entry in entry_points(group="oslo.config.opts"):
        if entry.name in namespaces:
            for group, options in entry.load()():
                section = getattr(group, "name", group) or "DEFAULT"
                for option in options:
                    yield section, option
                    if option.dest == "auth_type":
                        yield from ((section, login) for login in login_options())


def login_options() -> Iterator[Any]:
    """A section's auth_type brings in the options of that plugin."""
    loading = importlib.import_module("keystoneauth1.loading")
    for plugin in ("password", "v3password", "v3applicationcredential", "token"):
        yield from loading.get_auth_plugin_conf_options(plugin)


def refuses(option: Any, value: object) -> bool:
    if value is None or option.multi:
        return False
    try:
        option.type(str(value).lower() if isinstance(value, bool) else str(value))
    except ValueError:
        return True
    return False


def described(section: str, option: Any, overrides: dict[str, dict[str, object]]) -> dict[str, Any]:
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
        "refuses": refuses(option, given.get(option.dest)),
        "formerly": [[group.lower(), name.replace("-", "_")] for group, name in former],
    }


if __name__ == "__main__":
    sample, overrides = Path(sys.argv[1]), json.load(sys.stdin)
    json.dump([described(*found, overrides) for found in declared(sample)] if sample.exists() else [], sys.stdout)
