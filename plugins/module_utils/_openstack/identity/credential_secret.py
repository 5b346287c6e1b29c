# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The secret of an application credential: making one, keeping it in a file, and checking it."""

from __future__ import annotations

import os
import secrets
from pathlib import Path

from ..._engine.errors import Failure, InvalidInput, ServiceError
from ..._engine.files import create_private, read_text
from ..api.cloud import OpenStack
from .sessions import by, request_token

LONGEST = 4096


def generate_secret() -> str:
    """Made here, as a lost answer would lose Keystone's. It has 64 characters, and bcrypt ignores all after 72."""
    return secrets.token_hex(32)


def stored_secret(file: str) -> str | None:
    """None if there is no such file."""
    if not os.path.lexists(Path(file).expanduser()):
        return None
    lines = read_text(file, LONGEST).strip().splitlines()
    if len(lines) != 1:
        raise InvalidInput(f"{file} exists and is never overwritten, so it must hold the secret as its only line.")
    return lines[0]


def store_secret(secret: str, file: str) -> str:
    """Write the secret unless the file exists by now, and return the one that the file holds."""
    create_private(file, f"{secret}\n".encode())
    if stored := stored_secret(file):
        return stored
    raise Failure(f"{file} was removed just after the secret was written to it.")


def is_secret_of(cloud: OpenStack, credential_id: str, secret: str) -> bool:
    """Unlike a wrong password, a wrong secret does not count towards locking the account."""
    try:
        request_token(cloud, by("application_credential", id=credential_id, secret=secret))
    except ServiceError as error:
        if error.status != 401:
            raise
        return False
    return True
