# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Remembers what a resource was asked to be, where the resource itself cannot show that.

- A server holds its image's id, and the image's name may since have passed to a newer one.
- User data cannot be read back.
- The cloud may override a value, as when Cinder falls back to another zone.

In each case a mark holds a digest of the declared value with the value that it led to. While both are as they were,
the field does not differ. A run that does not wait never sees that value, so it marks the rounding that may come.
"""

from __future__ import annotations

import hashlib
import re
import secrets
from typing import Any

from ..cloud import Cloud
from ..kind import Kind
from ..marks import ASKED, KEY, Marks, fingerprint
from ..schema.declaration import FOLLOW_IMAGE
from ..schema.fields import Field, Role
from ..schema.pending import is_pending
from ..schema.references import Link
from ..schema.values import Resource, Values
from .differences import warn_unchecked
from .identity import has_key
from .item import Item
from .resolver import created_at

_NOTHING = "none"  # the option was left out
_ARCHIVED = re.compile(r"\d{4}-?\d\d|deprecated|archived|obsolete|\bold\b", re.IGNORECASE)
_SALT_DIGITS = 8
_ROUNDS = 10_000  # user data may hold a password, and more people can read a mark than can read user data


def asked_mark(field: Field, declared: Any, outcome: Any) -> Marks:
    return {ASKED + field.name: fingerprint(declared, outcome, digits=12)}


def _secret_digest(text: str, salt: str) -> str:
    return salt + hashlib.pbkdf2_hmac("sha256", text.encode(), salt.encode(), _ROUNDS).hex()[:16] if text else _NOTHING


def marks_for_creation(item: Item) -> Marks:
    marks: Marks = {}
    for field in (field for field in item.kind.fields if field.remembered):
        declared = item.declaration.values.get(field.name)
        if field.role is Role.CREATE_ONLY:
            marks[ASKED + field.name] = _secret_digest(declared or "", secrets.token_hex(_SALT_DIGITS // 2))
        elif declared and item.declaration.present and item.declared and not is_pending(item.values.get(field.name)):
            marks |= asked_mark(field, declared, item.values.get(field.name))
    for field in (field for field in item.kind.fields if field.name in item.values and not item.declaration.wait):
        asked = item.values[field.name]
        if field.rounded and not is_pending(asked) and field.rounded(asked) != asked:
            marks |= asked_mark(field, asked, field.rounded(asked))
    return marks


def unreadable_differences(kind: Kind[Any], resource: Resource, values: Values) -> dict[Field, bool]:
    """For each declared field that only its mark can tell of, whether it differs."""
    marks = kind.marks(resource)
    fields = (f for f in kind.fields if f.remembered and f.role is Role.CREATE_ONLY and f.name in values)
    return {
        field: mark != _secret_digest(values[field.name], mark[:_SALT_DIGITS])
        for field in fields
        if (mark := marks.get(ASKED + field.name))
    }


def without_met_requests(cloud: Cloud, item: Item, resource: Resource) -> Values:
    """The item's values, without those that the resource was built from though it shows others."""
    marks, values = item.kind.marks(resource), dict(item.values)
    for field in (field for field in item.kind.fields if field.name in values and field.name in item.observed):
        declared, observed = values[field.name], item.observed[field.name]
        if not (field.remembered or ASKED + field.name in marks) or (
            field.remembered and values.get(FOLLOW_IMAGE.name)
        ):
            continue
        mark = asked_mark(field, declared, observed)
        if mark.items() <= marks.items():
            del values[field.name]
        elif marks.keys().isdisjoint(mark) and observed and _was_refreshed(cloud, resource, declared, observed):
            del values[field.name]
            if cloud.kinds[observed.kind].lookup(cloud.as_found(), observed.id, {}):
                item.new_marks |= mark
            else:
                reason = f"It was built from {observed.id}, which is gone, so the name of that image is not known."
                warn_unchecked(cloud, item, field, reason)
    return values


def _was_refreshed(cloud: Cloud, resource: Resource, name: str, image: Link) -> bool:
    """For a resource without the mark: whether its image had this name until a newer one took it.

    Providers then delete the old image, hide it, or put a date after its name.
    """
    kind = cloud.kinds[image.kind]
    current = [] if is_pending(name) else kind.lookup(cloud, name, {})
    if len(current) != 1 or current[0]["id"] == image.id:
        return False
    former = kind.lookup(cloud.as_found(), image.id, {})
    is_newer = is_pending(current[0]["id"]) or created_at(current[0]) >= created_at(resource)
    return is_newer and all(_is_archived_as(one, name) for one in former)


def _is_archived_as(image: Resource, name: str) -> bool:
    suffix = image["name"].removeprefix(name)
    return suffix != image["name"] and (not suffix or _ARCHIVED.search(suffix) is not None)


def backfill(item: Item, resource: Resource) -> Marks:
    """The marks that a resource of an earlier release lacks, or that are out of date, where it is as declared."""
    marks = item.kind.marks(resource)
    missing: Marks = {}
    for field in (f for f in item.kind.fields if f.remembered and f.name in item.values and f.name in item.observed):
        mark = asked_mark(field, item.declaration.values.get(field.name), item.observed[field.name])
        if field.name not in item.differences and (mark.keys() <= marks.keys() or (has_key(item) and KEY not in marks)):
            missing |= mark
    return missing
