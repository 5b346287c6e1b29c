# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Looks up a topology's entries by what the file calls them, before anything is read from the cloud."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from ..schema.declaration import Declaration
from ..schema.references import Ref
from ..schema.templates import Attribute
from ..traits import Deriving, Influences

# The differences that move no address or other attribute.
LABELS = frozenset(("name", "description", "tags", "metadata", "protect", "owner"))

Name = tuple[str, str]  # a kind's name, and the text by which the file refers to an entry of it


def names_of(entry: Declaration) -> set[Name]:
    return {(entry.kind.name, str(name)) for name in (entry.values.get("name"), entry.twin_id, entry.label) if name}


def references_of(entry: Declaration) -> list[tuple[Ref, Name]]:
    return entry.kind.named_targets(entry.values)


def influences_on(entry: Declaration, attribute: Attribute) -> Influences:
    """Unless its kind knows better, an attribute that is no field follows from the fields that are no labels."""
    kind = entry.kind
    if isinstance(kind, Deriving):
        return kind.influences(attribute.first, entry.values)
    own = (field for field in kind.fields if field.compared)
    if attribute.first == "id" or any(attribute.first in field.result_names for field in own):
        return Influences()
    return Influences({field.name for field in kind.fields} - LABELS)


class EntryIndex:
    def __init__(self, entries: Iterable[Declaration]) -> None:
        self.named: dict[Name, list[Declaration]] = defaultdict(list)
        self.referrers: dict[Name, list[tuple[Ref, Declaration]]] = defaultdict(list)
        for entry in entries:
            for name in names_of(entry):
                self.named[name].append(entry)
            for ref, name in references_of(entry):
                self.referrers[name].append((ref, entry))

    def influencers(self, entry: Declaration, attribute: Attribute) -> list[Declaration]:
        """The other entries that decide an attribute of this one, as a floating IP does a server's address."""
        influences = influences_on(entry, attribute)
        near = (one for name in (attribute.entry, *influences.through) for ref, one in self.referrers.get(name, ()))
        return list(dict.fromkeys(one for one in near if one.kind.name in influences.kinds))
