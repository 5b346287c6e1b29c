# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A field: one row of the table that describes a kind."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from .values import Resource, Text, Value

if TYPE_CHECKING:
    from .facets import Facet

T = TypeVar("T")


class Role(Enum):
    KEY = auto()  # finds the resource
    UPDATABLE = auto()  # changes in place
    FIXED = auto()  # a difference means replacing the resource
    CREATE_ONLY = auto()  # cannot be read back, so it is reported as unchecked
    SETTING = auto()  # steers the run, or is another spelling that `Kind.prepare` folds away
    SCOPE = auto()  # moves the whole declaration into another project


class Unset(Enum):
    """What an option makes of an unset variable, which arrives as null or as empty text."""

    OMITTED = auto()  # Both are the same as leaving the option out.
    EMPTY_IS_VALUE = auto()  # Empty text is a value, as for a description. Null leaves the option out.
    EMPTY_IS_REFUSED = auto()  # Empty text could be taken to mean "none". Null leaves the option out.
    REFUSED = auto()  # Leaving the option out would widen access, or choose another scope or target.


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    type: Value
    doc: str
    role: Role = Role.UPDATABLE
    aliases: tuple[str, ...] = ()
    required: bool = False
    required_to_create: bool = False
    default: Any = None  # applies only when creating
    cloud_default: Any = None  # what the cloud chooses for an omitted option, which exports leave out
    wire: str = ""  # the API's name, where it differs
    read: Callable[[Resource], Any] | None = None  # for a value that is not simply under the API's name
    facet: Facet[Any] | None = None
    fixed_when: Callable[[Any, Any], bool] | None = None  # given the wanted and the current value, as with shrinking
    late: bool = False  # set after what it refers to exists, so two resources may refer to each other
    secret: bool = False
    remembered: bool = False  # a mark holds a digest of the declared value, as the resource does not show it
    described: bool = True  # false keeps it out of exports, of a deletion's diff and of what a replacement inherits
    option: bool = True  # false for a value that the kind derives and users cannot write
    clearable: bool = False  # users write `false` for "none", which the kind gets as empty text
    unset: Unset | None = None  # only where `when_unset` cannot tell from the role and the type

    @property
    def when_unset(self) -> Unset:
        if self.unset:
            return self.unset
        selects = self.role in (Role.KEY, Role.SCOPE)
        if isinstance(self.type, Text) and (self.type.free or self.type.blank) and (self.required or not selects):
            return Unset.EMPTY_IS_VALUE
        if selects or self.required or (self.role is Role.SETTING and self.default is not None):
            return Unset.REFUSED
        is_plain_text = self.type.shape == "str" and not (self.clearable or self.secret)
        return Unset.OMITTED if is_plain_text else Unset.EMPTY_IS_REFUSED

    @property
    def api_name(self) -> str:
        return self.wire or self.name

    @property
    def compared(self) -> bool:
        return self.role in (Role.UPDATABLE, Role.FIXED)

    def needs_replacement(self, wanted: Any, current: Any) -> bool:
        return self.fixed_when(wanted, current) if self.fixed_when else self.role is Role.FIXED

    def is_significant(self, value: Any) -> bool:
        """Whether a resource that is created without this value would turn out differently."""
        if not self.option or value is None:
            return False
        implied = self.cloud_default if self.default is None else self.default
        return self.required or (value not in ("", [], {}) if implied is None else value != implied)


class Note(Generic[T]):
    """A typed fact that a kind adds to a declaration's values for its own later use. Users neither write nor see it."""

    def __init__(self, name: str, default: T) -> None:
        self._key, self._default = f"note:{name}", default

    def of(self, values: Mapping[str, Any]) -> T:
        return cast(T, values.get(self._key, self._default))

    def set(self, fact: T) -> dict[str, Any]:
        """The entry to merge into the values."""
        return {self._key: fact}
