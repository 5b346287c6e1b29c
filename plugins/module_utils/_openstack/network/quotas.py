# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Reads Neutron's quotas."""

from __future__ import annotations

from collections.abc import Mapping

from ..._engine.quotas import Room
from ..api.cloud import OpenStack, path
from ..api.quotas import ask, room
from ..api.service import Service

_PLURALS = {"rbac_policy": "RBAC policies", "subnetpool": "subnet pools"}


def read_quotas(cloud: OpenStack, service: Service, project: str, wanted: Mapping[str, int]) -> dict[str, Room]:
    quotas = ask(cloud, service, path("quotas", project, "details"))["quota"]
    return {
        name: _room(service, name, quotas[name]["used"], quotas[name]["limit"]) for name in wanted if name in quotas
    }


def _room(service: Service, name: str, used: int, limit: int) -> Room:
    if name == "floatingip":  # a project that is over its limit can still use again the addresses that it has
        return room(service, "floating IPs", used, limit, is_certain=used <= limit)
    return room(service, _PLURALS.get(name, f"{name.replace('_', ' ')}s"), used, limit)
