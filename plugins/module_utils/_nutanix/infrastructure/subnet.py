# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Subnets. Each Prism Element often has one of the same name."""

from __future__ import annotations

from ..._engine.schema.values import Resource, Values
from ..base import PrismKind
from ..cloud import Nutanix


def _reaches(subnet: Resource, element: str) -> bool:
    """An overlay subnet belongs to no Prism Element, and serves all."""
    elements = {subnet.get("clusterReference"), *subnet.get("clusterReferenceList", ())} - {None}
    return not elements or element in elements


class Subnet(PrismKind):
    name = "subnet"
    path = "/api/networking/v4.0/config/subnets"

    def find(self, cloud: Nutanix, identity: Values) -> list[Resource]:
        element = identity.get("prism_element")
        return [one for one in super().find(cloud, identity) if not element or _reaches(one, element)]
