# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Whether a project's quota has room for a replacement, beside the old resource or only in its place."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..._engine.plan import Blocker
from ..._engine.traits import Need


def over_quota(needs: Iterable[Need]) -> Iterator[Blocker]:
    for what, new, old, used, limit in needs:
        if 0 <= limit < used - old + new:
            yield Blocker(
                f"its replacement needs {new} {what}, but the quota is {limit}, of which others use {used - old}."
            )
