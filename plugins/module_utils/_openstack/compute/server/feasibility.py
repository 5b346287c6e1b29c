# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What can be known of whether Nova would build a replacement, before the old server is deleted."""

from __future__ import annotations

from collections.abc import Iterator

from ...._engine.errors import quoted
from ...._engine.kind import Proposal
from ...._engine.plan import Blocker
from ...._engine.schema.values import Values
from ...api.cloud import OpenStack
from .boot import wants_root_volume
from .size import disk_for


def blockers(cloud: OpenStack, creation: Proposal) -> Iterator[Blocker]:
    values = creation.values
    if "image" in values:
        yield from _image_against_flavor(values)


def _image_against_flavor(values: Values) -> Iterator[Blocker]:
    image, flavor = values["image"].resource, values["flavor"].resource
    pair = f"image {quoted(image.get('name'))} needs"
    if image.get("status", "active") != "active":
        yield Blocker(f"image {quoted(image.get('name'))} is {image['status']}, so no server can boot it.")
    if (ram := image.get("min_ram") or 0) > flavor.get("ram", ram):
        yield Blocker(f"{pair} {ram} MiB of memory, and flavor {quoted(flavor['name'])} has {flavor['ram']}.")
    disk = disk_for(image)
    if not wants_root_volume(values) and 0 < flavor.get("disk", 0) < disk:
        yield Blocker(f"{pair} a disk of {disk} GiB, and flavor {quoted(flavor['name'])} has {flavor['disk']}.")
