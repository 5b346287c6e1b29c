# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Virtual machines on AHV as the machines of pools."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from ..._engine.cloud import Cloud
from ..._engine.planning.item import Item
from ..._engine.planning.unlisted import deletion
from ..._engine.schema.containers import ListOf, Struct
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.values import Resource, Text, Values
from ..._pools.platform import Platform
from ..cloud import Nutanix
from ..vmm.machine import Machine
from ..vmm.machine_categories import LABELS
from .clones import on_clones
from .record import ClusterRecord

DOMAINS = "failure_domains"

_PLACE = ("prism_element", "subnets")
_NOT_IN_TEMPLATE = ("name", LABELS.name, *_PLACE)
# A pool notices a change even in what cannot be read back from a machine.
_TEMPLATE = Struct(
    tuple(
        one if one.role is Role.SETTING else replace(one, role=Role.FIXED)
        for one in Machine.fields
        if one.option and one.name not in _NOT_IN_TEMPLATE
    )
)
_DOMAIN = Struct(
    (
        Field("name", Text(), "What messages call it.", Role.FIXED),
        *(replace(one, required=True, required_to_create=False) for one in Machine.fields if one.name in _PLACE),
    )
)
POOL_FIELDS = (
    Field("template", _TEMPLATE, "What all the machines are like. Required to build one.", Role.SETTING),
    Field(
        DOMAINS,
        ListOf(_DOMAIN, most=100),
        "Where the machines run, filled in turn and in this order. Without it, those that the pool already uses.",
        Role.SETTING,
    ),
    replace(LABELS, role=Role.SETTING, facet=None),
)


def place_of(domain: Values) -> Values:
    return {name: domain[name] for name in _PLACE}


class _Machines(Platform):
    def template(self, pool: Values) -> Values:
        return super().template(pool) | ({LABELS.name: pool[LABELS.name]} if LABELS.name in pool else {})

    def taken_names(self, cloud: Cloud, prefix: str) -> set[str]:
        return {machine["name"] for machine in Machine().marked_or_not(cast(Nutanix, cloud), prefix)}

    def unmarked_deletions(self, cloud: Cloud, cluster: str, teardown: Sequence[Item]) -> list[Item]:
        return [deletion(cloud, found) for found in on_clones(cloud, teardown)]

    def places(self, cloud: Cloud, pool: Values, machines: Sequence[Resource]) -> list[Values]:
        domains = pool.get(DOMAINS) or [self.machine.read(cloud, machine, _PLACE) for machine in machines]
        return list({repr(place): place for place in map(place_of, domains)}.values())


MACHINES = _Machines(Machine(), ClusterRecord.name, DOMAINS, LABELS.name)
