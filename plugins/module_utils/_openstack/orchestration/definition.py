# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""All that Heat builds a stack from, in a form that can be compared and shown without its contents."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..._engine.errors import InvalidInput
from ..._engine.marks import fingerprint
from ..._engine.plan import HIDDEN
from ..._engine.schema.values import Boolean, Resource
from ..api.cloud import OpenStack
from .documents import (
    DEFAULTS,
    PARAMETERS,
    REGISTRY,
    SINKS,
    Document,
    as_template,
    leaves,
    registry_with_files,
    section,
    with_files,
)
from .service import HEAT, stack_url
from .sources import Sources

Place = tuple[str, str]  # of a value: PARAMETERS or DEFAULTS, and the parameter's name

_MAY_ANSWER_NOTHING = replace(HEAT, answers_in_json=False)  # elsewhere an empty mapping is a flawed answer
_CLOUDFORMATION_TYPES = {"commadelimitedlist": "comma_delimited_list"}


@dataclass(frozen=True, eq=False)
class Definition:
    template: Document = field(default_factory=dict)
    environment: Document = field(default_factory=dict)  # without the parameters
    parameters: Document = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    unreadable: frozenset[Place] = frozenset()  # hidden values that are in Heat, and not known here

    def changed_by(self, sources: Sources) -> Definition:
        """What the task gives, and this definition's own for what it leaves out."""
        template = self.template if sources.template is None else sources.template
        environment = self.environment if sources.environment is None else sources.environment
        kept = {name: value for name, value in self.parameters.items() if name in section(template, PARAMETERS)}
        if sources.parameters is not None:
            others = kept.keys() - sources.parameters.keys() if sources.keeps_other_parameters else ()
            kept = {name: kept[name] for name in others}
        files = self.files if sources.template is None else {}
        if sources.template is not None and sources.environment is None:
            files = self._files_of_registry()
        unreadable = (
            (part, name)
            for part, name in self.unreadable
            if (name in kept if part == PARAMETERS else sources.environment is None)
        )
        parameters = kept | (sources.parameters or {})
        return Definition(template, environment, parameters, files | sources.files, frozenset(unreadable))

    def _files_of_registry(self) -> dict[str, str]:
        found: dict[str, str] = {}

        def note(name: str, base_url: str = "") -> str:
            if name in self.files and name not in found:
                found[name] = self.files[name]
                with_files(self.nested.get(name), note)
            return name

        registry_with_files(self.environment.get(REGISTRY, {}), note)
        return found

    def request(self, current: Definition | None = None) -> tuple[str, Document]:
        """The verb and body of an update. Only PATCH keeps values that cannot be sent again."""
        parameters, defaults = (
            {name: value for name, value in self.values(part).items() if (part, name) not in self.unreadable}
            for part in (PARAMETERS, DEFAULTS)
        )
        environment = self.environment | {DEFAULTS: defaults}
        body = {"template": self.template, "files": self.files, "environment": environment, PARAMETERS: parameters}
        if not (self.unreadable and current):
            return "PUT", body
        # PATCH merges, and null takes an entry out.
        environment[DEFAULTS] = dict.fromkeys(current.values(DEFAULTS).keys() - self.values(DEFAULTS).keys()) | defaults
        environment[REGISTRY] = _erasing(current.environment.get(REGISTRY, {}), environment.get(REGISTRY, {}))
        return "PATCH", body | {"clear_parameters": sorted(current.parameters.keys() - self.parameters.keys())}

    # Parameters.

    @cached_property
    def nested(self) -> dict[str, Document]:
        """The files that are templates."""
        return {name: template for name, text in self.files.items() if (template := as_template(text))}

    def values(self, part: str) -> Document:
        given = self.parameters if part == PARAMETERS else self.environment.get(DEFAULTS, {})
        return {name: value for name, value in given.items() if value is not None}

    @cached_property
    def _schemas(self) -> list[tuple[str, Document]]:
        sections = (section(template, PARAMETERS) for template in (self.template, *self.nested.values()))
        return [(name, schema) for one in sections for name, schema in one.items() if isinstance(schema, dict)]

    def type_of(self, name: str) -> str:
        types = (schema.get("type") or schema.get("Type") for other, schema in self._schemas if other == name)
        declared = str(next(types, "string")).lower()
        return _CLOUDFORMATION_TYPES.get(declared, declared)

    @cached_property
    def hidden(self) -> frozenset[str]:
        """The parameters that any of the templates hides. An older Heat shows their values all the same."""
        marked = ((name, schema.get("hidden") or schema.get("NoEcho")) for name, schema in self._schemas)
        return frozenset(name for name, flag in marked if flag and str(flag).lower() != "false")

    def hidden_values(self) -> dict[Place, Any]:
        return {
            (part, name): value
            for part in (PARAMETERS, DEFAULTS)
            for name, value in self.values(part).items()
            if name in self.hidden and (part, name) not in self.unreadable
        }

    def secret_texts(self) -> Iterator[str]:
        """What no message may repeat."""
        defaults = (schema.get("default") for name, schema in self._schemas if name in self.hidden)
        for value in (*self.hidden_values().values(), *defaults):
            yield from _texts(value)

    def shown_parameters(self) -> Document:
        return {
            name: HIDDEN if name in self.hidden else _typed(self.type_of(name), value)
            for name, value in self.values(PARAMETERS).items()
        }

    # Outlines. A template may hold secrets, so only digests are shown. A file counts by its contents and not by its
    # name, which other clients take from the folder that they ran in.

    def template_outline(self, salt: str) -> dict[str, str]:
        outline: dict[str, str] = {}
        for title, part in with_files(self.template, self._digest_of_file).items():
            named = {f"{title}.{name}": one for name, one in part.items()} if isinstance(part, dict) else {title: part}
            outline |= {name: _digest(salt, one) for name, one in named.items() if one is not None}
        return outline

    def environment_outline(self, salt: str) -> dict[str, str]:
        registry = registry_with_files(
            self.environment.get(REGISTRY, {}), lambda name, base: self._digest_of_file(name)
        )
        outline = {".".join(keys): _digest(salt, item) for keys, item in leaves(registry, REGISTRY)}
        for name, value in self.values(DEFAULTS).items():
            outline[f"{DEFAULTS}.{name}"] = HIDDEN if name in self.hidden else _digest(salt, value)
        if sinks := self.environment.get(SINKS):
            outline[SINKS] = _digest(salt, sinks)
        return outline

    @cached_property
    def _digests(self) -> dict[str, str]:
        return {}

    def _digest_of_file(self, name: str) -> str:
        """A name without a file is a URL that Heat fetches by itself."""
        if name in self.files and name not in self._digests:
            self._digests[name] = ""  # a template may include itself
            template = self.nested.get(name)
            self._digests[name] = fingerprint(with_files(template, self._digest_of_file) or self.files[name])
        return self._digests.get(name, name)


