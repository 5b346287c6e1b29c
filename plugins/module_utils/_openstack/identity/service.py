# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Keystone."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..._engine.schema.values import Resource
from ..api.paging import Paging
from ..api.service import Service


class _Truncated(Paging):
    """Keystone flags a listing that it has cut. Where it takes no marker, the page repeats and the listing fails."""

    def next_start(self, page: Any, rows: Sequence[Resource], read: int) -> str | None:
        has_more = page.get("truncated") or (page.get("links") or {}).get("next")
        return str(rows[-1]["id"]) if has_more and rows else None


KEYSTONE = Service("Keystone", "identity", "v3", _Truncated(), update_method="PATCH")
