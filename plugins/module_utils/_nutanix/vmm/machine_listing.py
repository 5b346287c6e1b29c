# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Lists machines without reading all of a large Prism Central, which gives 200 a second and no filter by category.

A pool's machines are named after their cluster, so they are asked for by name. Each category counts the machines that
carry it, which shows whether that found them all. If one was renamed or cloned, all machines are read after all.
"""

from __future__ import annotations

import re
from collections import Counter

from ..._engine.errors import ServiceError
from ..._engine.marks import CLUSTER, PREFIX
from ..._engine.schema.values import Resource
from ..cloud import PAGE, Nutanix, starts_with
from ..marks import of_category
from ..prism.category import CATEGORIES
from .machine_creation import VMS

_FEW = 3 * PAGE
_NAMES_AT_ONCE = 10
_READ = (
    "extId,name,description,createTime,categories,cluster/extId,powerState,source,"
    "numSockets,numCoresPerSocket,memorySizeBytes,bootConfig,disks,nics,gpus"
)


def marked(cloud: Nutanix) -> list[Resource]:
    """At least the machines that carry a mark. They are all machines, unless this sets `has_many_machines`."""
    if not cloud.has_many_machines.is_set():
        found: list[Resource] = []
        for items, total in cloud.paged(VMS):
            if total > _FEW:
                break
            found += items
        else:
            return found
        cloud.has_many_machines.set()
    try:
        if (by_name := _by_name(cloud)) is not None:
            return by_name
    except ServiceError as error:
        if error.status not in (400, 403):
            raise
    return named(cloud)


def named(cloud: Nutanix, *prefixes: str) -> list[Resource]:
    """The machines whose names start with one of these, or all."""
    condition = " or ".join(starts_with("name", one) for one in prefixes)
    try:
        return cloud.pages(VMS, condition, select=_READ)
    except ServiceError as error:
        if error.status != 400:  # which a release gives that cannot select one of those attributes
            raise
        return cloud.pages(VMS, condition)


def _by_name(cloud: Nutanix) -> list[Resource] | None:
    """None unless the counts confirm it."""
    counts, prefixes = {}, set()
    for category in cloud.pages(CATEGORIES, starts_with("key", PREFIX), expand="associations"):
        if marks := of_category(category["key"], category["value"]):
            uses = category.get("associations") or ()
            counts[category["extId"]] = sum(one.get("count", 0) for one in uses if one.get("resourceType") == "VM")
            prefixes.add(re.split("[%~]", marks[CLUSTER])[0])  # up to there, a mark is spelt as its name
    if "" in prefixes or (counts and not any(counts.values())):  # it may not count at all
        return None
    ordered = sorted(prefixes)
    batches = (ordered[start : start + _NAMES_AT_ONCE] for start in range(0, len(ordered), _NAMES_AT_ONCE))
    found = {vm["extId"]: vm for batch in batches for vm in named(cloud, *batch)}
    seen = Counter(category["extId"] for vm in found.values() for category in vm.get("categories", ()))
    return list(found.values()) if all(seen[one] == count for one, count in counts.items()) else None
