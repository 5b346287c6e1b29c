# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Designate has neither tags nor metadata, so marks share the 160 characters of a description with the user's text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ..._engine.errors import Blocked, InvalidInput
from ..._engine.marks import Marks
from ..._engine.plan import Blocker
from ..._engine.schema.fields import Field
from ..._engine.schema.values import Resource, Text, Values
from ..api.marks import BodyStore

if TYPE_CHECKING:
    from ..api.cloud import OpenStack
    from ..api.rest import RestKind

_LONGEST = 160
_SUFFIX = re.compile(r" ?\[plumbline((?: [\w.-]+=[^\s\[\]]*)+)\]\Z")
_MARKS = "marks_in_description"


class _Description(Text):
    def parse(self, given: Any) -> str:
        text = super().parse(given)
        if _SUFFIX.search(text):
            raise InvalidInput("must not end in '[plumbline ...]', which is where marks are kept.")
        return text


DESCRIPTION = Field(
    "description",
    _Description(longest=_LONGEST, free=True),
    f"A description. It shares its {_LONGEST} characters with the marks of a topology.",
)


class BesideDescription(BodyStore):
    """As in "The shop [plumbline owner=shop]". With a prefix on each mark, the marks alone could exceed the limit.

    The user's text is never cut to make room.
    """

    def extract(self, row: Resource) -> Resource:
        if not (found := _SUFFIX.search(row.get("description") or "")):
            return row
        marks = dict(word.split("=", 1) for word in found[1].split())
        return row | {"description": row["description"][: found.start()], _MARKS: marks}

    def read(self, resource: Resource) -> Marks:
        return dict(resource.get(_MARKS, {}))

    def can_write(self, resource: Resource) -> bool:
        return resource.get("action") != "DELETE"

    def blockers(self, values: Values, resource: Resource, marks: Marks) -> Iterator[Blocker]:
        text = values.get("description", resource.get("description")) or ""
        room = _LONGEST - len(_suffix(marks))
        if room < 0:
            yield Blocker(
                f"the marks {_suffix(marks).strip()} exceed the {_LONGEST} characters of a description in Designate. "
                "Give the topology a shorter name."
            )
        elif len(text) > room:
            advice = "Give a shorter description." if "description" in values else "Shorten it in a run of its own."
            yield Blocker(
                f"description is {len(text)} characters long, but Designate allows {_LONGEST} and the marks "
                f"{_suffix(marks).strip()} leave room for {room}. {advice}"
            )

    def stamp(self, body: dict[str, Any], marks: Marks) -> dict[str, Any]:
        if blocker := next(self.blockers(body, {}, marks), None):  # the resource has changed since the plan was made
            raise Blocked(blocker.message)
        return body | {"description": (body.get("description") or "") + _suffix(marks)} if marks else body

    def keep(self, body: dict[str, Any], resource: Resource) -> dict[str, Any]:
        return self.stamp(body, self.read(resource)) if "description" in body else body

    def write(self, cloud: OpenStack, kind: RestKind, resource: Resource, marks: Marks) -> None:
        kind.send_update(cloud, resource, self.stamp({"description": resource["description"] or ""}, marks))


def _suffix(marks: Marks) -> str:
    return f" [plumbline {' '.join(f'{name}={value}' for name, value in marks.items())}]" if marks else ""
