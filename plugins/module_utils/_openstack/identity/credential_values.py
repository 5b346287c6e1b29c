# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The roles of an application credential."""

from __future__ import annotations

from typing import Any

from ..._engine.errors import InvalidInput, unless_refused
from ..._engine.schema.containers import ListOf, Struct
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.values import Text, Values
from ..api.cloud import OpenStack
from .service import KEYSTONE

_BOOTSTRAPPED = (("admin", "manager"), ("admin", "member"), ("manager", "member"), ("member", "reader"))


class _RoleName(Text):
    def matches(self, wanted: Any, current: Any) -> bool:
        return bool(wanted.casefold() == current.casefold())


def _named(role: Values) -> Values:
    if not role.keys() & {"name", "id"}:
        raise InvalidInput("give name or id.")
    return role


# These are no references, as only admins may look a role up.
ROLE = Struct(
    (
        Field("name", _RoleName(), "The role's name."),
        Field("id", Text(), "The role's id."),
        Field("domain_id", Text(), "Ignored, as a token holds only global roles.", Role.SETTING, unset=Unset.REFUSED),
    ),
    _named,
)
ROLES = ListOf(ROLE)


def with_implied(cloud: OpenStack, wanted: list[Values], held: list[Values]) -> list[Values]:
    """The wanted roles, and those of the held ones that Keystone has added because they imply them."""
    pairing = ROLES.pair(wanted, held)
    if not pairing.extra:
        return wanted
    names, rules = {role["name"].casefold() for given, role in pairing.kept}, _implications(cloud)
    while implied := {then for first, then in rules if first in names} - names:
        names |= implied
    return wanted + [role for role in pairing.extra if role["name"].casefold() in names]


def _implications(cloud: OpenStack) -> list[tuple[str, str]]:
    """Only admins may read the rules, so for others those of a new cloud stand in."""
    with unless_refused():
        return [
            (rule["prior_role"]["name"].casefold(), implied["name"].casefold())
            for rule in cloud.get(KEYSTONE, "/role_inferences")["role_inferences"]
            for implied in rule["implies"]
        ]
    return list(_BOOTSTRAPPED)
