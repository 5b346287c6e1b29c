# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A server's security groups, which really belong to its ports."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, cast

from ...._engine.kind import Proposal
from ...._engine.plan import Blocker, SideEffect
from ...._engine.schema.containers import ListOf
from ...._engine.schema.facets import Delta, Facet
from ...._engine.schema.fields import Field, Unset
from ...._engine.schema.references import Link, Ref
from ...._engine.schema.values import Resource, Values, without
from ...api.cloud import OpenStack, path
from ...network.extensions import lacks
from ...network.port_holders import ports_of
from ...network.port_security import filters_by_default
from ...network.service import NEUTRON
from .states import is_built

_SECURITY = "port_security_enabled"


class _GroupsByPort(list[str]):
    """All of a server's groups, remembering which port has which."""

    def __init__(self, by_port: Iterable[list[str]]) -> None:
        self.by_port = list(by_port)
        super().__init__(dict.fromkeys(group for groups in self.by_port for group in groups))


class _GroupList(ListOf):
    """Matches only if every port has exactly the wanted groups."""

    def load(self, observed: Any) -> list[Any]:
        return _GroupsByPort(map(super().load, observed or ()))

    def matches(self, wanted: Any, current: Any) -> bool:
        return all(set(groups) == set(wanted) for groups in current.by_port)

    def relevant(self, current: Any, wanted: Any) -> Any:
        return next((groups for groups in current.by_port if set(groups) != set(wanted)), current)


def _takes_groups(port: Resource) -> bool:
    """No port has the attribute where Neutron lacks the extension."""
    return "security_groups" in port and bool(port.get(_SECURITY, True))


def governed(ports: Iterable[Resource]) -> list[Resource]:
    """A port with a name was made by hand and keeps its own groups, unless the server has no other."""
    filtered = list(filter(_takes_groups, ports))
    return [port for port in filtered if not port["name"]] or filtered


def common_groups(ports: Iterable[Resource]) -> set[str] | None:
    """The groups that a further interface should get, where Nova would give it the default group."""
    groups = [set(port["security_groups"]) for port in governed(ports)]
    return set.intersection(*groups) if groups else None


def set_groups(cloud: OpenStack, port: Resource, groups: Collection[str]) -> None:
    if _takes_groups(port) and set(port["security_groups"]) != set(groups):
        cloud.put(NEUTRON, path("ports", port["id"]), {"port": {"security_groups": sorted(groups)}})


class _SecurityGroups(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        ports = governed(ports_of(cloud, resource)) if is_built(resource) else []
        return {"security_groups": [port["security_groups"] for port in ports]} if ports else {}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        for port in governed(ports_of(cloud, resource)):
            set_groups(cloud, port, delta.changed["security_groups"])


def _network_filters(cloud: OpenStack, nic: Values) -> bool:
    if "network" in nic:
        return bool(nic["network"].resource.get(_SECURITY, True))
    port = nic["port"].resource
    return "network_id" not in port or filters_by_default(cloud, port)


def _wanted_by_port(cloud: OpenStack, values: Values) -> list[list[str] | None]:
    """The groups of each port that Nova makes and that will filter. None stands for the default group."""
    nics = (nic for nic in values.get("nics", ()) if "network" in nic and nic.get(_SECURITY, True))
    return [nic.get(FIELD.name, values.get(FIELD.name)) for nic in nics if _network_filters(cloud, nic)]


def _shared_groups(cloud: OpenStack, values: Values) -> list[str]:
    """Nova gives every port the same groups, so only those that all are to have open none of them wider."""
    first, *others = _wanted_by_port(cloud, values) or [values.get(FIELD.name)]
    return [group for group in first or () if all(group in (groups or ()) for groups in others)]


def for_boot(cloud: OpenStack, values: Values) -> list[str]:
    """Nova fails a boot with groups if any network has no port security. They are then set afterwards."""
    groups = _shared_groups(cloud, values)
    return groups if groups and all(_network_filters(cloud, nic) for nic in values.get("nics", ())) else []


def complete(cloud: OpenStack, values: Values, server: Resource | None) -> Values:
    """On a cloud without security groups a server has none."""
    if server and values.get(FIELD.name) == [] and lacks(cloud, "security-group"):
        return without(values, FIELD.name)
    if not server and FIELD.name in values and _all_have_own_groups(values):
        # A replacement has inherited the old server's groups, which its ports must not get in between.
        return values | {FIELD.name: _shared_groups(cloud, values)}
    return values


def _all_have_own_groups(values: Values) -> bool:
    return bool(values.get("nics")) and all(FIELD.name in nic for nic in values["nics"])


def effects(cloud: OpenStack, values: Values) -> Iterator[SideEffect]:
    """Nova cannot make a port without any group."""
    given = [groups for groups in _wanted_by_port(cloud, values) if groups is not None]
    names = [[cast(Link, group).resource.get("name") for group in groups] for groups in given]
    if any("default" not in own for own in names) and not (for_boot(cloud, values) or lacks(cloud, "security-group")):
        yield SideEffect(
            "Until it has booted, its ports have the default security group. "
            "To avoid that, make the ports first and name them in `nics`."
        )


def blockers(cloud: OpenStack, creation: Proposal) -> Iterator[Blocker]:
    """Nova takes the default group to mean "whatever is usual", and so does this."""

    def filters(nic: Values) -> bool:
        own = nic["port"].resource if "port" in nic else nic
        return bool(own[_SECURITY] if _SECURITY in own else _network_filters(cloud, nic))

    groups, nics = creation.values.get(FIELD.name, ()), creation.values.get("nics", ())
    is_asked = FIELD.name in creation.changing and any(group.resource.get("name") != "default" for group in groups)
    if is_asked and nics and not any(map(filters, nics)):
        yield Blocker("security_groups: none of its interfaces has port security, so no group would protect it.")


FIELD = Field(
    "security_groups",
    _GroupList(Ref("security_group")),
    "The exact security groups. A port that has a name keeps its own, unless the server has no other port.",
    facet=_SecurityGroups(),
    is_stock=lambda group: group == "default",
    unset=Unset.REFUSED,
)
