# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The projects, other than that of the credentials, in which a topology has resources.

The topology records each one, so that it still looks there once no entry names it. Such a project may have a topology
of the same name, so what is made there also gets a mark of the project that its owner logs in to.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ..board import Reading
from ..cloud import Cloud
from ..kind import Kind
from ..marks import LOGIN, Marks, fingerprint
from ..records import Made, made_by
from ..schema.fields import Role
from ..schema.pending import is_pending
from ..schema.references import Link, Ref
from ..traits import WithCandidates
from .item import Item
from .survey import unchecked_if_refused


def login_mark(cloud: Cloud) -> Marks:
    return {LOGIN: fingerprint(cloud.token_project)}


def is_elsewhere(cloud: Cloud, scope: Link | None) -> bool:
    return scope is not None and scope != cloud.token_project


def takes_scope(kind: Kind[Any]) -> bool:
    return any(field.role is Role.SCOPE for field in kind.fields)


def other_scopes(cloud: Cloud, scopes: Iterable[Link | None]) -> set[Link]:
    """Those of them that exist, without that of the credentials."""
    return {scope for scope in set(scopes) if scope and is_elsewhere(cloud, scope) and not is_pending(scope)}


def scopes_to_search(cloud: Cloud, mark: str, items: Iterable[Item], reading: Reading | None) -> list[Link]:
    """Those that entries name, and those on record. If the user may not list them, `cloud.refused_kinds` says so."""
    scopes = other_scopes(cloud, (item.scope for item in items))
    dropped = {one for one in made_by(reading, mark) if one.scope_kind} - set(map(Made.of_scope, scopes))
    for kind in (cloud.kinds[name] for name in {one.scope_kind for one in dropped}):
        with unchecked_if_refused(cloud, kind):
            links = map(Ref(kind.name).link, kind.candidates(cloud) if isinstance(kind, WithCandidates) else ())
            scopes |= {link for link in links if Made.of_scope(link) in dropped}
    return sorted(scopes)
