# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A field: one row of the table that describes a kind."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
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
    # What an omitted option comes to, where that is not empty. Exports leave it out, and audits expect it. A field that
    # is no option is audited only if it has one.
    cloud_default: Any = None
    cloud_chooses: bool = False  # the cloud's configuration may give another default, which a mark then holds
    unwatched: str = ""  # why an audit cannot tell what the option should be while it is omitted
    # Given the wanted and the current value, why their agreeing may hide a change by hand. Empty if it cannot.
    blind_spot: Callable[[Any, Any], str] | None = None
    wire: str = ""  # the API's name, where it differs
    read: Callable[[Resource], Any] | None = None  # for a value that is not simply under the API's name
    facet: Facet[Any] | None = None
    fixed_when: Callable[[Any, Any], bool] | None = None  # given the wanted and the current value, as with shrinking
    rounded: Callable[[Any], Any] | None = None  # what some clouds make of a value, some time after creation
    late: bool = False  # set after what it refers to exists, so two resources may refer to each other
    # Whether a new resource may hold this value, or item, until the facet has written the declared one.
    is_stock: Callable[[Any], bool] = lambda value: False
    secret: bool = False
    secrets_in: Callable[[Any], Iterable[str]] | None = None  # of a given value that is secret only in parts
    remembered: bool = False  # a mark holds a digest of the declared value, as the resource does not show it
    may_be_forced: bool = False  # false only means "not asked for", so a cloud that turns it on overrides nothing
    described: bool = True  # false keeps it out of exports, of a deletion's diff and of what a replacement inherits
    option: bool = True  # false for a value that the kind derives and users cannot write
    is_progress: bool = False  # it tells how far another field's change has come, as a resize's confirmation does
    clearable: bool = False  # users write `false` for "none", which the kind gets as empty text
    unset: Unset | None = None  # only where `when_unset` cannot tell from the role and the type

    @cached_property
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

    @cached_property
    def api_name(self) -> str:
        return self.wire or self.name

    @property
    def result_names(self) -> tuple[str, ...]:
        """Results call a field by the API's name or the SDK's, which is one of its spellings."""
        return self.name, self.api_name, *self.aliases, f"is_{self.name}"

    @cached_property
    def compared(self) -> bool:
        return self.role in (Role.UPDATABLE, Role.FIXED)

    @cached_property
    def watched(self) -> bool:
        """Whether it can be changed by hand, and so is audited even while a declaration omits it."""
        if not self.option:
            return self.cloud_default is not None
        return self.role is Role.UPDATABLE or bool(self.unwatched)

    @cached_property
    def implied(self) -> Any:
        return self.cloud_default if self.default is None else self.default

    @property
    def usual(self) -> Any:
        """What a new resource has on most clouds if the option is omitted."""
        return self.type.load(None) if self.implied is None else self.implied

    def needs_replacement(self, wanted: Any, current: Any) -> bool:
        return self.fixed_when(wanted, current) if self.fixed_when else self.role is Role.FIXED

    def is_significant(self, value: Any) -> bool:
        """Whether a resource that is created without this value would turn out differently."""
        if not self.option or value is None:
            return False
        return self.required or (value not in ("", [], {}) if self.implied is None else value != self.implied)


class Note(Generic[T]):
    """A typed fact that a kind adds to a declaration's values for its own later use. Users neither write nor see it."""

    def __init__(self, name: str, default: T) -> None:
        self._key, self._default = f"note:{name}", default

    def of(self, values: Mapping[str, Any]) -> T:
        return cast(T, values.get(self._key, self._default))

    def set(self, fact: T) -> dict[str, Any]:
        """The entry to merge into the values."""
        return {self._key: fact}
