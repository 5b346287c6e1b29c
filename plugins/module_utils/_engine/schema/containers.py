# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Types of lists, mappings and structs."""

from __future__ import annotations

import json
import re
from collections import ChainMap
from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from ..errors import InvalidInput, concerning, quoted
from .fields import Field, Role, Unset
from .pending import is_pending
from .values import IS_EMPTY, Text, Value, Values, Visitor, is_empty, suggestion

MOST_ITEMS = 10_000

_PLAIN_KEY = re.compile(r"[\w.-]*")


def parse(value_type: Value, given: Any) -> Any:
    """Parse a value, letting through the placeholder that an earlier task returned in check mode."""
    if given is None:
        raise InvalidInput("must not be null.")
    if is_pending(given) and value_type.shape in ("int", "float", "bool"):
        raise InvalidInput("is known only after apply, which only text can be.")
    return given if is_pending(given) and value_type.shape == "str" else value_type.parse(given)


def parse_option(field: Field, given: Any) -> Any:
    """The option's canonical value, or None if it counts as left out."""
    if field.clearable and given is False:
        return ""
    if not is_empty(given):
        return parse(field.type, given)
    rule = field.when_unset
    if rule is Unset.OMITTED or (given is None and rule is not Unset.REFUSED):
        return None
    if rule is Unset.EMPTY_IS_VALUE:
        return parse(field.type, given)
    if field.required:
        raise InvalidInput("must not be empty.")
    raise InvalidInput(_is_empty_message(field))


def _is_empty_message(field: Field) -> str:
    """It never advises leaving out an option whose absence would widen access or choose another target."""
    may_be_omitted = field.when_unset is not Unset.REFUSED
    if field.clearable:
        return f"is empty. Write `false` for none, or {'leave the option out' if may_be_omitted else 'give a value'}."
    if may_be_omitted:
        return "is empty. Give it a value, or leave it out."
    has_harmless_default = field.role is Role.SETTING and field.default is not None and not field.unset
    return IS_EMPTY if has_harmless_default else "is empty. Give it a value. If it comes from a variable, set that."


def quoted_key(key: Any, item: Any) -> str:
    """A key for a message. In a flow mapping, a typo such as `password:X` or `password X` puts a secret in the key."""
    text = str(key)
    start = _PLAIN_KEY.findall(text)[0]
    could_hold_value = item is None or "=" in text
    return quoted(f"{start}..." if could_hold_value and start != text else text)


def check_known(options: Mapping[Any, Any], known: Collection[str]) -> None:
    """Refuse the first unknown option, without repeating what may be part of a secret."""
    previous = ""
    for name, item in options.items():
        if name in known:
            previous = name
            continue
        start = _PLAIN_KEY.findall(str(name))[0]
        hint = suggestion(start, known)
        if item is None and previous and not hint:  # `{password: ab,cd}` has the key "cd"
            raise InvalidInput(f"unknown option without a value after {previous}. If a value has a comma, quote it.")
        if start in known:
            raise InvalidInput(f"unknown option {quoted_key(name, None)}. Write `{start}: ` with a colon and a space.")
        shown = "without a value" if item is None and start == name else quoted_key(name, None)
        raise InvalidInput(f"unknown option {shown}.{hint or ' Known: ' + ', '.join(sorted(known)) + '.'}")


def _check_size(count: int, most: int) -> None:
    if count > most:
        raise InvalidInput(f"has {count} items; the limit is {most}.")


def _as_mapping(given: Any) -> Mapping[Any, Any]:
    """Ansible lets users write a mapping as JSON text or as "a=1,b=2"."""
    if isinstance(given, Mapping):
        return given
    if isinstance(given, str):
        try:
            if given.lstrip().startswith("{"):
                return dict(json.loads(given))
            if "=" in given:
                return dict(pair.strip().split("=", 1) for pair in given.split(",") if pair.strip())
        except (ValueError, RecursionError):
            pass
    raise InvalidInput(f"must be a mapping, not {type(given).__name__}.")


class Pairing(NamedTuple):
    """How the items of a wanted list relate to those of the current one."""

    kept: list[tuple[Any, Any]]  # (wanted, current)
    missing: list[Any]
    extra: list[Any]


