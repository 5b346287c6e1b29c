# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""YAML as nodes that know their place in the text. An alias is the very node that it refers to."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import yaml

from ...module_utils._engine.errors import InvalidInput

MOST_LEVELS = 100
MOST_VALUES = 500_000  # with aliases written out

_LINE_BREAK = re.compile("\r\n|[\r\n\x85\u2028\u2029]")
LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # Ansible's own choice; only libyaml allows tabs


class Unparsable(InvalidInput):
    def __init__(self, why: str, line: int = 1) -> None:
        super().__init__(why)
        self.line = line


@dataclass(eq=False)
class Node:
    start: int
    end: int  # of its last character, without the comments that follow
    line: int
    anchor: str | None = None
    tag: str | None = None
    text: str | None = None  # a scalar's
    style: str = ""  # a scalar's quote or block sign
    is_mapping: bool = False
    is_flow: bool = False
    children: list[Node] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)  # where each child ends here, which for an alias is not its own end
    size: int = 1
    height: int = 1

    @property
    def items(self) -> list[Node]:
        return [] if self.is_mapping else self.children

    def entries(self) -> Iterator[Entry]:
        """A mapping's entries with those that `<<` merges in. Of two with one name, the later counts."""
        pairs = zip(self.children[::2], self.children[1::2], self.ends[1::2], strict=True) if self.is_mapping else ()
        own = [Entry(self, *pair) for pair in pairs]
        for merge in (entry.value for entry in own if entry.name == "<<"):
            for merged in reversed(merge.items or [merge]):
                yield from merged.entries()
        yield from (entry for entry in own if entry.name != "<<")

    def __getitem__(self, name: str) -> Node:
        """The value under a key, or else a node that holds nothing."""
        return self._values.get(name, NOTHING)

    @cached_property
    def _values(self) -> dict[str, Node]:
        return {entry.name: entry.value for entry in self.entries()}

    def __bool__(self) -> bool:
        return self is not NOTHING


class Entry(NamedTuple):
    mapping: Node
    key: Node
    value: Node
    end: int

    @property
    def name(self) -> str:
        return self.key.text or ""


NOTHING = Node(0, 0, 0)


def parse(text: str) -> list[Node]:
    """One node for each document. Unlike PyYAML's composer, it keeps anchors and cannot overflow the stack."""
    try:
        return _compose(text)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise Unparsable(f"It is not valid YAML: {error.problem}.", line) from None
    except yaml.YAMLError:
        raise Unparsable("It holds a control character, which YAML does not allow.") from None


def starts_of_lines(text: str) -> list[int]:
    """As YAML counts lines, and then the end of the text."""
    return [0, *(found.end() for found in _LINE_BREAK.finditer(text)), len(text)]


def _compose(text: str) -> list[Node]:
    line_starts = starts_of_lines(text)

    def place(mark: Any) -> tuple[int, int]:
        return line_starts[mark.line] + mark.column, mark.line + 1

    unfinished, anchored = [Node(0, 0, 0)], dict[str, Node]()
    for event in yaml.parse(text, LOADER):
        (start, line), end = place(event.start_mark), place(event.end_mark)[0]
        if isinstance(event, yaml.CollectionStartEvent):
            shape: dict[str, Any] = {"is_mapping": isinstance(event, yaml.MappingStartEvent)}
            unfinished.append(Node(start, end, line, event.anchor, is_flow=bool(event.flow_style), **shape))
            _check_size(len(unfinished), 0, line)
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            node = unfinished.pop()
            node.end = end = end if node.is_flow else node.ends[-1]
        elif isinstance(event, yaml.ScalarEvent):
            node = Node(start, end, line, event.anchor, event.tag, event.value, event.style or "")
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchored:
                raise Unparsable(f"The alias *{event.anchor} has no anchor before it.", line)
            node = anchored[event.anchor]
        else:
            continue
        if node.anchor:
            anchored[node.anchor] = node
        _adopt(unfinished[-1], node, end)
    return unfinished[0].children


def _adopt(parent: Node, child: Node, end: int) -> None:
    parent.children.append(child)
    parent.ends.append(end)
    parent.size += child.size
    parent.height = max(parent.height, child.height + 1)
    _check_size(parent.height, parent.size, child.line)


def _check_size(levels: int, values: int, line: int) -> None:
    if levels > MOST_LEVELS:
        raise Unparsable(f"It is nested deeper than the limit of {MOST_LEVELS} levels.", line)
    if values > MOST_VALUES:
        raise Unparsable(f"With its aliases written out, it exceeds the limit of {MOST_VALUES} values.", line)
