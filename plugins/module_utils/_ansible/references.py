# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""How the lookup `ref` hands a reference to the topology module: as a word inside any text.

The word is signed with a key that only the running playbook has, so text from a cloud or an earlier run is never one.
"""

from __future__ import annotations

import hmac
import json
import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from .._engine.errors import InvalidInput
from .._engine.schema.templates import Attribute

_PREFIX = "plumbline0ref0"
# The word ends like an id and an address, so that a filter which would edit such a value gives itself away.
_ENDING = "-0.0.0.987"
_REST = re.compile(r"([0-9a-f]+)x([0-9a-f]{32})" + re.escape(_ENDING))
FILTERED = (
    "a filter has changed or dropped a reference. Ansible runs filters before the value is known, "
    "so a reference can only be joined to other text, or be quoted with it."
)


def _signature(payload: str, key: str) -> str:
    return hmac.new(key.encode(), payload.encode(), "sha256").hexdigest()[:32]


@cache
def _start(key: str) -> str:
    return f"{_PREFIX}{_signature('start', key)[:12]}x"


def reference_word(attribute: Attribute, key: str) -> str:
    """Quoting it for JSON, YAML, a URL or a shell leaves it as it is."""
    payload = json.dumps(attribute).encode().hex()
    return f"{_start(key)}{payload}x{_signature(payload, key)}{_ENDING}"


def split_references(text: str, key: str) -> list[str | Attribute] | None:
    parts: list[str | Attribute] = []
    end = 0
    for start in re.finditer(_start(key), text, re.IGNORECASE):
        rest = _REST.match(text, start.end())
        if not (rest and start[0].islower() and hmac.compare_digest(rest[2], _signature(rest[1], key))):
            raise InvalidInput(FILTERED)
        parts += (text[end : start.start()], Attribute(*json.loads(bytes.fromhex(rest[1]))))
        end = rest.end()
    return [*parts, text[end:]] if parts else None


def words_in(options: Mapping[str, Any]) -> set[str]:
    return {word[0] for word in re.finditer(f"{_PREFIX}[0-9a-f]+x{_REST.pattern}", json.dumps(options, default=str))}


def refuse_references(options: Mapping[str, Any], key: str) -> None:
    if key and split_references(json.dumps(options, default=str), key):
        raise InvalidInput("The lookup `ref` works only in a topology's entries. Elsewhere, use a registered result.")
