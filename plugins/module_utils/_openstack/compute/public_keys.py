# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""SSH public keys: reading them as people save them, and comparing them."""

from __future__ import annotations

import base64
import re
from typing import Any

from ..._engine.errors import InvalidInput
from ..._engine.schema.values import Text

LONGEST_KEY = 16_384
_RFC_4716 = re.compile(r"-+ BEGIN SSH2 PUBLIC KEY -+\n(?:[\w-]+:(?:.*\\\n)*.*\n)*([A-Za-z0-9+/=\n]+)-+ END")


def _algorithm(encoded: str) -> str | None:
    """The key's own name for its algorithm, if the text is a whole key: a run of length-prefixed parts."""
    try:
        rest = base64.b64decode(encoded, validate=True)
    except ValueError:
        return None
    parts = []
    while len(rest) >= 4 and (end := 4 + int.from_bytes(rest[:4], "big")) <= len(rest):
        parts.append(rest[4:end])
        rest = rest[end:]
    return parts[0].decode("latin-1") if len(parts) > 1 and not rest else None


def _material(key: str) -> str:
    return next((word for word in key.split() if _algorithm(word)), key)


class PublicKey(Text):
    """Keys compare by their material, so a comment or a line ending is no difference."""

    def parse(self, given: Any) -> str:
        text = "\n".join(line.strip() for line in super().parse(given).lstrip("\ufeff").splitlines())
        if "PRIVATE KEY" in text or text.startswith("PuTTY-User-Key-File"):
            raise InvalidInput("this is a private key. Give the public one, usually the file that ends in .pub.")
        if wrapped := _RFC_4716.search(text):
            text = wrapped[1].replace("\n", "")
        lines = [line for line in text.splitlines() if line and not line.startswith("#")]
        if len(lines) != 1:
            raise InvalidInput(f"must be one public key on one line, but has {len(lines)} lines.")
        material = _material(lines[0])
        if not (algorithm := _algorithm(material)):
            raise InvalidInput("is not a whole OpenSSH public key, such as 'ssh-ed25519 AAAA...'.")
        return f"{algorithm} {material} {lines[0].partition(material)[2].strip()}".strip()

    def load(self, observed: Any) -> str:
        return super().load(observed).strip()

    def matches(self, wanted: Any, current: Any) -> bool:
        return _material(wanted) == _material(current)
