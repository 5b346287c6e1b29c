# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a user asks of one resource, checked and in canonical form."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ..errors import InvalidInput, quoted
from ..kind import Kind
from .containers import Record
from .fields import Field, Role, Unset
from .values import Boolean, Integer, Text, Values

DEFAULT_TIMEOUT = 180

STATE = Field(
    "state", Text(("present", "absent")), "Whether the resource should exist.", Role.SETTING, default="present"
)
ALLOW_REPLACE = Field(
    "allow_replace",
    Boolean(),
    "Delete and recreate a resource that differs in what cannot change in place, or that has failed. "
    "The new one keeps whatever the task leaves out. "
    "Without it such a difference fails the task, and check mode reports a C(replace) with a blocker.",
    Role.SETTING,
    default=False,
)
WAIT = Field("wait", Boolean(), "Wait until the resource is ready, or gone.", Role.SETTING, default=True)
TIMEOUT = Field(
    "timeout",
    Integer(least=1),
    "Seconds allowed for reading the cloud, and again for changing each resource, retries and waits included.",
    Role.SETTING,
    default=DEFAULT_TIMEOUT,
)
CONCURRENCY = Field("concurrency", Integer(1, 64), "How many resources change at once.", Role.SETTING, default=16)
TWIN_ID = Field(
    "twin_id",
    Text(longest=36),
    "Tells an entry from others with the same name. References may use it in place of the name.",
    Role.SETTING,
    unset=Unset.REFUSED,
)
MARKED_BY = Field(
    "marked_by", Text(), "The mark of another topology, whose resource this entry may manage.", Role.SETTING
)
_STEERING = (STATE, ALLOW_REPLACE, WAIT, TIMEOUT, TWIN_ID, MARKED_BY)


@dataclass(frozen=True, eq=False)
class Declaration:
    kind: Kind[Any]
    values: Values
    present: bool = True
    allow_replace: bool = False
    wait: bool = True
    timeout: float = DEFAULT_TIMEOUT
    twin_id: str | None = None
    marked_by: str | None = None
    origin: str = ""  # where the user wrote it, such as "entry 3"

    @property
    def label(self) -> str:
        return self.kind.label(self.values)

    def __str__(self) -> str:
        return f"{self.kind.name} {quoted(self.label)}" + (f" ({self.origin})" if self.origin else "")


@lru_cache(maxsize=None)  # noqa: UP033 (one entry a kind)
def _options(kind: Kind[Any]) -> Record:
    return Record((*kind.fields, *(field for field in _STEERING if field.name not in kind.field)))


def declare(kind: Kind[Any], options: Any, inherited: Mapping[str, Any] | None = None, origin: str = "") -> Declaration:
    """Check one task's or one entry's options. `inherited` steers it where it does not say otherwise."""
    values = kind.prepare(_options(kind).parse(options))
    steering = {f.name: values.pop(f.name, (inherited or {}).get(f.name, f.default)) for f in _STEERING}
    # Clouds leave their own by-products nameless, so an empty variable would otherwise select a server's root disk.
    if values.get("name") == "" and kind.field["name"].required and not steering[TWIN_ID.name]:
        raise InvalidInput("name: must not be empty. For a resource without a name, give its id.")
    return Declaration(kind, values, present=steering.pop("state") == "present", origin=origin, **steering)
