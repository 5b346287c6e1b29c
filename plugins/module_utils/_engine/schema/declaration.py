# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a user asks of one resource, checked and in canonical form."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, cast

from ..errors import InvalidInput, concerning, quoted
from ..kind import Kind
from ..marks import fingerprint
from .containers import ListOf, Struct
from .fields import Field, Role, Unset
from .pending import without_serials_in
from .templates import Attribute, Template
from .values import Boolean, Integer, Text, Values, suggestion

DEFAULT_TIMEOUT = 180

STATE = Field(
    "state", Text(("present", "absent")), "Whether the resource should exist.", Role.SETTING, default="present"
)
ALLOW_REPLACE = Field(
    "allow_replace",
    Boolean(),
    "Delete and recreate a resource that differs in what cannot change in place, or that has failed. "
    "The new one keeps whatever the task leaves out. "
    "Without it such a difference fails the task, and check mode reports a C(replace) with a blocker.",
    Role.SETTING,
    default=False,
)
WAIT = Field("wait", Boolean(), "Wait until the resource is ready, or gone.", Role.SETTING, default=True)
TIMEOUT = Field(
    "timeout",
    Integer(least=1),
    "Seconds allowed for reading the cloud, and again for changing each resource, retries and waits included.",
    Role.SETTING,
    default=DEFAULT_TIMEOUT,
)
CONCURRENCY = Field("concurrency", Integer(1, 64), "How many resources change at once.", Role.SETTING, default=16)
TWIN_ID = Field(
    "twin_id",
    Text(longest=36),
    "Tells an entry from others with the same name. References may use it in place of the name.",
    Role.SETTING,
    unset=Unset.REFUSED,
)
MARKED_BY = Field(
    "marked_by",
    Text(),
    "The mark of another topology, whose resource this entry may manage, and gets once that topology lets go of it.",
    Role.SETTING,
)
ADOPT = Field("adopt", Boolean(), "Make a resource that exists the topology's own.", Role.SETTING, default=False)
PROTECT_OPTION = Field(
    "protect",
    Boolean(),
    "V(true) is kept as a mark. Nothing in the collection then deletes or replaces the resource, until an earlier run "
    "has set V(false).",
    Role.SETTING,
)
IGNORE_CHANGES = Field(
    "ignore_changes",
    ListOf(Text()),
    "Options that are used on creation, and never compared or audited.",
    Role.SETTING,
)
FOLLOW_IMAGE = Field(
    "follow_image",
    Boolean(),
    "Whether a newer image under the declared name is a difference. Without it, only new resources get that image.",
    Role.SETTING,
)
RENAMED_FROM = Field(
    "renamed_from",
    Text(),
    "Its former name. A resource of that name is renamed in place, unless one has the new name already.",
    Role.SETTING,
)
_STEERING = (
    RENAMED_FROM,
    STATE,
    ALLOW_REPLACE,
    WAIT,
    TIMEOUT,
    TWIN_ID,
    MARKED_BY,
    ADOPT,
    PROTECT_OPTION,
    IGNORE_CHANGES,
)


