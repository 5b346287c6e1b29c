# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Templates and environments as data: how they are parsed, and where they name other files."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from ..._engine.errors import InvalidInput

try:
    import yaml
except ImportError:  # the provider reports a missing library before any file is read
    yaml = None  # type: ignore[assignment]

Document = dict[str, Any]

MOST_BYTES = 10 << 20  # of one file; Heat's own default for a whole request is a tenth of this
PARAMETERS, DEFAULTS, REGISTRY, SINKS = "parameters", "parameter_defaults", "resource_registry", "event_sinks"

_VERSION_KEYS = ("heat_template_version", "HeatTemplateFormatVersion", "AWSTemplateFormatVersion")
_TEMPLATE_ENDINGS = (".yaml", ".template")
_NO_FILES_IN_REGISTRY = ("hooks", "restricted_actions")


@cache
def _loader() -> Any:
    """As in Heat, a date stays text, since a template's version looks like one."""
    loader: Any = type("Loader", (yaml.SafeLoader,), {})
    loader.add_constructor("tag:yaml.org,2002:timestamp", yaml.SafeLoader.construct_yaml_str)
    return loader


def parse(text: str) -> Document:
    """What Heat will have stored of a JSON or YAML mapping. No error quotes the text, which may hold passwords."""
    text = text.removeprefix("\ufeff")
    try:
        try:
            document = json.loads(text)
        except ValueError:
            document = as_json(yaml.load(text, _loader()))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise InvalidInput(f"is not valid YAML{f' at line {mark.line + 1}' if mark else ''}.") from None
    except RecursionError:
        raise InvalidInput("is nested too deeply.") from None
    if not isinstance(document, (dict, type(None))):
        raise InvalidInput(f"must hold a mapping, not {type(document).__name__}.")
    return document or {}


def as_json(value: Any) -> Any:
    """The value with text for keys. It is measured on the way, as YAML's aliases let a short file be endless."""
    pieces, size = [], 0
    try:
        for piece in json.JSONEncoder(default=str).iterencode(value):
            pieces.append(piece)
            if (size := size + len(piece)) > MOST_BYTES:
                raise InvalidInput(f"expands to more than the limit of {MOST_BYTES} bytes.")
    except (TypeError, ValueError):
        raise InvalidInput("holds what JSON cannot, such as an alias of itself.") from None
    return json.loads("".join(pieces))


def is_template(document: Document) -> bool:
    return any(key in document for key in _VERSION_KEYS)


def as_template(text: str) -> Document | None:
    """None for any other file, such as a script."""
    if any(key in text for key in _VERSION_KEYS):
        with suppress(InvalidInput):
            return document if is_template(document := parse(text)) else None
    return None


def section(template: Document, name: str) -> Document:
    """CloudFormation's templates spell their keys with a capital."""
    found = template.get(name) or template.get(name.capitalize())
    return found if isinstance(found, dict) else {}


def names_template(text: str) -> bool:
    return text.endswith(_TEMPLATE_ENDINGS)


def with_files(node: Any, change: Callable[[str], str]) -> Any:
    """A copy of a template, or a part of one, in which `change` has replaced the name of each file."""
    if isinstance(node, list):
        return [with_files(item, change) for item in node]
    if not isinstance(node, dict):
        return node
    return {key: change(item) if _is_file(key, item) else with_files(item, change) for key, item in node.items()}


def _is_file(key: str, item: Any) -> bool:
    return isinstance(item, str) and (key == "get_file" or (key == "type" and names_template(item)))


def registry_with_files(registry: Document, change: Callable[[str, str], str], base_url: str = "") -> Document:
    """Likewise for a resource registry. `change` also gets the `base_url` that holds there."""
    base_url = str(registry.get("base_url") or base_url)
    changed: Document = {}
    for key, item in registry.items():
        is_file = isinstance(item, str) and "::" not in item and key not in _NO_FILES_IN_REGISTRY
        if isinstance(item, dict):
            changed[key] = registry_with_files(item, change, base_url)
        elif key != "base_url":
            changed[key] = change(item, base_url) if is_file else item
    return changed


def leaves(mapping: Mapping[str, Any], *above: str) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, item in mapping.items():
        if isinstance(item, dict):
            yield from leaves(item, *above, key)
        elif item is not None:
            yield (*above, key), item


def calls(node: Any, function: str) -> Iterator[list[Any]]:
    """The arguments of each use of a template function."""
    if isinstance(node, dict) and node.keys() == {function}:
        yield arguments_of(node[function])
    for item in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from calls(item, function)


def arguments_of(given: Any) -> list[Any]:
    return given if isinstance(given, list) and given else [given]
