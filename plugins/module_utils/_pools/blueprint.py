# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A topology from which any number of clusters are made in one project."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from .._engine.cloud import Cloud
from .._engine.errors import InvalidInput, concerning
from .._engine.planning.item import Item
from .._engine.schema.containers import ListOf
from .._engine.schema.declaration import FOLLOW_IMAGE, Declaration
from .._engine.schema.entries import MOST_ENTRIES, declare_all
from .._engine.schema.fields import Role
from .._engine.schema.references import Ref
from .._engine.schema.values import Value
from .ledger import Member
from .machine_pool import MachinePool
from .machines import digest
from .platform import POWER, Platform

_ENTRIES = ListOf(Value(), repeats=True, most=MOST_ENTRIES)


class Entries(Value):
    """A list of entries, or the contents of a topology file."""

    def parse(self, given: Any) -> list[Any]:
        if isinstance(given, Mapping):
            given = given.get("topology_resources", given.get("resources"))
        if not isinstance(given, list) or not given:
            raise InvalidInput("must be a list of topology entries, or a mapping with one in `topology_resources`.")
        return _ENTRIES.parse(given)


class Blueprint:
    def __init__(self, platform: Platform, cloud: Cloud, entries: Sequence[Any], asked: Declaration) -> None:
        self._machine = platform.machine.name
        steering = {"state": "present", "timeout": asked.timeout, "allow_replace": asked.allow_replace}
        with concerning("template"):
            self._entries = declare_all(cloud.kinds, entries, steering)
            self._names = {(one.kind.name, one.values["name"]) for one in self._entries if _has_own_name(one)}
            for entry in self._entries:
                with concerning(str(entry)):
                    self._check(entry)
        followers = (
            asked.values,
            *(values for one in self._entries for values in (one.values, one.values.get("template", {}))),
        )
        self._follows_image = any(values.get(FOLLOW_IMAGE.name) for values in followers)
        self._written = sorted(digest(entry.kind.name, entry.values) for entry in self._entries)
        self._other_ids = self._outside_ids(cloud, images=False)
        self.digests = self._digest(self._outside_ids(cloud, images=True)), self._digest(())

    def _digest(self, image_ids: Collection[str]) -> str:
        return digest(self._written, sorted([*self._other_ids, *image_ids]))

    def is_source_of(self, member: Member, image_ids: Callable[[str], Collection[str]]) -> bool:
        """Whether a cluster came from this template. `image_ids` gives the images of a cluster's machines."""
        with_images, without_images = self.digests
        if with_images in member.digests or self._follows_image:
            return with_images in member.digests
        if len(member.digests) == 1:  # the images that it digested may since have been refreshed
            return self._digest(image_ids(member.name)) in member.digests
        return without_images in member.digests

    def _outside_ids(self, cloud: Cloud, *, images: bool) -> list[str]:
        """A new network under the old name makes another template, as a spare must not change once it is ready."""
        references = {name for one in self._entries for ref, name in one.kind.named_targets(one.values)}
        outside = {(kind, text) for kind, text in references - self._names if (kind == "image") is images}
        return sorted(found["id"] for kind, text in outside for found in cloud.kinds[kind].lookup(cloud, text, {}))

    def _check(self, entry: Declaration) -> None:
        kind, values = entry.kind, entry.values
        scopes = [field.name for field in kind.fields if field.role is Role.SCOPE and field.name in values]
        if not entry.present or entry.twin_id or entry.marked_by or entry.adopt or scopes or "cluster" in values:
            raise InvalidInput(
                "a template's entries take no `state`, `twin_id`, `marked_by`, `adopt`, `project` or `cluster`."
            )
        has_parent = any(
            field.role is Role.KEY and (ref.kind, text) in self._names for field, ref, text in kind.references(values)
        )
        if not (kind.mark_store or has_parent or isinstance(kind, MachinePool)):
            raise InvalidInput(
                "cannot carry a cluster's mark, so it would outlive its cluster. Create it beforehand, and refer to it."
            )

    def items(self, cluster: str, power: str, warm_up: int) -> list[Item]:
        """The entries for one cluster, whose name is put before theirs."""

        def rename(ref: Ref, text: str, siblings: Mapping[str, Any]) -> str:
            return f"{cluster}-{text}" if any((kind, text) in self._names for kind in ref.kinds) else text

        items = []
        for entry in self._entries:
            values = entry.kind.rewrite(entry.values, rename)
            if _has_own_name(entry):
                with concerning(f"template: {entry}: name"):
                    values["name"] = entry.kind.field["name"].type.parse(f"{cluster}-{values['name']}")
            if entry.kind.name == self._machine:
                values[POWER] = power
            elif isinstance(entry.kind, MachinePool):
                values["cluster"] = cluster
                values |= {"template": values["template"] | {POWER: power}} if "template" in values else {}
            has_machines = entry.kind.name == self._machine or isinstance(entry.kind, MachinePool)
            declaration = replace(entry, values=values, warm_up=warm_up if has_machines else 0)
            items.append(Item(declaration, values, owner=cluster))
        return items


def _has_own_name(entry: Declaration) -> bool:
    """A pool's machines bear their cluster's name anyway, and some kinds go by the name of what they belong to."""
    is_named = bool(entry.values.get("name")) and not isinstance(entry.kind.field["name"].type, Ref)
    return is_named and not isinstance(entry.kind, MachinePool)
