# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a server hands to cloud-init."""

from __future__ import annotations

import base64
from typing import Any

from ...._engine.errors import InvalidInput, unless_refused
from ...._engine.schema.fields import Field, Role
from ...._engine.schema.values import Resource, Text, Values
from ...._engine.traits import StackView, Unwatched
from ...api.cloud import OpenStack
from .states import history

_LONGEST = 65535 // 4 * 3  # bytes that fit Nova's limit once encoded


class _UserData(Text):
    def parse(self, given: Any) -> str:
        if isinstance(given, (dict, list)):
            raise InvalidInput("must be text. To send a mapping or a list as JSON, pass it through `to_json`.")
        return super().parse(given)


FIELD = Field(
    "userdata",
    _UserData(longest=_LONGEST, free=True),
    "User data for cloud-init, as text. Pass a mapping through C(to_json).",
    Role.CREATE_ONLY,
    secret=True,
    remembered=True,
    unwatched="A rebuild can set it, and it cannot be read back.",
)


def check(values: Values) -> None:
    if (length := len(values.get("userdata", "").encode())) > _LONGEST:
        raise InvalidInput(f"userdata: is {length} bytes long; Nova's limit is {_LONGEST}.")


def for_boot(values: Values) -> str:
    return base64.b64encode(values.get("userdata", "").encode()).decode()


def implied(cloud: OpenStack, server: Resource, values: Values, stack: StackView) -> Values:
    """The mark tells of the user data that the server was created with, which a rebuild may have replaced."""
    if FIELD.name not in values or not stack.is_thorough:  # only its history tells, at a request for each server
        return {}
    with unless_refused():
        if all(one["action"] != "rebuild" for one in history(cloud, server)):
            return {}
    return {FIELD.name: Unwatched("A rebuild may have replaced it, and it cannot be read back.")}
