# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Reads the servers of one region for the inventory, in a fixed number of requests."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from ...module_utils._engine.errors import NotOffered, concerning
from ...module_utils._engine.run_cache import RunCache
from ...module_utils._engine.schema.references import Ref
from ...module_utils._engine.schema.values import Resource, Values
from ...module_utils._engine.store import Filters
from ...module_utils._openstack.api.cloud import OpenStack
from ...module_utils._openstack.api.rest import Listing, rest_kind
from ...module_utils._openstack.compute.server.server import Server
from ...module_utils._openstack.provider import connect
from ...module_utils._pools.machines import membership
from .filters import METADATA, as_query

_READ_FOR_EACH_SERVER = ("port", "floating_ip", "network")


@dataclass(frozen=True)
class Selection:
    """The options that decide what is read."""

    all_projects: bool
    expand_hostvars: bool
    server_filters: Mapping[str, Any]
    timeout: int


class _FilteredServers(Server):
    def __init__(self, cloud: OpenStack, selection: Selection) -> None:
        given = selection.server_filters
        self._metadata = {str(key): str(value) for key, value in given.get(METADATA, {}).items()}
        with concerning("server_filters"):
            self._query = as_query(cloud, given, all_projects=selection.all_projects)

    def query(self, listing: Listing, filters: Filters) -> dict[str, Any]:
        return super().query(listing, filters) | self._query

    def list_rows(self, cloud: OpenStack, listing: Listing, filters: Filters) -> list[Resource]:
        rows = super().list_rows(cloud, listing, filters)
        return [row for row in rows if self._metadata.items() <= row["metadata"].items()]


def read_servers(connection: Values, selection: Selection, cache: RunCache) -> list[dict[str, Any]]:
    """Each server as `server_info` returns it, with its cloud, region, cluster and machine pool."""
    with connect(connection, selection.timeout, cache) as connected, ThreadPoolExecutor() as pool:
        cloud, kind = connected.reading_many(), _FilteredServers(connected, selection)
        # Neutron answers while Nova, which is slower, is still at work. The store keeps each answer, or its error.
        for name in _READ_FOR_EACH_SERVER:
            pool.submit(cloud.where, rest_kind(cloud, name).listing(cloud))
        by_project: dict[str, list[Resource]] = defaultdict(list)
        for server in cloud.where(kind.visible() if selection.all_projects else kind.listing(cloud)):
            by_project[server["tenant_id"]].append(server)
        cloud = cloud.reading_projects(len(by_project))
        region = cloud.region.get_region_name()
        place = {"name": connection["cloud"]} | ({"region": region} if region else {})

        def present(project_id: str) -> list[dict[str, Any]]:
            project = cloud if cloud.lists_all_projects else cloud.within(Ref("project").link({"id": project_id}))
            volumes = project.derived(_volumes_by_server) if selection.expand_hostvars else None
            return [
                kind.present(project, server, {})
                | {"cloud": place}
                | membership(kind.marks(server))
                | ({} if volumes is None else {"volumes": volumes[server["id"]]})
                for server in by_project[project_id]
            ]

        return [server for servers in pool.map(present, by_project) for server in servers]


def _volumes_by_server(cloud: OpenStack) -> dict[str, list[dict[str, Any]]]:
    kind = rest_kind(cloud, "volume")
    by_server: dict[str, list[dict[str, Any]]] = defaultdict(list)
    try:
        volumes = cloud.where(kind.listing(cloud))
    except NotOffered:
        volumes = []
    for volume in volumes:
        for server_id in {attachment["server_id"] for attachment in volume["attachments"]}:
            by_server[server_id].append(kind.present(cloud, volume, {}))
    return by_server
