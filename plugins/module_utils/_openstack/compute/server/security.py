# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A server's security groups, which really belong to its ports."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from ...._engine.schema.containers import ListOf
from ...._engine.schema.facets import Delta, Facet
from ...._engine.schema.fields import Field, Unset
from ...._engine.schema.references import Ref
from ...._engine.schema.values import Resource
from ...api.cloud import OpenStack, path
from ...network.port import ports_of
from ...network.service import NEUTRON
from .states import is_built


class _GroupsByPort(list[str]):
    """All of a server's groups, remembering which port has which."""

    def __init__(self, by_port: Iterable[list[str]]) -> None:
        self.by_port = list(by_port)
        super().__init__(dict.fromkeys(group for groups in self.by_port for group in groups))


class _GroupList(ListOf):
    """Matches only if every port has exactly the wanted groups."""

    def load(self, observed: Any) -> list[Any]:
        return _GroupsByPort(map(super().load, observed))

    def matches(self, wanted: Any, current: Any) -> bool:
        return all(set(groups) == set(wanted) for groups in current.by_port)

    def relevant(self, current: Any, wanted: Any) -> Any:
        return next((groups for groups in current.by_port if set(groups) != set(wanted)), current)


def _governed(ports: Iterable[Resource]) -> list[Resource]:
    """A port with a name was made by hand and keeps its own groups, unless the server has no other."""
    filtered = [port for port in ports if port.get("port_security_enabled", True)]
    return [port for port in filtered if not port["name"]] or filtered


def common_groups(ports: Iterable[Resource]) -> set[str] | None:
    """The groups that a further interface should get, where Nova would give it the default group."""
    groups = [set(port["security_groups"]) for port in _governed(ports)]
    return set.intersection(*groups) if groups else None


def set_groups(cloud: OpenStack, port: Resource, groups: Collection[str]) -> None:
    if port.get("port_security_enabled", True) and set(port["security_groups"]) != set(groups):
        cloud.put(NEUTRON, path("ports", port["id"]), {"port": {"security_groups": sorted(groups)}})


class _SecurityGroups(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        ports = _governed(ports_of(cloud, resource)) if is_built(resource) else []
        return {"security_groups": [port["security_groups"] for port in ports]} if ports else {}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        for port in _governed(ports_of(cloud, resource)):
            set_groups(cloud, port, delta.changed["security_groups"])


FIELD = Field(
    "security_groups",
    _GroupList(Ref("security_group")),
    "The exact security groups. A port that has a name keeps its own, unless the server has no other port.",
    facet=_SecurityGroups(),
    unset=Unset.REFUSED,
)
