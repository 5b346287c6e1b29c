# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Reads YAML and JSON more strictly than their parsers, which drop or change some input without a word."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from .errors import InvalidInput
from .files import read_text

try:
    import yaml
except ImportError:  # each cloud reports a missing library before it reads a file
    yaml = None  # type: ignore[assignment]

_TAG = "tag:yaml.org,2002:"


def read_credentials(path: str, most_bytes: int, *, has_booleans: bool) -> Any:
    """The contents of a YAML or JSON file. No error quotes its text, as any of it may be a password.

    Numbers and dates stay text as written: a password 007 is not 7. Without `has_booleans`, so do `yes` and `off`.
    """
    text = read_text(path, most_bytes)
    try:
        try:  # JSON first, as it may be indented with tabs, which YAML refuses
            return json.loads(text, parse_int=str, parse_float=str, object_pairs_hook=_json_object)
        except json.JSONDecodeError as error:
            if path.endswith(".json") and text.strip():
                raise InvalidInput(f"is not valid JSON at line {error.lineno}: {error.msg}.") from None
        return _load_yaml(text, ("int", "float", "timestamp", "value", *(() if has_booleans else ("bool",))))
    except InvalidInput as error:
        problem = str(error)
    except yaml.MarkedYAMLError as error:
        problem = _syntax_problem(error, text)
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        problem = f"has a control character at line {line}. Save it as UTF-8 text."
    except RecursionError:
        problem = "is nested too deeply."
    raise InvalidInput(f"{path} {problem}")


def mappings(document: Any) -> Iterator[Any]:
    """Each mapping node of a composed YAML document, once however many aliases it has."""
    waiting, seen = [document], set()
    while waiting:
        node = waiting.pop()
        if isinstance(node, yaml.CollectionNode) and node not in seen:
            seen.add(node)
            if isinstance(node, yaml.MappingNode):
                yield node
                waiting += (value for key, value in reversed(node.value))
            else:
                waiting += reversed(node.value)


def duplicate_keys(document: Any) -> Iterator[tuple[str, int, int]]:
    """Each key that a mapping repeats, with its first line and its later one. A parser keeps only the last value."""
    for mapping in mappings(document):
        lines: dict[str, int] = {}
        for key in (key for key, value in mapping.value if isinstance(key, yaml.ScalarNode)):
            if key.value in lines and key.tag != f"{_TAG}merge":
                yield key.value, lines[key.value], key.start_mark.line + 1
            lines.setdefault(key.value, key.start_mark.line + 1)


def _json_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if any(count > 1 for count in Counter(key for key, value in pairs).values()):
        raise InvalidInput("gives a key twice. Keep one.")
    return dict(pairs)


def _load_yaml(text: str, types_kept_as_text: tuple[str, ...]) -> Any:
    events = []  # kept from the one pass, as every task pays for parsing clouds.yaml
    as_text = {f"{_TAG}{name}": yaml.SafeLoader.construct_yaml_str for name in types_kept_as_text}

    class Loader(yaml.SafeLoader):
        yaml_constructors = yaml.SafeLoader.yaml_constructors | as_text

        def get_event(self) -> Any:
            events.append(super().get_event())  # type: ignore[no-untyped-call]
            return events[-1]

    loader: Any = Loader(text)
    document = loader.get_single_node()
    _refuse_dropped_words(events)
    if duplicate := next(duplicate_keys(document), None):
        raise InvalidInput(f"gives a key twice, at lines {duplicate[1]} and {duplicate[2]}. Keep one.")
    return loader.construct_document(document) if document else None


def _refuse_dropped_words(events: list[Any]) -> None:
    """YAML takes the first word of the password `&one two` for an anchor, and that of `!one two` for a tag."""
    used_anchors = {None, *(event.anchor for event in events if isinstance(event, yaml.AliasEvent))}
    for event in events:
        if isinstance(event, yaml.ScalarEvent) and (
            event.anchor not in used_anchors or event.tag not in (None, f"{_TAG}str")
        ):
            mark: Any = event.start_mark
            raise InvalidInput(f"has a value at line {mark.line + 1} that starts with ! or &. Put quotes around it.")


def _syntax_problem(error: Any, text: str) -> str:
    lines = [mark.line + 1 for mark in (error.problem_mark, error.context_mark) if mark]
    place = f"line {lines[0]}" + (f", in what starts at line {lines[1]}" if len(set(lines)) > 1 else "")
    advice = "Check the indentation, and put quotes around a value with special characters."
    if "\\t" in str(error.problem) or "\xa0" in text:
        advice = "Use spaces instead of tabs or no-break spaces."
    return f"is not valid YAML at {place}. {advice}"