@dataclass(frozen=True, eq=False)
class Declaration:
    kind: Kind[Any]
    values: Values
    present: bool = True
    allow_replace: bool = False
    wait: bool = True
    timeout: float = DEFAULT_TIMEOUT
    twin_id: str | None = None
    marked_by: str | None = None
    renamed_from: str | None = None
    adopt: bool = False
    protect: bool | None = None
    ignore_changes: Collection[str] = ()
    is_explicit: bool = False  # the deletion or replacement is asked of this very resource, so its data may go
    is_entry: bool = True  # false for a pool's machine, which no entry names
    warm_up: float = 0  # seconds for which it runs, once it is ready, before any update such as stopping it
    origin: str = ""  # where the user wrote it, such as "entry 3"
    template: Template | None = None  # where its options refer to attributes of other entries
    unfilled: Declaration | None = None  # itself as it was before those were put in

    @cached_property
    def label(self) -> str:
        return without_serials_in(self.kind.label(self.values)) or self.twin_id or ""

    @cached_property
    def key(self) -> Values:
        """The options that find the resource, as the user wrote them."""
        scope = {
            f.name: self.values[f.name] for f in self.kind.fields if f.role is Role.SCOPE and f.name in self.values
        }
        return scope | self.kind.identity(self.values)

    @cached_property
    def key_digest(self) -> str:
        return fingerprint(self.key, self.twin_id)

    @cached_property
    def former(self) -> Declaration | None:
        """The declaration as it was before `renamed_from`."""
        name = self.renamed_from
        return replace(self, values=self.values | {"name": name}, renamed_from=None) if name else None

    def filled(self, known: Mapping[Attribute, str]) -> Declaration:
        """The declaration with these attributes in place of its references to them."""
        values = declare(self.kind, cast(Template, self.template).filled(known)).values
        return replace(self, values=values, unfilled=self)

    def __str__(self) -> str:
        return f"{self.kind.name} {quoted(self.label or self.twin_id or '')}" + (
            f" ({self.origin})" if self.origin else ""
        )


@lru_cache(maxsize=None)  # noqa: UP033 (one entry a kind)
def _options(kind: Kind[Any]) -> Struct:
    return Struct((*kind.fields, *(field for field in _STEERING if field.name not in kind.field)))


def declare(kind: Kind[Any], options: Any, inherited: Mapping[str, Any] | None = None, origin: str = "") -> Declaration:
    """Check one task's or one entry's options. `inherited` steers it where it does not say otherwise."""
    given = _options(kind).parse(options)
    values = kind.prepare(dict(given))
    is_explicit = values.get(STATE.name) == "absent" or values.get(ALLOW_REPLACE.name, False)
    steering = {f.name: values.pop(f.name, (inherited or {}).get(f.name, f.default)) for f in _STEERING}
    # Clouds leave their own by-products nameless, so an empty variable would otherwise select a server's root disk.
    if values.get("name") == "" and kind.field["name"].required and not steering[TWIN_ID.name]:
        raise InvalidInput("name: must not be empty. For a resource without a name, give its id.")
    if steering[PROTECT_OPTION.name] and not kind.can_be_protected:
        raise InvalidInput("protect: this kind of resource cannot carry a mark, so it cannot be protected.")
    if steering[RENAMED_FROM.name] and not (kind.is_renamable and values.get("name")):
        raise InvalidInput("renamed_from: this kind of resource cannot be renamed.")
    with concerning(IGNORE_CHANGES.name):
        names = steering[IGNORE_CHANGES.name] or ()
        steering[IGNORE_CHANGES.name] = frozenset(
            _ignorable(kind, name, given.keys() - values.keys()) for name in names
        )
    present = steering.pop(STATE.name) == "present"
    return Declaration(kind, values, present=present, is_explicit=is_explicit, origin=origin, **steering)


def _ignorable(kind: Kind[Any], text: str, folded: Collection[str]) -> str:
    """The name of a field, given any of its spellings. `template.userdata` names an option of a pool's machines."""
    spelling, dot, inner = text.partition(".")
    fields = {
        name: field for field in kind.fields if field.option or field.watched for name in (field.name, *field.aliases)
    }
    if spelling not in fields:
        raise InvalidInput(f"{quoted(text)} is no option.{suggestion(spelling, fields)}")
    field = fields[spelling]
    if field.role in (Role.KEY, Role.SCOPE):
        raise InvalidInput(f"{field.name} finds the resource, so it cannot be ignored.")
    if field.name in folded:
        raise InvalidInput(f"{field.name} is only another way to give an option. Name that one, as diffs do.")
    if dot and field.name != "template":
        raise InvalidInput(f"{quoted(text)}: only a whole option can be ignored.")
    return field.name + dot + inner
