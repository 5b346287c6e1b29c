# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A node's `driver_info`, whose passwords Ironic never shows.

A declaration keeps them apart in `driver_passwords`, and has stars in their place, as Ironic's answers do. A salted
digest beside them tells whether the declared ones are those that were last written.
"""

from __future__ import annotations

import hashlib
import re
import secrets
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from ..._engine.errors import InvalidInput, joined, quoted
from ..._engine.marks import fingerprint
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field
from ..._engine.schema.values import Resource, Value, Values, without
from ..api.cloud import OpenStack, path
from .base import patch
from .values import STARS, Document, masked, secrets_in

DIGEST = "plumbline_digest"  # a stored format; Ironic cannot patch a key that has a dot
_SALT_DIGITS = 16
_ROUNDS = 200_000
_GROUPS = ("power", "deploy", "management", "console")
_REDACTED = "** Redacted"


@lru_cache(maxsize=256)
def _digest(text: str, salt: str) -> str:
    return salt + hashlib.pbkdf2_hmac("sha256", text.encode(), salt.encode(), _ROUNDS).hex()[:12]


def _with_digest(passwords: Values) -> Values:
    return passwords | {DIGEST: _digest(fingerprint(passwords, digits=64), secrets.token_hex(_SALT_DIGITS // 2))}


class _DriverInfo(Document):
    def parse(self, given: Any) -> dict[str, Any]:
        flat: Values = {}
        for key, item in super().parse(given).items():
            flat |= super().parse(item) if key in _GROUPS and isinstance(item, Mapping) else {key: item}
        for key in (key for key in flat if not re.fullmatch(r"[\w-]+", key)):
            start = re.split(r"[^\w-]", key)[0]  # the rest may be a password that lacks the space before it
            raise InvalidInput(f"the key that starts with {quoted(start)} may hold only letters, digits, - and _.")
        return without(flat, DIGEST)

    def load(self, observed: Any) -> dict[str, Any]:
        return dict(masked(without(super().load(observed), DIGEST)))


class _Passwords(Value):
    """Its current value is the whole of `driver_info`. A cloud's policy may show passwords after all."""

    def matches(self, wanted: Any, current: Any) -> bool:
        hidden = {key for key in wanted if STARS in str(current.get(key))}
        if any(current.get(key) != wanted[key] for key in wanted.keys() - hidden):
            return False
        stored = str(current.get(DIGEST, ""))
        return not hidden or stored == _digest(fingerprint(wanted, digits=64), stored[:_SALT_DIGITS])


def _blind_spot(wanted: Values, current: Values) -> str:
    if not any(_is_masked(current.get(key)) for key in wanted):
        return ""
    return "Ironic hides them, so only a digest of those last written here is compared. A change by hand goes unseen."


class _Facet(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        info = resource.get("driver_info") or {}
        return {} if str(info.get("content")).startswith(_REDACTED) else {field.name: info for field in fields}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        """Key by key, as the whole would put stars in place of a password that is to stay."""
        changes: Values = {}
        if "driver_info" in delta.changed:
            wanted, current = delta.changed["driver_info"], delta.current["driver_info"]
            changes |= dict.fromkeys(current.keys() - wanted.keys())
            changes |= {key: item for key, item in wanted.items() if item != current.get(key) and not _is_masked(item)}
        if "driver_passwords" in delta.changed:
            changes |= _with_digest(delta.changed["driver_passwords"])
        patch(cloud, path("nodes", resource["id"]), {f"driver_info/{key}": item for key, item in changes.items()})


_FACET = _Facet()
FIELDS = (
    Field(
        "driver_info",
        _DriverInfo(),
        "The exact settings of the driver, such as the BMC's address and password. Mappings under C(power), "
        "C(deploy), C(management) and C(console) are flattened. Passwords and keys appear in no result or diff, and "
        "V(******) leaves one as it is.",
        facet=_FACET,
        secrets_in=secrets_in,
        unwatched="Without it, nothing can reach the node.",
    ),
    Field(
        "driver_passwords",
        _Passwords(),
        "Its secrets.",
        facet=_FACET,
        blind_spot=_blind_spot,
        secret=True,
        option=False,
        described=False,
    ),
)


def _is_masked(item: Any) -> bool:
    return STARS in str(item)


def split(values: Values) -> Values:
    """The values with the secrets moved out of `driver_info`."""
    if "driver_info" not in values:
        return values
    given, shown = values["driver_info"], masked(values["driver_info"])
    passwords = {key: item for key, item in given.items() if item != shown[key] and not _is_masked(item)}
    return values | {"driver_info": shown} | ({"driver_passwords": passwords} if passwords else {})


def completed(values: Values, node: Resource | None) -> Values:
    if "driver_info" not in values:  # it may be among `ignore_changes`
        return without(values, "driver_passwords")
    held = (node or {}).get("driver_info", {})
    known = {*values.get("driver_passwords", ()), *held}
    unknown = [key for key, item in values["driver_info"].items() if _is_masked(item) and key not in known]
    if unknown and not str(held.get("content")).startswith(_REDACTED):
        raise InvalidInput(f"driver_info: {joined(unknown)} holds only the stars that Ironic shows for a secret.")
    return values


def for_creation(values: Values) -> Values:
    passwords = values.get("driver_passwords")
    return dict(values.get("driver_info", {}) | (_with_digest(passwords) if passwords else {}))
