# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The types of a stack's options. A user gives files and values, and `Stack.complete` makes outlines of those."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ..._engine.errors import InvalidInput, quoted
from ..._engine.plan import HIDDEN
from ..._engine.schema.containers import ListOf, MapOf
from ..._engine.schema.values import Path, Text, Value
from ..api.marks import Tags
from ..api.rest import UUID
from .documents import as_json

NEW_SECRET = "(new secret)"


class StackName(Text):
    """Magnum has the same rule for a cluster, after which it may name a stack."""

    def parse(self, given: Any) -> str:
        text = super().parse(given)
        if text and not (re.fullmatch(r"[a-zA-Z][a-zA-Z0-9_.-]*", text) or UUID.fullmatch(text)):
            raise InvalidInput(f"{quoted(text)} must start with a letter, and hold only letters, digits and _ . -")
        return text


class StackTags(Tags):
    """Heat keeps an empty tag where an update removes the last one."""

    def load(self, observed: Any) -> list[str]:
        return list(filter(None, super().load(observed)))


class Location(Path):
    """A path or a URL, which Ansible must not expand."""

    shape = "str"


class Parameters(MapOf):
    def parse(self, given: Any) -> dict[str, Any]:
        """As in Heat, null leaves a parameter out."""
        is_mapping = isinstance(given, Mapping)
        parsed = super().parse({k: v for k, v in given.items() if v is not None} if is_mapping else given)
        return dict(as_json(parsed))

    def relevant(self, current: Any, wanted: Any) -> dict[str, Any]:
        """A value that the new template hides is a secret from now on."""
        return {name: HIDDEN if wanted.get(name) in (HIDDEN, NEW_SECRET) else one for name, one in current.items()}


class NewSecrets(Value):
    """The hidden values that a change sends, so that a saved plan binds them. A new stack's never differ."""

    def matches(self, wanted: Any, current: Any) -> bool:
        return not wanted["differ"]


def as_lines(outline: Mapping[str, str]) -> list[str]:
    return [f"{name} {digest}" for name, digest in outline.items()]


ENVIRONMENTS = ListOf(Location(), repeats=True)
PARAMETERS_TYPE = Parameters(Value())
