# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""SSH private keys: making new ones, and keeping them in files."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, NamedTuple

from ..._engine.errors import Failure, InvalidInput
from ..._engine.files import create_private, read_text
from ..api import sdk
from .public_keys import LONGEST_KEY


class GeneratedKey(NamedTuple):
    public: str
    private: str


def generate_key() -> GeneratedKey:
    """Made here, as newer Novas make none and a lost answer would lose it. RSA, as Windows images need it."""
    key, form = sdk.rsa.generate_private_key(public_exponent=65537, key_size=3072), sdk.serialization
    private = key.private_bytes(form.Encoding.PEM, form.PrivateFormat.TraditionalOpenSSL, form.NoEncryption())
    return GeneratedKey(_public_half(key), private.decode())


def _public_half(key: Any) -> str:
    form = sdk.serialization
    return str(key.public_key().public_bytes(form.Encoding.OpenSSH, form.PublicFormat.OpenSSH).decode())


def stored_public_key(file: str) -> str | None:
    """The public half of the private key in this file, or None if there is no such file."""
    # Without the SDK there is no way to read a key, and connecting is about to say what to install.
    if sdk.IMPORT_ERROR or not os.path.lexists(Path(file).expanduser()):
        return None
    data, form = read_text(file, LONGEST_KEY).encode(), sdk.serialization
    load: Any = form.load_ssh_private_key if b"OPENSSH PRIVATE KEY" in data else form.load_pem_private_key
    try:
        return _public_half(load(data, None))
    except Exception:  # noqa: BLE001 (the library's errors differ by format and release)
        raise InvalidInput(
            f"{file} exists, but holds no SSH private key that can be read without a passphrase. It is never "
            "overwritten. Name another file, or give the public key as `public_key_file` instead."
        ) from None


def store_key(key: GeneratedKey, file: str) -> str:
    """Write the key unless the file exists by now, and return the public half of the key that the file holds."""
    create_private(file, key.private.encode())
    if public_key := stored_public_key(file):
        return public_key
    raise Failure(f"{file} was removed just after the key was written to it.")
