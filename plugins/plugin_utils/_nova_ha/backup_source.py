# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Chooses the controller that takes a backup."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any


def nova_ha_backup_source(results: Mapping[str, Mapping[str, Any]]) -> str:
    """Of those whose database is in step, one with the fewest faults, such as missing images, and most room."""

    def rank(host: str) -> tuple[int, int, str]:
        free = min((disk["free"] for disk in results[host]["health"]["disks"] or ()), default=0)
        return len(results[host]["faults"]), -(free // 2**30), host

    databases = {host: result.get("health", {}).get("database") for host, result in results.items()}
    return min((host for host, member in databases.items() if member and member["synced"]), key=rank, default="")
