# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Tells which resources the cloud has built for another one, as it does for a Heat stack."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ..cloud import Cloud
from ..errors import concerning
from ..schema.references import OnDelete
from ..traits import Orchestrating
from .survey import Found, inventory, read_together


class Builders:
    def __init__(self, cloud: Cloud, failed: Callable[[Exception], None] | None = None) -> None:
        """With `failed`, the error of a read is passed to that and not raised."""
        self._cloud = cloud
        self._by_id: dict[str, Found] = {}
        registrations = cloud.kinds.registrations.items()
        names = [name for name, one in registrations if one.orchestrates and cloud.offers(one.optional_service)]
        builders = inventory(cloud, (cloud.kinds[name] for name in names), failed) if cloud.has_project else []
        read_together([partial(self._read, builder) for builder in builders], failed)
        self.is_refused = not cloud.refused_kinds.keys().isdisjoint(names)  # so `of` may miss a builder

    def _read(self, builder: Found) -> None:
        kind, resource = builder
        if isinstance(kind, Orchestrating):
            with concerning(f"Listing what {kind.name} {resource['id']} has built"):
                self._by_id |= dict.fromkeys(kind.built_ids(self._cloud, resource), builder)

    def of(self, found: Found) -> Found | None:
        """What has built this resource or the one that it is a part of, unless a topology has made it its own."""
        if not self._by_id or found.owner:
            return None
        kind = found.kind
        parents = [field.name for field, ref in kind.single_refs if kind.is_link or ref.on_delete is OnDelete.PARENT]
        ids = [found.resource["id"], *(link.id for ref, link in found.links(self._cloud, parents))]
        return next(filter(None, map(self._by_id.get, ids)), None)
