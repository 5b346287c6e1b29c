# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Where a machine keeps its marks. This is a stored format: what is written here must stay readable.

Those that say whose it is are categories, by which Prism Central can filter and apply policies. Each such category
belongs to one cluster, and goes with it. The other marks differ from machine to machine, and are in its description.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from .._engine.marks import CLUSTER, OWNER, PREFIX, PROTECT, Marks
from .._pools.machines import POOL
from .spelling import escaped, unescaped

STARTING = "starting"  # from a machine's creation until it has first been powered on; its value is the cluster

_NAMING_THE_CLUSTER = (OWNER, CLUSTER, STARTING, PROTECT)
_CLUSTER_KEYS = tuple(PREFIX + mark for mark in _NAMING_THE_CLUSTER)
_POOL_KEY = f"{PREFIX}{POOL}."  # the cluster follows
# By option, the start of a category whose values are the keys that the option has set. The cluster follows.
_SET_KEYS = {option: f"{PREFIX}{option}." for option in ("categories", "labels")}
_IN_DESCRIPTION = re.compile(rf"(?<!\S){re.escape(PREFIX)}(\w+)=(\S*)")


def as_categories(marks: Marks) -> list[tuple[str, str]]:
    """Keys and values."""
    if PROTECT in marks:
        marks = marks | {PROTECT: marks[CLUSTER]}  # so that the category goes with the cluster
    pairs = [(PREFIX + mark, marks[mark]) for mark in _NAMING_THE_CLUSTER if mark in marks]
    pairs += [(_POOL_KEY + marks[CLUSTER], marks[POOL])] if POOL in marks else []
    return [(escaped(key), escaped(value)) for key, value in pairs]


def set_keys_category(option: str, cluster: str) -> str:
    """The key of the category that remembers which keys `categories` or `labels` has set on a machine."""
    return _SET_KEYS[option] + escaped(cluster)


def as_description(marks: Marks) -> str:
    return " ".join(f"{PREFIX}{mark}={value}" for mark, value in sorted(marks.items()) if _is_described(mark))


def of_machine(category_names: Iterable[str], description: str) -> Marks:
    marks = {mark: value for mark, value in _IN_DESCRIPTION.findall(description) if _is_described(mark)}
    for name in sorted(category_names):
        key, _colon, value = unescaped(name).partition(":")
        if key.startswith(_POOL_KEY):
            marks[POOL] = value
        elif key in _CLUSTER_KEYS:
            marks[key.removeprefix(PREFIX)] = value
    return marks


def of_category(key: str, value: str) -> Marks:
    """The cluster, and perhaps the pool, that a category stands for."""
    key, value = unescaped(key), unescaped(value)
    if key.startswith(_POOL_KEY):
        return {CLUSTER: key.removeprefix(_POOL_KEY), POOL: value}
    if start := next((start for start in _SET_KEYS.values() if key.startswith(start)), None):
        return {CLUSTER: key.removeprefix(start)}
    return {CLUSTER: value} if key in _CLUSTER_KEYS else {}


def _is_described(mark: str) -> bool:
    return mark not in (*_NAMING_THE_CLUSTER, POOL)
