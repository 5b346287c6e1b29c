# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which backup an incremental one builds on. Cinder does not tell, so this follows the rule by which it chooses."""

from __future__ import annotations

from collections.abc import Iterable

from ..._engine.schema.values import Resource

_USABLE = ("available", "restoring", "deleting")  # A failed backup is never chosen.


def _age(backup: Resource) -> tuple[str, str, bool, bool, str]:
    """Times are in whole seconds. Within one, a full backup is older than an incremental, and a base than a leaf."""
    is_leaf = not backup["has_dependent_backups"]
    return backup["data_timestamp"] or "", backup["created_at"], backup["is_incremental"], is_leaf, backup["id"]


def base_of(backup: Resource, of_same_volume: Iterable[Resource]) -> Resource | None:
    """Of the backups that existed when it was taken, the one with the newest data that is older than its own."""
    earlier = (
        one
        for one in of_same_volume
        if one["status"] in _USABLE and one["created_at"] <= backup["created_at"] and _age(one) < _age(backup)
    )
    return max(earlier, key=_age, default=None) if backup["is_incremental"] else None


def built_on(backup: Resource, of_same_volume: list[Resource]) -> list[Resource]:
    return [one for one in of_same_volume if (base_of(one, of_same_volume) or {}).get("id") == backup["id"]]
