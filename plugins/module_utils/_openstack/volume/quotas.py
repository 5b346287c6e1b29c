# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Reads Cinder's quotas."""

from __future__ import annotations

from collections.abc import Mapping

from ..._engine.errors import quoted
from ..._engine.quotas import Room
from ..api.cloud import OpenStack, path
from ..api.quotas import ask, room
from ..api.service import Service


def read_quotas(cloud: OpenStack, service: Service, project: str, wanted: Mapping[str, int]) -> dict[str, Room]:
    quotas = ask(cloud, service, path("os-quota-sets", project), usage="true")["quota_set"]
    return {
        name: room(service, _words(name), quotas[name]["in_use"], quotas[name]["limit"])
        for name in wanted
        if name in quotas
    }


def _words(name: str) -> str:
    if name == "backup_gigabytes":
        return "GiB of backups"
    what, separator, volume_type = name.partition("_")
    return ("GiB" if what == "gigabytes" else what) + (f" of type {quoted(volume_type)}" if separator else "")
