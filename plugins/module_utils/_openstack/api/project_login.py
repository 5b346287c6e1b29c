# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""For kinds whose service shows a project only to a login to that project, and not to an admin of another."""

from __future__ import annotations

from collections.abc import Iterable
from typing import ClassVar, NamedTuple

from ..._engine.plan import Loss
from .cloud import OpenStack
from .service import Service


class Holding(NamedTuple):
    """A resource that deleting its project would orphan."""

    resource: Loss
    advice: str = "Delete that first."
    can_be_entry: bool = True  # false where an entry with the same id would mean a resource of the task's own project


class NeedsProjectLogin:
    service: ClassVar[Service]
    # A token with this role needs no such login. It reads any project at the URL that has that project's id.
    reseller_role: ClassVar[str] = ""

    def holdings(self, cloud: OpenStack, project_id: str) -> Iterable[Holding]:
        """Given a view of that project. It includes what surveys pass over, such as a resource without a name."""
        raise NotImplementedError
