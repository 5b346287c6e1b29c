# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Marks: the few facts that are kept on a resource in place of a state file. Their text is a stored format."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from .schema.values import Resource, Values

if TYPE_CHECKING:
    from .plan import Blocker

PREFIX = "plumbline."
OWNER = "owner"
CLUSTER = "cluster"
TWIN = "twin"
KEY = "key"  # a digest of the entry's natural key, by which a renamed resource is still found
PROTECT = "protect"
LOGIN = "login"  # a digest of the project that the owner logs in to, if to any, on a resource outside that project
HEIR = "heir"  # another topology that lists the resource, and gets it when its owner lets go
PINNED = "pinned"  # the heir names the machine's cluster, so a handover leaves it in that cluster
SUCCEEDS = "succeeds"  # a digest of the id of the resource that this one was built to replace, or TRIAL
TRIAL = "trial"
ASKED = "asked_"  # with a field's name: a digest of what was declared, where the resource cannot show that
# That the values which the cloud chose on creation are known. With "_" and a field's name, one that is not the usual.
BORN = "born"
TEMPLATE = "template"  # of a pool's machine: a digest of its pool and of what cannot be read back from it
SEAL = "seal"  # a digest of the id of the resource that the marks were written for, which tells it from a copy
DRAIN = "drain"  # of a pool's machine: its `drain_time` unless that is the usual, for a prune of the pool's entry
BY_EXACT_LIST = "listed"  # the resource was added by its parent's exact list, as a member by a pool's `members`

Marks = dict[str, str]

_LONGEST = 42  # with "plumbline.cluster=" this fills the 60 characters that Nova allows in a tag
_DIGEST = 16
_BOOKKEEPING = tuple(
    PREFIX + name for name in (KEY, LOGIN, PINNED, SEAL, SUCCEEDS, ASKED, BORN, "made.", "lease.", "kept.")
)


@lru_cache(maxsize=256)
def mark_value(text: str) -> str:
    """Any text, in a form that every service accepts in a tag and that no other text shares."""
    safe = quote(text, safe="").replace("~", "%7E")
    if len(safe) <= _LONGEST:
        return safe
    return f"{safe[: _LONGEST - _DIGEST - 1]}~{hashlib.sha256(safe.encode()).hexdigest()[:_DIGEST]}"


def fingerprint(*parts: object, digits: int = _DIGEST) -> str:
    """A short digest, in lower-case hex as some databases ignore letter case in tags."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:digits]


def is_bookkeeping(tag_or_key: str) -> bool:
    """Whether it is a mark that says nothing to users, so that results leave it out."""
    return tag_or_key.startswith(_BOOKKEEPING)


def belonging(marks: Mapping[str, str]) -> dict[str, str]:
    """The marks that say whose a resource is, which pass to whatever is made for it."""
    return {name: marks[name] for name in (OWNER, CLUSTER) if name in marks}


def is_mark(tag_or_key: str) -> bool:
    return tag_or_key.startswith(PREFIX)


class MarkStore:
    """Where a kind keeps its marks: in tags, in metadata, in a description, or on another resource."""

    def read(self, resource: Resource) -> Marks:
        raise NotImplementedError

    def write(self, cloud: Any, kind: Any, resource: Resource, marks: Marks) -> None:
        """Leave an existing resource with exactly these marks, in their final place."""
        raise NotImplementedError

    def blockers(self, values: Values, resource: Resource, marks: Marks) -> Iterable[Blocker]:
        """Why a resource cannot have both these values and these marks. The resource is empty for a creation."""
        return ()

    def is_provisional(self, resource: Resource) -> bool:
        """Whether `write` has yet to finish. Where creating cannot set marks properly, it leaves them elsewhere."""
        return False

    def seal(self, resource: Resource) -> Marks:
        """Where a copy of a resource inherits its marks, the further one that ties them to this very resource."""
        return {}

    def can_write(self, resource: Resource) -> bool:
        """False while the resource is in a state in which the cloud accepts no marks."""
        return True
