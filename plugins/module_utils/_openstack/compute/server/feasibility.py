# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What can be known of whether Nova would build a replacement, before the old server is deleted."""

from __future__ import annotations

from collections.abc import Iterator

from ...._engine.errors import joined, quoted
from ...._engine.kind import Proposal
from ...._engine.plan import Blocker
from ...._engine.schema.values import Values
from ...._engine.traits import Need
from ...api.cloud import OpenStack
from ...api.quotas import over_quota
from ..availability_zone import AvailabilityZoneInfo
from ..service import NOVA

_GIB = 2**30
_QUOTAS = {
    "servers": ("maxTotalInstances", "totalInstancesUsed", None),
    "cores": ("maxTotalCores", "totalCoresUsed", "vcpus"),
    "MiB of memory": ("maxTotalRAMSize", "totalRAMUsed", "ram"),
}


def needs(cloud: OpenStack, creation: Proposal) -> list[Need]:
    flavor, old = creation.values["flavor"].resource, (creation.replaced or {})["flavor"]
    limits = cloud.get(NOVA, "/limits")["limits"]["absolute"]
    return [
        Need(
            what,
            flavor.get(size, 0) if size else 1,
            old.get(size, 0) if size else 1,
            limits.get(used, 0),
            limits.get(most, -1),
        )
        for what, (most, used, size) in _QUOTAS.items()
    ]


def blockers(cloud: OpenStack, creation: Proposal) -> Iterator[Blocker]:
    values = creation.values
    if "image" in values:
        yield from _image_against_flavor(values)
    zone = values.get("availability_zone", "").partition(":")[0]
    if zone and "availability_zone" in creation.changing:
        known = [one["name"] for one in AvailabilityZoneInfo().answer(cloud, {}) if one["available"]]
        if zone not in known:
            yield Blocker(f"availability_zone: there is no zone {quoted(zone)}. Known: {joined(sorted(known))}.")
    yield from over_quota(needs(cloud, creation))


def _image_against_flavor(values: Values) -> Iterator[Blocker]:
    image, flavor = values["image"].resource, values["flavor"].resource
    pair = f"image {quoted(image.get('name'))} needs"
    if image.get("status", "active") != "active":
        yield Blocker(f"image {quoted(image.get('name'))} is {image['status']}, so no server can boot it.")
    if (ram := image.get("min_ram") or 0) > flavor.get("ram", ram):
        yield Blocker(f"{pair} {ram} MiB of memory, and flavor {quoted(flavor['name'])} has {flavor['ram']}.")
    disk = max(image.get("min_disk") or 0, -(-(image.get("virtual_size") or image.get("size") or 0) // _GIB))
    if not values.get("boot_from_volume") and 0 < flavor.get("disk", 0) < disk:
        yield Blocker(f"{pair} a disk of {disk} GiB, and flavor {quoted(flavor['name'])} has {flavor['disk']}.")
