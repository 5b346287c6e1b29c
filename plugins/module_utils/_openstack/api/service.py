# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Describes an OpenStack service: where it is, which versions it speaks, and the conventions of its API."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ..._engine.quotas import Room
from .marks import BodyStore
from .paging import Paging


@dataclass(frozen=True, eq=False)
class Service:
    """A kind whose collection differs from these conventions uses a copy, made with `dataclasses.replace`."""

    title: str
    type: str  # in the catalog
    version: str  # appended to a catalog URL that has none; empty where paths have no version
    paging: Paging
    marks: BodyStore | None = None
    update_method: str = "PUT"
    id_attribute: str = "id"
    status_attribute: str = "status"
    answers_in_json: bool = True  # false where the state is in headers, and only listings are JSON
    optional: bool = False  # a working cloud may lack it
    needs_project: bool = False  # to a token without one it answers with empty listings, and not with a refusal
    # Given a project's id, the query with which an admin lists that project from another. None where nobody can.
    project_query: Callable[[str], Mapping[str, object]] | None = None
    microversion_name: str = ""
    microversion_header: str = ""  # the service's own, where it does not read OpenStack-API-Version
    oldest: str = ""
    newest: str = ""  # where set, every request asks for this microversion or the service's highest
    # Given the cloud, the service itself, a project's id and the most that a plan takes of each quota.
    read_quotas: Callable[[Any, Service, str, Mapping[str, int]], Mapping[str, Room]] | None = None

    def rooms(self, cloud: Any, project: str, wanted: Mapping[str, int]) -> Mapping[str, Room]:
        return self.read_quotas(cloud, self, project, wanted) if self.read_quotas else {}

    def __str__(self) -> str:
        return f"{self.title} ({self.type})"


def by_project_id(project_id: str) -> dict[str, object]:
    return {"project_id": project_id}


def among_all_tenants(project_id: str) -> dict[str, object]:
    """For services that ignore `project_id` by itself, and list the token's project."""
    return {"all_tenants": True, "project_id": project_id}


def version_order(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))
