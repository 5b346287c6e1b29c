# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The models of GPU that a Prism Element offers, whole or as virtual profiles."""

from __future__ import annotations

from ..._engine.schema.pending import is_pending
from ..._engine.schema.values import Resource, Values
from ..._engine.store import Filters
from ..base import Listing, PrismKind
from ..cloud import Nutanix, member
from .prism_element import CLUSTERS, PrismElement


class Gpu(PrismKind):
    name = "gpu"

    def fetch(self, cloud: Nutanix, path: str, filters: Filters) -> list[Resource]:
        sorts = ("physical", "virtual")
        return [one[f"{sort}GpuConfig"] for sort in sorts for one in cloud.pages(f"{path}/{sort}-gpu-profiles")]

    def reshape(self, cloud: Nutanix, answer: Resource) -> Resource:
        """Cards of one model share a device id, and so count as one."""
        device = {"deviceId": answer["deviceId"], "mode": answer["type"], "vendor": _vendor(answer["vendorName"])}
        return {"id": str(answer["deviceId"]), "name": answer.get("deviceName", ""), "device": device}

    def find(self, cloud: Nutanix, identity: Values) -> list[Resource]:
        """For a pool's template, which names no Prism Element, it is enough that any has one."""
        element = identity.get("prism_element")
        if is_pending(element):
            return []
        offered = self._offered(cloud, element) if element else self.everything(cloud)
        found = [one for one in offered if identity["name"] in (one["id"], one["name"])]
        return found if element else found[:1]

    def everything(self, cloud: Nutanix) -> list[Resource]:
        return [gpu for one in PrismElement().everything(cloud) for gpu in self._offered(cloud, one["id"])]

    def _offered(self, cloud: Nutanix, element: str) -> list[Resource]:
        return cloud.where(Listing(self.name, member(CLUSTERS, element), self))


def _vendor(name: str) -> str:
    """A profile may say "kNvidia" or "Nvidia" where a machine wants "NVIDIA"."""
    return name.removeprefix("k").upper()
