# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A project's own quotas in the services that the `quota` module leaves out. They too would outlive the project."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ..._engine.errors import NotFound, ServiceError
from ..api.cloud import OpenStack, path
from ..api.service import Service
from ..container_infra.service import MAGNUM
from ..dns.service import DESIGNATE
from ..key_manager.service import BARBICAN
from ..share.service import MANILA

_BARBICAN_ADMIN = "key-manager:service-admin"


class QuotaRecord(NamedTuple):
    service: Service
    url_path: str
    is_set: Callable[[Any], bool]  # given the answer to a read of that path
    params: dict[str, bool] | None = None

    def remove(self, cloud: OpenStack) -> None:
        cloud.remove(self.service, self.url_path, self.params)


def _possible_records(cloud: OpenStack, project_id: str) -> Iterator[QuotaRecord]:
    in_manila, of_any_project = path("quota-sets", project_id), {"all_projects": True}
    yield QuotaRecord(BARBICAN, path("project-quotas", project_id), bool)
    yield QuotaRecord(MAGNUM, path("quotas", project_id, "Cluster"), lambda quota: bool(quota.get("created_at")))
    yield QuotaRecord(MANILA, in_manila, lambda quotas: quotas != cloud.get(MANILA, f"{in_manila}/defaults"))
    # Designate has no call for its defaults, but gives them for an id that no project has.
    yield QuotaRecord(
        DESIGNATE,
        path("quotas", project_id),
        lambda quotas: quotas != cloud.get(DESIGNATE, path("quotas", "0" * 32), of_any_project),
        of_any_project,
    )


def quota_records(cloud: OpenStack, project_id: str) -> list[QuotaRecord]:
    return [
        one for one in _possible_records(cloud, project_id) if cloud.offers(one.service.type) and _exists(cloud, one)
    ]


def _exists(cloud: OpenStack, record: QuotaRecord) -> bool:
    try:
        return record.is_set(cloud.get(record.service, record.url_path, record.params))
    except NotFound:
        return False
    except ServiceError as error:
        if error.status != 403:
            raise
        # Under Barbican's older policy few admins have the role, so refusing would keep nearly every project for ever.
        remedy = f" Its policy may ask for the role `{_BARBICAN_ADMIN}`." if record.service is BARBICAN else ""
        cloud.warn(
            f"{record.service} does not show this user the project's quotas, so any that it has stay behind.{remedy}"
        )
        return False
