# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Types of the options that select a cloud, a region or a scope.

An unset variable gives "" or null. If that counted as leaving the option out, the task would act on whatever the
environment selects, which may be production.
"""

from __future__ import annotations

from typing import Any

from ..errors import InvalidInput
from .values import Path, Text, Value

IS_EMPTY = "is empty. Give it a value, or leave it out to use the default."


def is_empty(given: Any) -> bool:
    return given is None or (isinstance(given, str) and not given.strip())


class Selector(Value):
    """Goes before another type among a class's bases. The action plugin refuses null, which a module never sees."""

    def parse(self, given: Any) -> Any:
        if is_empty(given):
            raise InvalidInput(IS_EMPTY)
        return super().parse(given)


class TextSelector(Selector, Text):
    pass


class PathSelector(Selector, Path):
    pass
