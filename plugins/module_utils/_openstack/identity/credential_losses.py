# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The application credentials that go when another resource changes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ..._engine.errors import unless_refused
from ..._engine.plan import Loss
from ..._engine.schema.references import Ref
from ..api.cloud import OpenStack
from ..api.paging import list_all
from .service import KEYSTONE

KIND = "application_credential"


def credentials_of(cloud: OpenStack, user_id: str, project_id: str | None = None) -> dict[str, Loss]:
    """A user's credentials, or those for one project, each by its URL path."""
    kind = cloud.kinds[KIND]
    rows = kind.referrers(cloud, kind.field["user"], Ref("identity_user").link({"id": user_id}))
    wanted = (row for row in rows if project_id in (None, row["project_id"]))
    return {
        f"/users/{user_id}/application_credentials/{one['id']}": Loss(KIND, one["id"], one["name"]) for one in wanted
    }


def credentials_under(cloud: OpenStack, assignments: Mapping[str, str]) -> dict[str, Loss]:
    """Those that the users of these role assignments have for the projects of the assignments."""
    pairs = sorted(set(_users_and_projects(cloud, assignments)))
    return {url: loss for pair in pairs for url, loss in credentials_of(cloud, *pair).items()}


def _users_and_projects(cloud: OpenStack, query: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    with unless_refused():
        for row in list_all(cloud, KEYSTONE, "/role_assignments", "role_assignments", query):
            if "user" in row and "project" in row["scope"]:
                yield row["user"]["id"], row["scope"]["project"]["id"]
