# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Keystone."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..._engine.schema.values import Resource
from ..api.paging import Paging
from ..api.service import Service

RAISE_LIST_LIMIT = "Raise `list_limit` in Keystone's configuration."
_MAX_DB_LIMIT = 1000  # Keystone's default. Without a `list_limit` it cuts a listing there, and does not flag that.


class _Truncated(Paging):
    """Keystone flags a listing that it has cut. Where it takes no marker, the page repeats and the listing fails."""

    repeat_advice = RAISE_LIST_LIMIT

    def next_start(self, page: Any, rows: Sequence[Resource], read: int) -> str | None:
        may_be_cut = len(rows) == _MAX_DB_LIMIT and "id" in rows[-1]  # role assignments have no id, and are not cut
        has_more = may_be_cut or page.get("truncated") or (page.get("links") or {}).get("next")
        return str(rows[-1]["id"]) if has_more and rows else None


KEYSTONE = Service("Keystone", "identity", "v3", _Truncated(), update_method="PATCH")
