# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What openstack.cloud offers and how we differ, for the playbook, the manual and the tests alike."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from ...module_utils._ansible.module import Module
from ...module_utils._ansible.query import QueryModule
from ...module_utils._ansible.resource import ResourceModule
from ...module_utils._ansible.specs import suboptions
from ...module_utils._engine.schema.fields import Field
from ...module_utils._openstack.provider import OPENSTACK
from .arguments import Unknown
from .findings import Rank
from .nodes import LOADER

OURS, THEIRS = "plumbline.cloud", "openstack.cloud"
_FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Peer:
    """The names in openstack.cloud. A suboption reads `option.suboption`."""

    version: str
    connection: list[str]
    inventory: list[str]
    modules: dict[str, list[str]]
    old_names: dict[str, str]


@dataclass(frozen=True)
class Difference:
    """Where a module behaves unlike its namesake in openstack.cloud. The rows are in by_service/.

    `make generate` copies each to docs/migrating.md, and the playbook `migrate` lists it for each task that may meet
    all of its conditions:

        state            `present` for any state but absent, or `absent`
        given            one of these options is set
        omitted          none of these is
        equal            each of these options has this value
        registered       the result is registered
        missing_returns  likewise, and openstack.cloud documents these keys while we do not return them
        listed: false    never, as the row only adds something or turns a failure into success
        stays: true      such a task is left with openstack.cloud

    `harm` ranks the row in the report: `destructive` if the task may remove or overwrite what openstack.cloud left
    alone, and `silent` if it may give another outcome without failing.

    Options go by their main names. Tasks that the module's own checks refuse stay without a row.
    """

    modules: Sequence[str]
    text: str
    state: str = ""
    given: Sequence[str] = ()
    omitted: Sequence[str] = ()
    equal: Mapping[str, Any] = field(default_factory=dict)
    registered: bool = False
    listed: bool = True
    stays: bool = False
    harm: str = "minor"
    missing_returns: Sequence[str] = ()

    def may_concern(self, values: Mapping[str, Any], *, is_partial: bool, is_registered: bool) -> bool:
        def may_equal(option: str, wanted: Any, usual: Any = None) -> bool:
            value = values.get(option, Unknown.VALUE if is_partial else usual)
            return isinstance(value, Unknown) or value == wanted

        is_absent = values.get("state") == "absent"
        return all(
            (
                self.listed,
                is_registered or not (self.registered or self.missing_returns),
                {"": True, "present": not is_absent, "absent": may_equal("state", "absent")}[self.state],
                not self.given or is_partial or any(option in values for option in self.given),
                all(values.get(option, Unknown.OR_OMITTED) is Unknown.OR_OMITTED for option in self.omitted),
                all(may_equal(option, wanted) for option, wanted in self.equal.items()),
            )
        )

    @property
    def rank(self) -> Rank:
        return Rank[self.harm.upper()]

    @property
    def sentence(self) -> str:
        keys = ", ".join(f"`{key}`" for key in self.missing_returns)
        return f"The result has no {keys}. {self.text}".strip() if keys else self.text


@cache
def peer() -> Peer:
    return Peer(**_load(_FOLDER / "peer.yml"))


@cache
def differences() -> list[Difference]:
    return [Difference(**row) for file in sorted(_FOLDER.glob("by_service/*.yml")) for row in _load(file)]


@cache
def shared_modules() -> dict[str, Module]:
    """Ours that openstack.cloud has too."""
    kinds = [ResourceModule(OPENSTACK, name) for name, kind in OPENSTACK.kinds.items() if kind.summary]
    modules: list[Module] = [*kinds, *(QueryModule(OPENSTACK, name) for name in OPENSTACK.queries)]
    return {one.name: one for one in sorted(modules, key=lambda one: one.name) if one.name in peer().modules}


def spellings(fields: Sequence[Field]) -> Iterator[str]:
    """In the form of `Peer.modules`."""
    for one in (one for one in fields if one.option):
        yield from (one.name, *one.aliases)
        yield from (f"{one.name}.{inner}" for inner in spellings(suboptions(one.type)))


def _load(file: Path) -> Any:
    return yaml.load(file.read_text(encoding="utf-8"), LOADER)