def _digest(salt: str, value: Any) -> str:
    return fingerprint(salt, value, digits=10)


def _erasing(current: Document, wanted: Document) -> Document:
    inner = {key: _erasing(item, wanted.get(key) or {}) for key, item in current.items() if isinstance(item, dict)}
    return dict.fromkeys(current) | wanted | inner


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, (dict, list)):
        items = value.values() if isinstance(value, dict) else value
        yield from (text for item in items if isinstance(item, (str, dict, list)) for text in _texts(item))
    elif value is not None and not isinstance(value, bool):
        yield str(value)


def _typed(parameter_type: str, value: Any) -> Any:
    """The value that Heat makes of it. Heat stores what it was sent, and its own client sends everything as text."""
    with suppress(ValueError, TypeError, InvalidInput):
        if parameter_type == "number":
            return int(value) if str(value).lstrip("-").isdecimal() else float(value)
        if parameter_type == "boolean":
            return Boolean().parse(value)
        if parameter_type == "json":
            return json.loads(value)
        if parameter_type == "comma_delimited_list":
            return list(map(str, value)) if isinstance(value, list) else str(value).split(",") if value != "" else []
        return str(value)
    return value


def read_definition(cloud: OpenStack, stack: Resource) -> Definition:
    def read() -> Definition:
        template, stored = (dict(cloud.get(HEAT, stack_url(stack, part))) for part in ("template", "environment"))
        # Heat enters each nested template in the registry under its own name.
        registry = {key: item for key, item in (stored.get(REGISTRY) or {}).items() if key != item}
        environment = {REGISTRY: registry, DEFAULTS: stored.get(DEFAULTS) or {}, SINKS: stored.get(SINKS) or []}
        files = cloud.get(_MAY_ANSWER_NOTHING, stack_url(stack, "files"))
        shown = Definition(template, environment, stored.get(PARAMETERS) or {}, dict(files))
        return replace(shown, unreadable=frozenset(shown.hidden_values()))

    return cloud.store.once(("stack definition", stack["id"]), read)
