# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Narrows a run to some of a topology's entries, and to what those need."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..cloud import Cloud
from ..errors import InvalidInput, quoted
from ..kind import Kind
from ..marks import KEY
from ..schema.declaration import Declaration
from ..schema.pending import has_pending
from ..schema.values import suggestion
from .entry_index import EntryIndex, Name, names_of, references_of
from .item import Item
from .patterns import matches_any
from .survey import Found


@dataclass(frozen=True)
class Selection:
    patterns: Sequence[str]  # each KIND.NAME
    entries: Sequence[Declaration]  # all of the topology's

    def _names(self, declaration: Declaration, patterns: Iterable[str]) -> bool:
        names = (declaration.label, declaration.values.get("name"), declaration.twin_id)
        return matches_any(patterns, declaration.kind.name, *names)

    @cached_property
    def _unlisted_patterns(self) -> list[str]:
        return [pattern for pattern in self.patterns if not any(self._names(one, [pattern]) for one in self.entries)]

    def declarations(self, *, prunes: bool, destroys: bool) -> list[Declaration]:
        """The named entries, and unless they are destroyed all that they need, in the file's order."""
        if self._unlisted_patterns and not prunes:
            raise self._no_match(self._unlisted_patterns[0], " To delete what is no longer listed, also set `prune`.")
        chosen = {one for one in self.entries if self._names(one, self.patterns)}
        index, unseen = EntryIndex(self.entries), [] if destroys else list(chosen)
        visited: set[tuple[Name, tuple[str, ...]]] = set()
        while unseen:
            new = set(_needs(index, unseen.pop(), visited)) - chosen
            chosen |= new
            unseen += new
        return [one for one in self.entries if one in chosen]

    def picks(self, cloud: Cloud, found: Found) -> bool:
        """Whether a prune may take the resource: a pattern names it, and it is no entry's, nor a part of one."""
        kind, key = found.kind, found.kind.marks(found.resource).get(KEY)
        if not self._unlisted_patterns or kind in self._found_by_attributes:
            return False
        is_entrys = kind.mark_store and kind.is_renamable and (not key or key in self._keys)
        return not is_entrys and matches_any(self._unlisted_patterns, kind.name, found.label(cloud))

    @cached_property
    def _found_by_attributes(self) -> set[Kind[Any]]:
        """The kinds of which only a whole run can tell what is listed, as with a rule whose source is a reference."""
        return {entry.kind for entry in self.entries if has_pending(entry.key)}

    @cached_property
    def _keys(self) -> set[str]:
        return {one.key_digest for entry in self.entries for one in (entry, entry.former) if one}

    def require_matches(self, items: Sequence[Item]) -> None:
        for pattern in self._unlisted_patterns:
            if not any(self._names(item.declaration, [pattern]) for item in items):
                raise self._no_match(pattern, " If it is no longer listed, it takes a prune of the whole topology.")

    def _no_match(self, pattern: str, advice: str) -> InvalidInput:
        hint = suggestion(pattern, (f"{one.kind.name}.{one.label}" for one in self.entries))
        return InvalidInput(f"only: {quoted(pattern)} names no entry.{hint or advice}")


def _needs(index: EntryIndex, entry: Declaration, visited: set[tuple[Name, tuple[str, ...]]]) -> Iterator[Declaration]:
    """What it refers to, a network's subnets, and the entries that it follows on those, such as their router."""
    references = references_of(entry)
    yield from (one for ref, name in references for one in index.named.get(name, ()))
    follows = entry.kind.order(entry.values).follows
    used = [name for ref, name in references if not ref.completes and (name, follows) not in visited]
    visited.update((name, follows) for name in used)  # a network's many ports would each walk all that is on it
    completers = [one for name in used for ref, one in index.referrers.get(name, ()) if ref.completes]
    yield from completers
    near = [*used, *(name for one in completers for name in names_of(one))]
    yield from (one for name in near for ref, one in index.referrers.get(name, ()) if one.kind.name in follows)
    for attribute in entry.template.attributes if entry.template else ():
        for source in index.named.get(attribute.entry, ()):
            yield from (source, *index.influencers(source, attribute))