@dataclass(frozen=True)
class ListOf(Value):
    """A list whose order does not matter. An item given twice counts once, unless `repeats` is set."""

    item: Value
    key: Callable[[Any], Hashable] | None = None  # what makes two structs the same item
    repeats: bool = False
    most: int = MOST_ITEMS

    shape = "list"

    def parse(self, given: Any) -> list[Any]:
        if isinstance(given, str):
            given = given.split(",")
        items = list(given) if isinstance(given, (list, tuple)) else [given]
        _check_size(len(items), self.most)
        parsed = []
        for number, item in enumerate(items, 1):
            with concerning(f"item {number}"):
                parsed.append(parse(self.item, item))
        return self._distinct(parsed)

    def load(self, observed: Any) -> list[Any]:
        return [self.item.load(item) for item in observed or ()]

    def rewrite(self, value: Any, visit: Visitor, siblings: Mapping[str, Any]) -> list[Any]:
        return [self.item.rewrite(item, visit, siblings) for item in value]

    def tidy(self, value: Any) -> list[Any]:
        return sorted(map(self.item.tidy, value), key=_as_text)

    def matches(self, wanted: Any, current: Any) -> bool:
        kept, missing, extra = self.pair(wanted, current)
        return not missing and not extra and all(self.item.matches(*pair) for pair in kept)

    def removed(self, wanted: Any, current: Any) -> list[Any]:
        return self.pair(wanted, self.relevant(current, wanted)).extra

    def pair(self, wanted: list[Any], current: list[Any]) -> Pairing:
        wanted = self._distinct(wanted)  # a name and an id may have turned out to be one thing
        if self.key or not isinstance(self.item, Struct):
            identify = self.key or _as_text
            places = {identify(item): place for place, item in enumerate(current)}
            partners = {places[key]: index for index, key in enumerate(map(identify, wanted)) if key in places}
        else:
            partners = self._assign(wanted, current)
        paired = set(partners.values())
        return Pairing(
            kept=[(wanted[index], current[place]) for place, index in sorted(partners.items(), key=lambda p: p[1])],
            missing=[item for index, item in enumerate(wanted) if index not in paired],
            extra=[item for place, item in enumerate(current) if place not in partners],
        )

    def _assign(self, wanted: list[Any], current: list[Any]) -> dict[int, int]:
        """Pair as many as can be paired: a vague struct must not take the only partner of a precise one."""
        partners: dict[int, int] = {}

        def seat(index: int, tried: set[int]) -> bool:
            fitting = [place for place, item in enumerate(current) if self.item.matches(wanted[index], item)]
            for place in sorted(fitting, key=partners.__contains__):
                if place not in tried:
                    tried.add(place)
                    if place not in partners or seat(partners[place], tried):
                        partners[place] = index
                        return True
            return False

        for index in range(len(wanted)):
            seat(index, set())
        return partners

    def _distinct(self, items: list[Any]) -> list[Any]:
        if self.repeats:
            return items
        first: dict[Hashable, Any] = {}
        for item in items:
            earlier = first.setdefault((self.key or _as_text)(item), item)
            if earlier != item:
                raise InvalidInput(f"lists one item twice, as {quoted(earlier)} and as {quoted(item)}.")
        return list(first.values())


def _as_text(item: Any) -> str:
    return json.dumps(item, sort_keys=True)


@dataclass(frozen=True)
class MapOf(Value):
    item: Value = Text(free=True)  # noqa: RUF009 (types are immutable)
    keys: Text = Text()  # noqa: RUF009

    shape = "dict"

    def parse(self, given: Any) -> dict[str, Any]:
        mapping = _as_mapping(given)
        _check_size(len(mapping), MOST_ITEMS)
        parsed = {}
        for key, item in mapping.items():
            with concerning(f"key {quoted_key(key, item)}"):
                parsed[self.keys.parse(key)] = parse(self.item, item)
        return parsed

    def load(self, observed: Any) -> dict[str, Any]:
        return {key: self.item.load(item) for key, item in (observed or {}).items()}

    def removed(self, wanted: Any, current: Any) -> list[Any]:
        return [key for key in self.relevant(current, wanted) if key not in wanted]


def respelled(wanted: Mapping[str, Any], current: Mapping[str, Any]) -> set[str]:
    """Current keys that are wanted only in another letter case. Remove them first, as databases see one key in both."""
    folded = {key.casefold() for key in wanted}
    return {key for key in current if key not in wanted and key.casefold() in folded}


class PartialMap(MapOf):
    """A mapping to which the cloud adds keys of its own, so only the given keys are compared."""

    def matches(self, wanted: Any, current: Any) -> bool:
        return all(key in current and self.item.matches(item, current[key]) for key, item in wanted.items())

    def relevant(self, current: Any, wanted: Any) -> dict[str, Any]:
        return {key: current[key] for key in wanted if key in current}


@dataclass(frozen=True)
class Struct(Value):
    """Named values. One that the user leaves out is not compared."""

    fields: tuple[Field, ...]
    canonical: Callable[[Values], Values] = dict  # checks across fields, and folds spellings into one
    shorthand: Callable[[Any], Mapping[str, Any]] | None = None  # what plain text in the struct's place means

    title: Callable[[Values], str] | None = None  # how a person would say the whole struct
    shape = "dict"

    @cached_property
    def _spellings(self) -> dict[str, Field]:
        return {name: field for field in self.fields if field.option for name in (field.name, *field.aliases)}

    def parse(self, given: Any) -> Values:
        if is_empty(given):
            raise InvalidInput("must not be empty.")
        is_short = isinstance(given, (str, int, float))
        options = self.shorthand(given) if self.shorthand and is_short else _as_mapping(given)
        check_known(options, self._spellings)
        values: Values = {}
        for name, item in options.items():
            field = self._spellings[name]
            with concerning(name):
                value = parse_option(field, item)
                if value is not None and values.setdefault(field.name, value) != value:
                    raise InvalidInput(f"is also given as {' or '.join((field.name, *field.aliases))}; keep one.")
        missing = [field.name for field in self.fields if field.required and field.name not in values]
        if missing:
            raise InvalidInput(f"missing required option: {', '.join(missing)}.")
        return self.canonical(values)

    def load(self, observed: Any) -> Values:
        found = {field: (observed or {}).get(field.api_name) for field in self.fields}
        return {field.name: field.type.load(item) for field, item in found.items() if item is not None}

    def matches(self, wanted: Any, current: Any) -> bool:
        return all(
            field.type.matches(wanted[field.name], current.get(field.name, field.type.load(None)))
            for field in self.fields
            if field.compared and field.name in wanted
        )

    def rewrite(self, value: Any, visit: Visitor, siblings: Mapping[str, Any]) -> Values:
        copy = dict(value)
        for field in self.fields:
            if copy.get(field.name) is not None:
                copy[field.name] = field.type.rewrite(copy[field.name], visit, ChainMap(copy, dict(siblings)))
        return copy

    def tidy(self, value: Any) -> Values:
        return {
            field.name: field.type.tidy(value[field.name])
            for field in self.fields
            if field.option and value.get(field.name) not in (None, "")
        }
