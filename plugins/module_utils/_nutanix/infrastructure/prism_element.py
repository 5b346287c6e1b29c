# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Prism Elements, the clusters of hosts that run machines."""

from __future__ import annotations

from ..._engine.schema.values import Resource
from ..._engine.store import Filters
from ..base import PrismKind, dig
from ..cloud import Nutanix

CLUSTERS = "/api/clustermgmt/v4.0/config/clusters"
IN_ELEMENT = (("prism_element", "prism_element"),)  # for a reference that is looked up in the machine's Prism Element


def is_central(cluster: Resource) -> bool:
    return "PRISM_CENTRAL" in (dig(cluster, "config", "clusterFunction") or ())


def version_of(cluster: Resource) -> str:
    return str(dig(cluster, "config", "buildInfo", "version") or "")


class PrismElement(PrismKind):
    name = "prism_element"
    path = CLUSTERS

    def fetch(self, cloud: Nutanix, path: str, filters: Filters) -> list[Resource]:
        """Prism Central lists itself among them, but runs no machines."""
        found = super().fetch(cloud, path, filters)
        return [one for one in found if not is_central(one)]
