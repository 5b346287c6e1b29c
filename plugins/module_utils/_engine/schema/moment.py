# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Points in time, such as an expiry."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import datetime, timezone
from typing import Any

from ..errors import InvalidInput, quoted
from .values import Value


class Moment(Value):
    """A time in UTC, to the second, in a form that sorts. Empty for never."""

    shape = "str"

    def parse(self, given: Any) -> str:
        text = re.sub(r"\.\d+", "", str(given).strip().upper()).replace("Z", "+00:00")  # as Python 3.10 reads it
        with suppress(ValueError, OverflowError):
            return _as_text(datetime.fromisoformat(text))
        raise InvalidInput(f"must be a time such as 2030-01-31T12:00:00, not {quoted(given)}.")

    def load(self, observed: Any) -> str:
        return self.parse(observed) if observed else ""


def _as_text(moment: datetime) -> str:
    in_utc = moment.astimezone(timezone.utc) if moment.tzinfo else moment
    return in_utc.replace(tzinfo=None).isoformat(timespec="seconds")


def has_passed(moment: str | None) -> bool:
    return bool(moment) and Moment().load(moment) <= _as_text(datetime.now(timezone.utc))
