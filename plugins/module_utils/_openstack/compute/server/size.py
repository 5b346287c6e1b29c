# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A server's flavor: choosing one, and resizing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ...._engine.errors import InvalidInput, quoted
from ...._engine.schema.facets import Delta, Facet
from ...._engine.schema.fields import Field, Role
from ...._engine.schema.references import Ref
from ...._engine.schema.values import Integer, Resource, Text, Values
from ...api.cloud import OpenStack
from ...api.rest import rest_kind
from .disks import has_root_volume
from .states import UNCONFIRMED, action_failure, at_rest, confirmed, fit_to_change, send

_FLAVOR = Ref("compute_flavor", by="name")


class _Resizing(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        return {
            "flavor": resource["flavor"]["original_name"],
            "resize": "unconfirmed" if resource["status"] == UNCONFIRMED else "confirmed",
        }

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        """Waits whatever `wait` says, as Nova holds both hosts' resources until the resize is confirmed."""
        if flavor := delta.changed.get("flavor"):
            resource = fit_to_change(cloud, resource, delta.wanted, "flavor")
            send(cloud, resource, "resize", {"flavorRef": flavor.id})
            resource = at_rest(cloud, resource)
            if resource["status"] == "ERROR" or resource["flavor"]["original_name"] != flavor:
                advice = (
                    "The usual cause is that no valid host was found: none has room, or its server group bars them."
                )
                raise action_failure(cloud, resource, f"resize it to {quoted(flavor)}", advice)
        confirmed(cloud, resource)


_RESIZING = _Resizing()

FIELDS = (
    Field("flavor", _FLAVOR, "The flavor. Another one resizes the server, which restarts it.", facet=_RESIZING),
    Field(
        "flavor_ram",
        Integer(least=1),
        "In place of O(flavor), the least memory in MiB. A server with less gets the smallest flavor that has enough.",
        Role.SETTING,
    ),
    Field("flavor_include", Text(), "With O(flavor_ram), text that the flavor's name must contain.", Role.SETTING),
    Field(
        "resize",
        Text(),
        "Whether the last resize is confirmed.",
        facet=_RESIZING,
        described=False,
        option=False,
        is_progress=True,
    ),
)


def disk_for(image: Resource) -> int:
    """The GiB that a root disk must have."""
    return int(max(image.get("min_disk") or 0, -(-(image.get("virtual_size") or image.get("size") or 0) // 2**30)))


def check(values: Values) -> None:
    if "flavor" in values and "flavor_ram" in values:
        raise InvalidInput("give flavor or flavor_ram, not both.")


def complete(cloud: OpenStack, values: Values, server: Resource | None) -> Values:
    if server and server["status"] == UNCONFIRMED and values.keys() & {"flavor", "flavor_ram"}:
        values = values | {"resize": "confirmed"}
    if "flavor" in values or "flavor_ram" not in values:
        return values
    ram, text = values["flavor_ram"], values.get("flavor_include", "")
    if server and server["flavor"]["ram"] >= ram and text in server["flavor"]["original_name"]:
        return values
    flavors = rest_kind(cloud, _FLAVOR.kind).candidates(cloud)
    image = values["image"].resource if values.get("image") else {}
    ram = max(ram, image.get("min_ram") or 0)
    fitting = [flavor for flavor in flavors if flavor["ram"] >= ram and text in flavor["name"]]
    disk = 0
    if not has_root_volume(cloud, values, server):
        disk = server["flavor"]["disk"] if server else disk_for(image)  # Nova shrinks no disk
        # A flavor without a disk fits any image, but by default only admins may boot one with it.
        with_disk = [flavor for flavor in fitting if flavor["disk"] >= max(disk, 1)]
        fitting = with_disk or [flavor for flavor in fitting if not flavor["disk"] and not (server and disk)]
    if not fitting:
        named = f" with {quoted(text)} in its name" if text else ""
        room = f", and a disk of at least {disk} GiB" if disk else ""
        raise InvalidInput(f"flavor_ram: no flavor{named} has {ram} MiB or more{room}.")
    smallest = min(fitting, key=lambda flavor: (flavor["ram"], flavor["vcpus"], flavor["disk"], flavor["name"]))
    return values | {"flavor": _FLAVOR.link(smallest)}
