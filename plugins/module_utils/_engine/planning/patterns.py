# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The patterns, such as `port.k8s-*`, that name resources, as for an audit to pass over."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase

from ..cloud import Cloud
from ..errors import InvalidInput, quoted
from ..schema.fields import Role
from ..schema.values import suggestion
from .survey import Found


def check_patterns(patterns: Iterable[str], kind_names: Collection[str]) -> None:
    for pattern in patterns:
        kind, name = pattern.partition(".")[::2]
        if not name:
            raise InvalidInput(f"{quoted(pattern)} must be KIND.NAME, as in 'port.k8s-*'.")
        if not any(fnmatchcase(one, kind) for one in kind_names):
            raise InvalidInput(f"{quoted(pattern)} names no kind of resource.{suggestion(kind, kind_names)}")


def matches_any(patterns: Iterable[str], kind_name: str, *names: str | None) -> bool:
    """A pattern's first part matches the kind, and the rest one of the names."""
    parts = (pattern.partition(".") for pattern in patterns)
    return any(
        fnmatchcase(kind_name, kind) and any(name == rest or fnmatchcase(name, rest) for name in filter(None, names))
        for kind, dot, rest in parts
    )


def ignores(cloud: Cloud, patterns: Collection[str], found: Found) -> bool:
    """A resource answers to its label, name, description and id. What is ignored takes its parts and links along."""
    if not patterns:
        return False
    kind, resource = found
    if matches_any(patterns, kind.name, found.label(cloud), *map(resource.get, ("name", "description", "id"))):
        return True
    names = [field.name for field, ref in kind.single_refs if field.role is Role.KEY and (kind.is_link or ref.cascades)]
    return any(
        ignores(cloud, patterns, Found(cloud.kinds[link.kind], other))
        for ref, link in found.links(cloud, names)
        for other in cloud.kinds[link.kind].lookup(cloud, link.id, {})
    )
