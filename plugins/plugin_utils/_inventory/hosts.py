# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. What a server is called in the inventory, where it is reached, and which groups it is in."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ...module_utils._engine.errors import quoted

Server = Mapping[str, Any]

RESERVED = ("all", "ungrouped", "localhost", "127.0.0.1", "::1")
MARK_PREFIXES = ("cluster_", "pool_")  # of the groups that are made from marks
_TEMPLATE = re.compile(r"\{[{%#]|^#jinja2:")


def name_obstacles(servers: Iterable[Server], wanted: Mapping[str, str], taken: Mapping[str, str]) -> dict[str, str]:
    """By id, why a server cannot have the name that is `wanted` for it. `taken` says what else has a name."""
    by_id = {server["id"]: server for server in servers}
    namesakes = defaultdict(list)
    for key, server in by_id.items():
        namesakes[wanted[key]].append(server)

    def obstacle(key: str, name: str) -> str:
        if not name.strip():
            return "that name is empty"
        if name in RESERVED or _TEMPLATE.search(name):
            return "that name means something to Ansible"
        if name in taken or (name in by_id and name != key):
            return f"that is the name of {taken.get(name, 'another host')}"
        rival = next((one for one in namesakes[name] if one["id"] != key), None)
        return f"server {rival['id']} {_whereabouts(rival, by_id[key])} has that name too" if rival else ""

    return {key: why for key in by_id if (why := obstacle(key, wanted[key]))}


def _whereabouts(server: Server, seen_from: Server) -> str:
    place = server["cloud"]
    if server["project_id"] != seen_from["project_id"]:
        return f"in another project, {server['project_id']} of cloud {quoted(place['name'])},"
    if place.get("region") != seen_from["cloud"].get("region"):
        return f"in another region, {quoted(place.get('region', ''))} of cloud {quoted(place['name'])},"
    return "in the same project"


def address(server: Server, *, private: bool, only_ipv4: bool) -> str:
    ipv4 = (private and server["private_v4"]) or server["access_ipv4"]
    return str(ipv4 or ("" if only_ipv4 else server["access_ipv6"]))


def derived_groups(server: Server) -> set[str]:
    """The groups whose names the plugin puts together."""
    names = [*_place_groups(server), f"instance-{server['id']}", f"flavor-{server['flavor']['original_name']}"]
    return _group_names([*names, *(f"meta-{key}_{value}" for key, value in (server["metadata"] or {}).items())])


def requested_groups(server: Server, *, by_name: bool) -> set[str]:
    """The groups whose whole names are free text, which anyone who can edit the server may choose."""
    metadata = server["metadata"] or {}
    names = [metadata.get("group", ""), *metadata.get("groups", "").split(","), server["name"] if by_name else ""]
    return _group_names(name.strip() for name in names)


def cluster_groups(server: Server) -> set[str]:
    cluster, pool = server.get("cluster"), server.get("machine_pool")
    names = [f"cluster_{cluster}"] if cluster else []
    names += [f"pool_{pool}", f"cluster_{cluster}_pool_{pool}"] if pool else []
    return {re.sub(r"\W", "_", name) for name in names}


def _place_groups(server: Server) -> Iterator[str]:
    cloud, region, zone = server["cloud"]["name"], server["cloud"].get("region"), server["availability_zone"]
    for parts in ((cloud,), (region,), (zone,), (cloud, region), (region, zone), (cloud, region, zone)):
        if all(parts):
            yield "_".join(parts)


def _group_names(texts: Iterable[str]) -> set[str]:
    """Ansible cannot mark a group's name as unsafe, so whatever could form a template or a pattern is replaced."""
    return {re.sub(r"[^\w.-]", "_", text) for text in texts if text}
