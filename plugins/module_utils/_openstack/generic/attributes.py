# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Attributes of any type of resource: how they are compared, and which of them are secret."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ..._engine.errors import InvalidInput
from ..._engine.marks import is_mark
from ..._engine.plan import HIDDEN
from ..._engine.schema.containers import MapOf
from ..._engine.schema.values import Value

_SECRET = re.compile(
    r"(password|passphrase|admin_?pass|secret|token|user_data|payload|blob|psk|"
    r"(private|auth|sync|access|secret|api|temp.url).key(.2)?)$",
    re.IGNORECASE,
)
_MARKS_IN_TEXT = re.compile(r" ?\[plumbline[. ][^\[\]]+\]\Z")
_ORDERED = ("dns_nameservers",)
_COMPLETED = ("external_gateway_info", "session_persistence", "options", "properties")  # the cloud adds keys to these


def is_secret(name: str) -> bool:
    return _SECRET.search(name) is not None


def masked(value: Any, name: str = "") -> Any:
    if is_secret(name) and value and not isinstance(value, bool):
        return HIDDEN
    if isinstance(value, Mapping):
        return {key: masked(item, key) for key, item in value.items()}
    return [masked(item) for item in value] if isinstance(value, list) else value


def secrets_in(value: Any, name: str = "") -> Iterator[str]:
    if isinstance(value, (Mapping, list)):
        for key, item in value.items() if isinstance(value, Mapping) else ((name, item) for item in value):
            yield from secrets_in(item, str(key))
    elif is_secret(name) and value and not isinstance(value, bool):
        yield str(value)


def _without_marks(name: str, value: Any) -> Any:
    if name == "tags" and isinstance(value, list):
        return [tag for tag in value if not is_mark(str(tag))]
    if name == "description" and isinstance(value, str):
        return _MARKS_IN_TEXT.sub("", value)
    return {key: item for key, item in value.items() if not is_mark(key)} if isinstance(value, dict) else value


def keeping_marks(name: str, wanted: Any, current: Any) -> Any:
    """The value to write, with the marks that it would otherwise overwrite."""
    if name == "tags" and isinstance(current, list) and (marks := [tag for tag in current if is_mark(str(tag))]):
        return [*(wanted if isinstance(wanted, list) else filter(None, [wanted])), *marks]
    if name == "description" and (suffix := _MARKS_IN_TEXT.search(str(current))):
        return f"{wanted or ''}{suffix[0]}"
    if isinstance(current, dict) and (kept := {key: item for key, item in current.items() if is_mark(key)}):
        return (wanted or {}) | kept if isinstance(wanted or {}, dict) else wanted
    return wanted


def _is_same_text(wanted: Any, current: Any) -> bool:
    """A template gives text where the API has a number or a boolean."""
    if isinstance(wanted, bool) or isinstance(current, bool):
        return str(wanted).lower() == str(current).lower()
    return bool(wanted == current or str(wanted) == str(current))


def agrees(wanted: Any, current: Any, name: str = "") -> bool:
    """A mapping is exact, unless it is one that the cloud completes or an item of a list. Lists have no order."""
    if wanted is None or current is None:
        return all(side in (None, "", [], {}) for side in (wanted, current))
    if isinstance(wanted, dict) and isinstance(current, dict):
        is_partial = bool(wanted) and (not name or name in _COMPLETED)
        keys = wanted.keys() if is_partial else wanted.keys() | current.keys()
        return all(agrees(wanted.get(key), current.get(key), key) for key in keys)
    if isinstance(wanted, list) and isinstance(current, list) and name not in _ORDERED:
        return len(wanted) == len(current) and _pair_up(wanted, current, agrees)
    return _is_same_text(wanted, current)


def _pair_up(wanted: list[Any], current: list[Any], fits: Callable[[Any, Any], bool]) -> bool:
    """The most precise item chooses first, so that a vague one does not take its only partner."""
    free = list(current)
    for item in sorted(wanted, key=lambda item: -len(item) if isinstance(item, dict) else 0):
        place = next((place for place, other in enumerate(free) if fits(item, other)), None)
        if place is None:
            return False
        del free[place]
    return True


def has_taken(wanted: Any, current: Any) -> bool:
    """Whether a write took effect, though the cloud may have added to the value or changed its letter case."""
    if isinstance(wanted, dict) and isinstance(current, dict):
        return all(is_secret(key) or has_taken(item, current.get(key)) for key, item in wanted.items())
    if isinstance(wanted, list) and isinstance(current, list):
        return _pair_up(wanted, current, has_taken)
    return agrees(wanted, current) or str(wanted).casefold() == str(current).casefold()


def as_json(value: Any) -> Any:
    return json.loads(json.dumps(value, default=str))


class Attributes(MapOf):
    """Only the given attributes are compared, and null is a value."""

    def parse(self, given: Any) -> dict[str, Any]:
        if not isinstance(given, Mapping):
            return MapOf(Value()).parse(given)
        try:
            return dict(as_json(given))
        except (TypeError, ValueError, RecursionError):
            raise InvalidInput("must hold only what JSON can.") from None

    def load(self, observed: Any) -> dict[str, Any]:
        return {name: _without_marks(name, value) for name, value in (observed or {}).items()}

    def differing(self, wanted: Mapping[str, Any], current: Mapping[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in wanted.items() if not agrees(value, current.get(name), name)}

    def matches(self, wanted: Any, current: Any) -> bool:
        return not self.differing(wanted, current)

    def relevant(self, current: Any, wanted: Any) -> dict[str, Any]:
        """An attribute that agrees reads the same on both sides of a diff."""
        return dict(wanted) | {name: current.get(name) for name in self.differing(wanted, current)}

    def removed(self, wanted: Any, current: Any) -> list[Any]:
        return []

    def tidy(self, value: Any) -> Any:
        return masked(value)


ATTRIBUTES = Attributes()
