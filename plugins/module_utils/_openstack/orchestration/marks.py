# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A stack's marks are tags, and Heat changes those only in an update of the whole stack."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..._engine.errors import Blocked, joined
from ..._engine.marks import Marks
from ..._engine.schema.values import Resource
from ..api.marks import InTags, with_marks
from .parts import failures, parts_of
from .service import HEAT, stack_url

if TYPE_CHECKING:
    from ..api.cloud import OpenStack
    from ..api.rest import RestKind

_UNFIT_FOR_MARKS = ("SUSPEND", "ROLLBACK", "DELETE")


class InStackTags(InTags):
    def can_write(self, resource: Resource) -> bool:
        """An update of a failed stack does more than set tags."""
        return not (resource["status"].endswith("_FAILED") or resource["status"].startswith(_UNFIT_FOR_MARKS))

    def write(self, cloud: OpenStack, kind: RestKind, resource: Resource, marks: Marks) -> None:
        if failed := failures(parts_of(cloud, resource)):
            names = joined(list(map(str, failed)))
            raise Blocked(f"marking it would have Heat replace the failed {names}. Heal it in a run of its own first.")
        update_as_it_is(cloud, resource, {"tags": ",".join(filter(None, with_marks(resource["tags"], marks)))})


def update_as_it_is(cloud: OpenStack, stack: Resource, body: dict[str, Any]) -> None:
    """With the template, environment and parameters that the stack has."""
    cloud.request(HEAT, "PATCH", stack_url(stack), body)
