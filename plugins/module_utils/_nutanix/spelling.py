# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Fits text into a category's key or value. This is a stored format.

From version 4.2 of its API, Prism Central forbids most punctuation there. Categories that were made earlier keep it.
"""

from __future__ import annotations

import re

_FORBIDDEN = re.compile(r"""[/,!"#%'()*+:;=?\\|\[\]^&]""")
# Marks and notices are percent-encoded, so they hold neither substitute, and they keep their length.
_WRITING, _READING = str.maketrans("%=", "@$"), str.maketrans("@$", "%=")


def storable(text: str) -> str:
    """For users' text, which need not be told from its like."""
    return _FORBIDDEN.sub("_", text)


def escaped(mark: str) -> str:
    return mark.translate(_WRITING)


def unescaped(stored: str) -> str:
    """Also reads what release 0.1.0 wrote, which is not escaped."""
    return stored.translate(_READING)
