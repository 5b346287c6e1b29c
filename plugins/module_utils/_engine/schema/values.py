# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Types of single values. A type brings what users write and what clouds answer into one comparable form."""

from __future__ import annotations

import datetime
import ipaddress
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any, ClassVar

from ..errors import InvalidInput, quoted

if TYPE_CHECKING:
    from .references import Ref

Values = dict[str, Any]  # field names to canonical values
Resource = dict[str, Any]  # an object in the cloud's own words; it always has an "id"
Visitor = Callable[["Ref", Any, Mapping[str, Any]], Any]

IS_EMPTY = "is empty. Give it a value, or leave it out to use the default."

_SHORTEST_PREFIX = {4: 8, 6: 16}  # by IP version
_UNDECODED = re.compile(r"[\ud800-\udfff]")  # how Ansible passes on bytes that it could not decode
_TRUTH = dict.fromkeys(("true", "yes", "on", "y", "t", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "n", "f", "0"), False
)


def without(values: Values, *names: str) -> Values:
    return {name: value for name, value in values.items() if name not in names}


def is_empty(given: Any) -> bool:
    """Whether this is what an unset variable gives."""
    return given is None or (isinstance(given, str) and not given.strip())


def suggestion(text: str, known: Iterable[str]) -> str:
    by_folded = {name.casefold(): name for name in known}
    near = get_close_matches(text.casefold(), by_folded, n=1)
    return f" Did you mean {quoted(by_folded[near[0]])}?" if near else ""


class Value:
    """The base type, which takes anything as it is."""

    shape: ClassVar[str] = "raw"

    def parse(self, given: Any) -> Any:
        """The canonical form of what a user wrote. Raises InvalidInput."""
        return given

    def load(self, observed: Any) -> Any:
        """The canonical form of what the cloud answered."""
        return observed

    def matches(self, wanted: Any, current: Any) -> bool:
        return bool(wanted == current)

    def rewrite(self, value: Any, visit: Visitor, siblings: Mapping[str, Any]) -> Any:
        """A copy with each reference replaced by what `visit` returns for it."""
        return value

    def relevant(self, current: Any, wanted: Any) -> Any:
        """The part of the current value that a diff shows beside the wanted one."""
        return current

    def removed(self, wanted: Any, current: Any) -> list[Any]:
        """The items or keys that writing the wanted value would take away."""
        return []

    def tidy(self, value: Any) -> Any:
        """The value in the form and order that reads best in a diff."""
        return value


@dataclass(frozen=True)
class Text(Value):
    """Choices are accepted in any letter case. The cloud's null reads as empty text."""

    choices: tuple[str, ...] = ()
    longest: int = 255
    free: bool = False  # a description or the like, which may be empty and is the name of nothing
    blank: bool = False  # a name that may be empty, as clouds allow resources without one
    forbidden: str = ""
    trimmed: bool = False  # the cloud drops white space at either end, so a name with any would never be found again

    shape = "str"

    def parse(self, given: Any) -> str:
        if not isinstance(given, (str, int, float, datetime.date)):
            raise InvalidInput(f"must be text, not {type(given).__name__}.")
        text = str(given)
        if self.choices:
            return self._choose(text)
        if isinstance(given, (bool, float)) and not self.free:
            # What was written is lost by now. The message repeats no value, as this may be a password.
            example = "`no` as a boolean" if isinstance(given, bool) else "`1.10` as the number 1.1"
            raise InvalidInput(f"must be text, but YAML reads a value such as {example}: quote it.")
        if len(text) > self.longest:
            raise InvalidInput(f"is {len(text)} characters long; the limit is {self.longest}.")
        if is_empty(text) and not (self.free or self.blank):
            raise InvalidInput("must not be empty.")
        if _UNDECODED.search(text):
            raise InvalidInput("is not UTF-8 text. If it comes from a file, save that as UTF-8.")
        if self.trimmed and text != text.strip():
            raise InvalidInput("must have no space at either end, as the cloud would drop it.")
        for character in self.forbidden + "\0":
            if character in text:
                raise InvalidInput(f"must not contain {character!r}.")
        return text

    def _choose(self, text: str) -> str:
        for choice in self.choices:
            if choice.casefold() == text.strip().casefold():
                return choice
        raise InvalidInput(f"must be one of {', '.join(self.choices)}, not {quoted(text)}.")

    def load(self, observed: Any) -> str:
        return "" if observed is None else str(observed)


@dataclass(frozen=True)
class Integer(Value):
    least: int = 0
    most: int = 2**31 - 1

    shape = "int"

    def parse(self, given: Any) -> int:
        try:
            number = int(given) if isinstance(given, float) and given.is_integer() else int(str(given))
        except ValueError:
            raise InvalidInput(f"must be a whole number, not {quoted(given)}.") from None
        if not self.least <= number <= self.most:
            raise InvalidInput(f"must be from {self.least} to {self.most}, not {quoted(number)}.")
        return number


class Number(Value):
    shape = "float"

    def parse(self, given: Any) -> float:
        try:
            return float(str(given))
        except ValueError:
            raise InvalidInput(f"must be a number, not {quoted(given)}.") from None


class Boolean(Value):
    shape = "bool"

    def parse(self, given: Any) -> bool:
        try:
            return _TRUTH[str(given).strip().lower()]
        except KeyError:
            raise InvalidInput(f"must be true or false, not {quoted(given)}.") from None

    def load(self, observed: Any) -> bool:
        return _TRUTH.get(str(observed).lower(), False)


class Path(Value):
    """A file on the host that runs the module."""

    shape = "path"

    def parse(self, given: Any) -> str:
        return Text(longest=4096).parse(given)


class Address(Value):
    shape = "str"

    def parse(self, given: Any) -> str:
        try:
            return str(ipaddress.ip_address(str(given).strip()))
        except ValueError:
            raise InvalidInput(f"{quoted(given)} is not an IP address.") from None

    def load(self, observed: Any) -> str | None:
        return self.parse(observed) if observed else None


@dataclass(frozen=True)
class Cidr(Address):
    """A network. A bare address is a network of one. Host bits are dropped, unless they betray a slip."""

    strict: bool = False  # any host bits are refused

    def parse(self, given: Any) -> str:
        try:
            written = ipaddress.ip_interface(str(given).strip())
        except ValueError:
            raise InvalidInput(f"{quoted(given)} is not a network such as 192.0.2.0/24.") from None
        check_host_bits(written, strict=self.strict)
        return str(written.network)

    def load(self, observed: Any) -> str | None:
        return str(ipaddress.ip_network(str(observed).strip(), strict=False)) if observed else None


def is_mistyped(written: ipaddress.IPv4Interface | ipaddress.IPv6Interface) -> bool:
    """Whether host bits stand before a prefix length that no site has, as when /24 or /32 has lost a digit."""
    network = written.network
    return written.ip != network.network_address and network.prefixlen < _SHORTEST_PREFIX[written.version]


def check_host_bits(written: ipaddress.IPv4Interface | ipaddress.IPv6Interface, *, strict: bool = False) -> None:
    network = written.network
    if is_mistyped(written) or (strict and written.ip != network.network_address):
        raise InvalidInput(
            f"{written} has host bits, and would stand for all of {network}. "
            f"Correct the prefix length, or write {network} if that is meant."
        )
