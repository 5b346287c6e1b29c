# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. An export's first line holds a digest of the rest, which tells a later export that nobody has edited it."""

from __future__ import annotations

import hashlib


def sealed(text: str) -> str:
    digest = hashlib.sha256(text.encode()).hexdigest()[:16]
    return f"# Exported by plumbline.cloud. Unless it is edited, the next export replaces it. Digest: {digest}\n{text}"


def is_sealed(text: str) -> bool:
    text = text.replace("\r\n", "\n")  # as Git may check it out
    return text == sealed(text.partition("\n")[2])
