# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The changes to a volume that take a call of their own, and what Cinder refuses of them."""

from __future__ import annotations

from collections.abc import Iterator

from ..._engine.errors import Failure, quoted
from ..._engine.kind import Health, Proposal
from ..._engine.plan import Blocker
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.references import Link
from ..._engine.schema.values import Resource
from ..._engine.waiting import existing, failure_message, watch
from ..api.cloud import OpenStack
from ..features import Feature
from .attachments import attached_to, holders, ties
from .base import act


def _confirm(cloud: OpenStack, volume: Resource, attribute: str, wanted: object) -> None:
    """Cinder accepts work that it then cannot do, and may put the volume back as it was."""
    kind = cloud.kinds["volume"]
    latest = watch(cloud, kind, volume, f"to get its {attribute}", lambda now: kind.health(now) is not Health.BUSY)
    latest = existing(kind, volume, latest)
    if latest[attribute] != wanted:
        raise Failure(f"{attribute} is still {quoted(latest[attribute])}. The {failure_message(cloud, kind, latest)}")


def retype(cloud: OpenStack, volume: Resource, wanted: Link, migration_policy: str, *, wait: bool) -> None:
    act(cloud, volume, {"os-retype": {"new_type": wanted.id, "migration_policy": migration_policy}})
    if wait:
        _confirm(cloud, volume, "volume_type", wanted)


class Growing(Facet[OpenStack]):
    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        microversion = Feature.GROWING_IN_USE.since if resource["attachments"] else ""
        act(cloud, resource, {"os-extend": {"new_size": delta.changed["size"]}}, microversion)
        if delta.wait:
            _confirm(cloud, resource, "size", delta.changed["size"])


class Retyping(Facet[OpenStack]):
    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        retype(cloud, resource, delta.changed["volume_type"], "on-demand", wait=delta.wait)


class BootableFlag(Facet[OpenStack]):
    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        act(cloud, resource, {"os-set_bootable": {"bootable": delta.changed["is_bootable"]}})


class ReadOnlyFlag(Facet[OpenStack]):
    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        act(cloud, resource, {"os-update_readonly_flag": {"readonly": delta.changed["is_read_only"]}})


def is_multiattach(volume_type: Link | None) -> bool | None:
    """None where no type is given, or the cloud does not tell."""
    specs = volume_type.resource.get("extra_specs") if volume_type else None
    return None if specs is None else specs.get("multiattach") == "<is> True"


def unfit_for_update(cloud: OpenStack, update: Proposal) -> Iterator[Blocker]:
    """A disk is never pulled out of a server unasked, so a change that needs that is refused."""
    volume = update.resource
    if "size" in update.changing and volume["status"] == "reserved":
        yield Blocker("Cinder cannot grow the volume of a shelved server. Unshelve that first.")
    elif "size" in update.changing and volume["attachments"]:
        yield from Feature.GROWING_IN_USE.blockers(cloud)
    shares = is_multiattach(update.values["volume_type"]) if "volume_type" in update.changing else None
    for server in holders(cloud, volume) if shares not in (None, volume["multiattach"]) else ():
        yield Blocker(
            f"{attached_to(volume, [server])} Cinder changes the type to or from a multiattach one only while no "
            "server has the volume. Detach it first.",
            ties(server, volume),
        )
