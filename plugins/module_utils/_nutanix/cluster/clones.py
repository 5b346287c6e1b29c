# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A clone of a pool's machine outlives the pool, but Prism Central deletes no category that it still carries."""

from __future__ import annotations

from collections.abc import Sequence

from ..._engine.cloud import Cloud
from ..._engine.planning.item import Item
from ..._engine.planning.survey import Found
from ..vmm.machine_origin import is_clone
from ..vmm.sharing import sharing


def on_clones(cloud: Cloud, deletions: Sequence[Item]) -> list[Found]:
    """Each use by a clone of a category that these delete."""
    categories = {item.resource["id"] for item in deletions if item.resource and item.kind.name == "category"}
    clones = filter(is_clone, cloud.kinds["machine"].everything(cloud) if categories else ())
    return [
        Found(cloud.kinds["sharing"], sharing("machine", clone, one))
        for clone in clones
        for one in clone["category_ids"]
        if one in categories
    ]
