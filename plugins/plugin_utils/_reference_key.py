# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. The key with which one run of a playbook signs its references. All of the run's workers share it."""

from __future__ import annotations

import os
import secrets
from contextlib import suppress
from pathlib import Path

from ..module_utils._engine.files import atomic_write
from . import _core

# The words that lookups have returned in this worker, which runs one task.
issued: set[str] = set()


def _file() -> Path:
    return Path(_core.run_directory()) / "plumbline-reference-key"


def existing_key() -> str:
    """Empty until the first lookup, which spares other runs the search for references."""
    return _file().read_text(encoding="ascii") if _file().exists() else ""


def key() -> str:
    if not existing_key():
        with suppress(FileExistsError), atomic_write(_file(), 0o600) as draft:
            draft.write(secrets.token_hex(32).encode())
            draft.flush()
            os.link(draft.name, _file())  # unlike the rename that follows, this fails if another worker was faster
    return existing_key()
