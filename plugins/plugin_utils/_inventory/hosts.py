# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. What a server is called in the inventory, where it is reached, and which groups it is in."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

Server = Mapping[str, Any]

RESERVED = ("all", "ungrouped", "localhost", "127.0.0.1", "::1")
MARK_PREFIXES = ("cluster_", "pool_")  # of the groups that are made from marks
_TEMPLATE = re.compile(r"\{[{%#]|^#jinja2:")


def host_names(servers: Iterable[Server], taken: Iterable[str] = ()) -> dict[str, str]:
    """By id, each server's name, or its id where the name is not its alone or means something to Ansible."""
    names = {server["id"]: server["name"] for server in servers}
    uses = Counter([*names.values(), *names, *RESERVED, *taken, ""])
    return {key: name if uses[name] == 1 and not _TEMPLATE.search(name) else key for key, name in names.items()}


def address(server: Server, *, private: bool, only_ipv4: bool) -> str:
    ipv4 = server["access_ipv4"]
    if private:
        behind = (one["addresses"] for one in server["interfaces"] if one["floating_ip"] == ipv4)
        ipv4 = next((fixed for fixed in next(behind, ()) if ":" not in fixed), ipv4)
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
