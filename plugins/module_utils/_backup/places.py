# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Where a controller keeps its copies of the databases, and how it shows that a restore is under way."""

from __future__ import annotations

import re
from pathlib import Path

COPIES = Path("/var/backups/plumbline")
# Its time is that of the last backup that was fetched off the hosts.
FETCHED = COPIES / "fetched"
# While it exists, the databases may be half loaded.
RESTORING = Path("/var/lib/plumbline/restoring")
# It names the backup whose data is loaded, until a deployment on that data has ended.
LOADED = Path("/var/lib/plumbline/loaded")
TIME_FORMAT = "%Y-%m-%dT%H%M%SZ"
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d{6}Z")


def timed_copies(directory: Path = COPIES) -> list[Path]:
    """Those that the timer has made, oldest first."""
    return sorted(path for path in directory.glob("*") if _TIME.fullmatch(path.name))
