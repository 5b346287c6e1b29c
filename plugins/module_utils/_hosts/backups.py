# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Readies a backup on this controller for fetching, and clears it away afterwards."""

from __future__ import annotations

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .._backup import layout, places, snapshot
from .host import Host, HostError


def converge(host: Host, state: str, image_directory: str, name: str | None) -> dict[str, Any]:
    if state == "staged":
        directory = _existing(name) if name else _stage(host, Path(image_directory))
        return {"directory": directory and str(directory)}
    if state == "unstaged":
        _discard(host, [path for path in places.COPIES.glob(f"{snapshot.STAGED}*") if path.name == name])
    elif host.change("note that a backup was fetched"):
        places.COPIES.mkdir(mode=0o700, parents=True, exist_ok=True)
        places.FETCHED.touch(0o600)
    return {}


def _stage(host: Host, image_directory: Path) -> Path | None:
    databases = snapshot.deployed_databases()
    _discard(host, snapshot.abandoned(places.COPIES, time.time()))
    if not host.change(f"copy the databases {', '.join(databases)}, the keys and the images"):
        return None
    with snapshot.exclusively():
        return snapshot.take(snapshot.STAGED, databases, image_directory)


def _existing(name: str) -> Path:
    kept = [*places.timed_copies(), *sorted(places.COPIES.glob(f"{snapshot.OVERWRITTEN}*"))]
    if (directory := places.COPIES / name) not in kept:
        raise HostError(f"This host has no copy {name}. It has {', '.join(path.name for path in kept) or 'none'}.")
    layout.Backup.open(directory)
    return directory


def _discard(host: Host, directories: Sequence[Path]) -> None:
    for directory in directories:
        if host.change(f"remove {directory}"):
            snapshot.discard(directory)
