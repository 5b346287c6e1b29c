# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A server's configuration drive. The cloud or the image may force one, and Nova does not say who wanted it."""

from __future__ import annotations

from ...._engine.marks import ASKED, Marks
from ...._engine.schema.fields import Field, Note, Role
from ...._engine.schema.values import Boolean, Values, without

_ASKED_FOR = ASKED + "drive"
_IS_UNASKED = Note("unasked config drive", default=False)

FIELD = Field(
    "config_drive",
    Boolean(),
    "Whether to ask for a configuration drive. One that the cloud or the image adds is no difference.",
    Role.FIXED,
    cloud_default=False,
    may_be_forced=True,
)


def marks(values: Values) -> Marks:
    return {_ASKED_FOR: "true"} if values.get(FIELD.name) and not _IS_UNASKED.of(values) else {}


def inherit(declared: Values, server_marks: Marks) -> Values:
    """A replacement keeps a drive that may have been forced, which does not make it one that was asked for."""
    return {} if FIELD.name in declared or _ASKED_FOR in server_marks else _IS_UNASKED.set(True)


def without_forced(values: Values, server_marks: Marks) -> Values:
    """A replacement can only rid the server of a drive that is known to have been asked for."""
    return without(values, FIELD.name) if values.get(FIELD.name) is False and _ASKED_FOR not in server_marks else values
