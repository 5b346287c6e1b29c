# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a Kubernetes installer made, which it marks with the category kubernetes-io-cluster-<id>."""

from __future__ import annotations

from ..._engine.planning.survey import Found
from ..cloud import Nutanix
from ..vmm.machine import Machine
from ..vmm.sharing import HOLDERS, sharing

KEY_PREFIX = "kubernetes-io-cluster-"


def installed(cloud: Nutanix, infra_id: str, leaving: set[str]) -> list[Found]:
    """All that must go beside what is `leaving` anyway. What is marked as shared loses only the category."""
    kinds = cloud.kinds
    categories = {
        one["value"]: one
        for one in kinds["category"].everything(cloud)
        if one["key"] == KEY_PREFIX + infra_id and one["value"] in ("owned", "shared")
    }
    if not categories:
        return []
    found = []
    for kind in (kinds[name] for name in HOLDERS):
        holders = kind.marked_or_not(cloud) if isinstance(kind, Machine) else kind.everything(cloud)
        for holder in (one for one in holders if one["id"] not in leaving):
            carried = {value: one["id"] for value, one in categories.items() if one["id"] in holder["category_ids"]}
            if "shared" in carried:
                found += [Found(kinds["sharing"], sharing(kind.name, holder, one)) for one in carried.values()]
            elif carried:
                found.append(Found(kind, holder))
    return found + [Found(kinds["category"], one) for one in categories.values()]
