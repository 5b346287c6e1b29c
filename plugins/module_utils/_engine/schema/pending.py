# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Placeholders for what is known only after apply, such as the id of a network that is yet to be created."""

from __future__ import annotations

import itertools
import re
from typing import Any

PENDING = "(known after apply)"
_serial = itertools.count(1)


def pending_id() -> str:
    """An id that equals no other."""
    return f"{PENDING}#{next(_serial)}"


def is_pending(value: object) -> bool:
    return isinstance(value, str) and value.startswith(PENDING)


def has_pending(value: object) -> bool:
    if isinstance(value, dict):
        return any(map(has_pending, value.values()))
    if isinstance(value, list):
        return any(map(has_pending, value))
    return is_pending(value)


def without_serials(value: Any) -> Any:
    """The value as users see it, where all placeholders read alike."""
    if isinstance(value, dict):
        return {key: without_serials(item) for key, item in value.items()}
    if isinstance(value, list):
        return [without_serials(item) for item in value]
    return PENDING if is_pending(value) else value


def without_serials_in(text: str) -> str:
    """For text that has placeholders inside it, such as a rule's label."""
    return re.sub(rf"(?<={re.escape(PENDING)})#\d+", "", text) if PENDING in text else text
