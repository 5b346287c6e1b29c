# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Keeps the garbage collector away from what lasts for the whole run, or for the whole task."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def lasting_imports() -> Iterator[None]:
    """Collecting takes an eighth of the time of these imports, and later makes every worker copy their pages."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        if was_enabled:
            gc.enable()


def collect_seldom() -> None:
    """For a worker, which ends with its task.

    Looking for garbage in all that it inherited, or as often as usual, costs a large topology a tenth of its time.
    """
    gc.freeze()
    gc.set_threshold(50_000)
