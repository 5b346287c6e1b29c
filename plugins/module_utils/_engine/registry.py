# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A cloud's kinds and queries by name, each imported when it is first used.

Ansible compiles a collection's Python afresh in every run, so a task should load only the services that it needs.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from .kind import Kind, Tenancy
from .schema.fields import Role
from .schema.references import Ref
from .traits import Orchestrating, Regrouping

T = TypeVar("T")


class Registration(NamedTuple):
    """How to load a kind or query, and what the engine needs to know of a kind without loading it."""

    load: Callable[[], Any]
    surveyed: bool = False  # prunes, audits and exports list it
    marked_outside_projects: bool = False  # so a topology looks for its own among them, and for no others
    regroups: bool = False  # an export lists it in place of its parts, and it has no resource of its own to survey
    orchestrates: bool = False
    optional_service: str = ""
    deleted_with: tuple[str, ...] = ()  # the kinds whose deletion takes it along
    stray_on: tuple[str, ...] = ()  # the kinds on whose resources it can be a stray
    seldom_used: bool = False

    @classmethod
    def of(cls, kind: Kind[Any]) -> Registration:
        regroups = isinstance(kind, Regrouping)
        surveyed = kind.tenancy is Tenancy.PROJECT and bool(kind.is_entry or kind.mark_store) and not regroups
        scopes = {field.type.kind for field in kind.fields if field.role is Role.SCOPE and isinstance(field.type, Ref)}
        return cls(
            lambda: kind,
            surveyed=surveyed,
            marked_outside_projects=kind.tenancy is Tenancy.CLOUD and bool(kind.mark_store),
            regroups=regroups,
            orchestrates=isinstance(kind, Orchestrating),
            optional_service=kind.optional_service,
            deleted_with=tuple(sorted({ref.kind for field, ref in kind.single_refs if ref.cascades})),
            stray_on=tuple(sorted(kind.referred_kinds - scopes)) if surveyed and not kind.holds_data else (),
            seldom_used=kind.is_seldom_used,
        )


class Registry(Mapping[str, T]):
    def __init__(self, registrations: Mapping[str, Registration]) -> None:
        self.registrations = registrations
        self._loaded: dict[str, T] = {}
        self._children: dict[str, list[str]] = {}
        self._loading = threading.RLock()

    def __getitem__(self, name: str) -> T:
        if name not in self._loaded:
            with self._loading:
                if name not in self._loaded:
                    self._loaded[name] = self.registrations[name].load()
        return self._loaded[name]

    def __contains__(self, name: object) -> bool:
        return name in self.registrations

    def __iter__(self) -> Iterator[str]:
        return iter(self.registrations)

    def __len__(self) -> int:
        return len(self.registrations)

    def deleted_with(self, name: str) -> list[T]:
        """The kinds that the deletion of a resource of this kind can take along."""
        if name not in self._children:
            self._children[name] = [other for other, one in self.registrations.items() if name in one.deleted_with]
        return [self[other] for other in self._children[name]]
