# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Finds and reads clouds.yaml and its companions.

The SDK fixes its search path at import, reads only clean files, and passes over the others, so that a task could end up
acting on another file's cloud.
"""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from ..._engine.errors import InvalidInput, quoted
from ..._engine.yaml_files import read_credentials
from .options import SCOPE_KEYS

_MOST_BYTES = 1 << 20


def read(stem: str, chosen: str | None = None) -> tuple[str, dict[str, Any]] | tuple[None, None]:
    """The path and contents of the chosen file, or else of the first one on the search path."""
    path = next((path for path in _search_path(stem) if os.access(path, os.R_OK)), None)
    if chosen and os.access(Path(chosen).expanduser(), os.R_OK):
        path = chosen
    elif chosen and path:
        raise InvalidInput(f"{chosen} does not exist or cannot be read. Refusing to fall back on {path}.")
    return (path, _checked(path, read_credentials(path, _MOST_BYTES, has_booleans=True))) if path else (None, None)


def _search_path(stem: str) -> list[str]:
    """The SDK's search path, for this task's directory and environment."""
    home = Path(os.environ.get("SNAP_REAL_HOME") or Path.home())
    folders = [
        Path.cwd(),
        Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "openstack"),
        home / "Library/Application Support/openstack",
        home / ".config/openstack",
        *(Path(folder, "openstack") for folder in os.environ.get("XDG_CONFIG_DIRS", "/etc/xdg").split(os.pathsep)),
        Path("/etc/openstack"),
    ]
    return [f"{folder}/{stem}.{suffix}" for folder in folders for suffix in ("yaml", "yml", "json")]


def _checked(path: str, document: Any) -> dict[str, Any]:
    """The document without the keys that were left blank. A blank scope stays, to be refused if it is used."""
    sections = _mapping(path, "the top level", document)
    clouds = _mapping(path, "`clouds`", sections.get("clouds"), blank={})
    for name, entry in clouds.items():
        entry = clouds[name] = _mapping(path, f"cloud {quoted(name)}", entry)
        if "auth" in entry:
            entry["auth"] = _mapping(path, f"`auth` of cloud {quoted(name)}", entry["auth"])
    return sections | {"clouds": clouds}


def _mapping(path: str, what: str, value: Any, blank: Any = None) -> dict[str, Any]:
    if not isinstance(value, (dict, type(None))):
        found = "a list" if isinstance(value, list) else "a single value"
        raise InvalidInput(f"{path}: {what} must be a mapping of keys to values, but is {found}.")
    filled = {str(key): blank if item is None else item for key, item in (value or {}).items()}
    return {key: "" if item is None else item for key, item in filled.items() if item is not None or key in SCOPE_KEYS}
