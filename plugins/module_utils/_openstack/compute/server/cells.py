# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Nova leaves the servers of an unreachable cell out of most listings without a word, so they would look absent."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from ...._engine.errors import ServiceError, unless_refused
from ...._engine.schema.values import Resource
from ...api.cloud import OpenStack, path
from ...api.paging import list_all, list_pages
from ...network.service import NEUTRON
from ..service import NOVA

_STUBS_SINCE = "2.69"
_UNREACHABLE = "cannot reach one of its cells, so it cannot say which servers exist."
_BEFORE_ANY_SERVER = {"start": "2000-01-01T00:00:00", "end": "2000-01-01T00:00:01"}


def refuse_stubs(servers: Iterable[Resource]) -> None:
    """Of a server in a cell that does not answer, Nova gives little more than the id."""
    if any("name" not in server for server in servers):
        raise ServiceError(f"Nova {_UNREACHABLE}")


def list_unfiltered(cloud: OpenStack, url_path: str, query: Mapping[str, Any]) -> list[Resource]:
    """Stubs show only with no filter but `all_tenants`, and only where the first page has room left for them."""
    pages = list_pages(cloud, NOVA, url_path, "servers", query)
    servers = [server for page in pages for server in page]
    refuse_stubs(servers)
    if len(pages) > 1 or not cloud.speaks(NOVA, _STUBS_SINCE):
        _ask_every_cell(cloud)
    return servers


def confirm_absence(cloud: OpenStack, *, in_own_project: bool) -> None:
    """Raise if a filtered listing may have passed over a server."""
    if cloud.speaks(NOVA, _STUBS_SINCE):
        page = cloud.get(NOVA, "/servers", {} if in_own_project else {"all_tenants": True})
        refuse_stubs(page["servers"])
        if NOVA.paging.next_start(page, page["servers"], 0) is None:
            return
    _ask_every_cell(cloud)


def _ask_every_cell(cloud: OpenStack) -> None:
    """A usage report skips no cell. It also fails for one that has none of the project's servers, so it comes last."""
    url_path = path("os-simple-tenant-usage", *filter(None, [cloud.token_project]))
    try:
        with unless_refused():
            cloud.get(NOVA, url_path, _BEFORE_ANY_SERVER)
            return
        cloud.store.once(_ask_for_unlisted_servers, lambda: _ask_for_unlisted_servers(cloud))
    except ServiceError as error:
        raise ServiceError(f"Nova most likely {_UNREACHABLE} {error}", status=error.status, code=error.code) from None


def _ask_for_unlisted_servers(cloud: OpenStack) -> None:
    """Where policy forbids the report. Neutron has no cells, so its ports name the servers that a listing left out."""
    if not (cloud.token_project and cloud.offers(NEUTRON.type)):
        return
    query = {"project_id": cloud.token_project, "fields": ["id", "device_id", "device_owner"]}
    ports = list_all(cloud, NEUTRON, "/ports", "ports", query)
    used = {port["device_id"] for port in ports if port["device_id"] and port["device_owner"].startswith("compute:")}
    for server_id in sorted(used - {server["id"] for server in list_all(cloud, NOVA, "/servers", "servers")}):
        with unless_refused():  # a port can outlast its server, or serve one of another project
            refuse_stubs([cloud.get(NOVA, path("servers", server_id))["server"]])
