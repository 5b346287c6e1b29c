# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""OpenStack as kinds see it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from ..._engine.cloud import Cloud
from ..._engine.errors import TOO_OLD, InvalidInput, NotFound, ServiceError
from ..._engine.kind import Kind
from ..._engine.plan import Blocker
from ..._engine.registry import Registry
from ..._engine.run_cache import RunCache
from .client import READS, Answer, Client, Request
from .ranking import ENDANGERING, EXPOSING, KIND_ORDER
from .service import Service, version_order

_FEW_PROJECTS = 3


def path(*segments: object) -> str:
    """A URL path in which each segment stays one segment, whatever it holds."""
    if any(str(segment) in ("", ".", "..") for segment in segments):
        raise InvalidInput("A name that is empty, '.' or '..' cannot be addressed in OpenStack's APIs.")
    return "".join(f"/{quote(str(segment), safe='')}" for segment in segments)


class OpenStack(Cloud):
    exposing, endangering, kind_order = EXPOSING, ENDANGERING, KIND_ORDER

    def __init__(self, kinds: Registry[Kind[Any]], timeout: float, region: Any, cache: RunCache) -> None:
        super().__init__(kinds, timeout)
        self.region, self.run_cache = region, cache
        self.client = Client(region, cache, on_write=self.written.set)
        self.lists_all_projects = False
        self.seen_extensions: set[str] = set()  # those of Neutron whose collections have answered, in any view

    @property
    def account(self) -> str:
        return f"{self.token_project} {self.region.get_region_name()}"

    @property
    def has_project(self) -> bool:
        return bool(self.token_project)

    @property
    def user_id(self) -> str:
        access = self.client.access(self.deadline)
        return str(access.user_id) if access else ""

    @property
    def secret(self) -> str:
        """The id of Keystone's own entry in the catalog."""
        access = self.client.access(self.deadline)
        services = access.service_catalog.catalog or () if access else ()
        return min((one.get("id") or "" for one in services if one["type"] == "identity"), default="")

    @property
    def target(self) -> dict[str, str]:
        access, auth = self.client.access(self.deadline), self.region.config.get("auth", {})
        parts = {
            "cloud": self.region.name if self.region.name not in ("defaults", "envvars") else auth.get("auth_url"),
            "region": self.region.get_region_name() or "(any)",
            "project": access and access.project_name,
            "project_id": self.token_project,
        }
        return {name: str(part) for name, part in parts.items() if part}

    @property
    def project_id(self) -> str:
        """The project that lookups stay in."""
        project_id = self.scope or self.token_project
        if not project_id:
            raise InvalidInput("These credentials are not scoped to a project. Add `project_name` or `project_id`.")
        return str(project_id)

    @property
    def token_project(self) -> str | None:
        return self.client.token_project(self.deadline)

    @property
    def is_admin(self) -> bool | None:
        """Whether the token has the role `admin`, whose case policies ignore. None for a login that names no roles."""
        access = self.client.access(self.deadline)
        return "admin" in map(str.lower, access.role_names) if access else None

    def reading_projects(self, count: int) -> OpenStack:
        """A view for the resources of so many projects. Past a few, one listing of a kind serves them all."""
        view = self.within(None)
        view.lists_all_projects = count > _FEW_PROJECTS
        return view

    def offers(self, service: str) -> bool:
        return self.client.url_of(service, self.deadline) is not None

    def speaks(self, service: Service, microversion: str) -> bool:
        return version_order(self.client.highest_microversion(service, self.deadline)) >= version_order(microversion)

    def needing(self, service: Service, microversion: str, what: str) -> list[Blocker]:
        """A blocker if the service is too old for something."""
        if self.speaks(service, microversion):
            return []
        highest = self.client.highest_microversion(service, self.deadline)
        return [Blocker(f"{what} needs {service.title} microversion {microversion}; this cloud has {highest}.")]

    def get(self, service: Service, url_path: str, params: Mapping[str, Any] | None = None) -> Any:
        return self.request(service, "GET", url_path, params=params)

    def post(self, service: Service, url_path: str, body: Any) -> Any:
        return self.request(service, "POST", url_path, body)

    def put(self, service: Service, url_path: str, body: Any) -> Any:
        return self.request(service, "PUT", url_path, body)

    def remove(self, service: Service, url_path: str, params: Mapping[str, Any] | None = None) -> None:
        """DELETE. Finding it gone is success, as an earlier attempt whose answer was lost may have worked."""
        with suppress(NotFound):
            self.request(service, "DELETE", url_path, params=params)

    def request(self, service: Service, method: str, url_path: str, body: Any = None, **details: Any) -> Any:
        """Like `send`, for callers that need only the answer's body."""
        return self.send(service, method, url_path, body, **details).body

    def send(
        self,
        service: Service,
        method: str,
        url_path: str,
        body: Any = None,
        *,
        params: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        stream: Callable[[], Any] | None = None,
        sink: Callable[[Iterator[bytes]], None] | None = None,
        microversion: str = "",
        repeatable: bool | None = None,
        is_notice: bool = False,
        is_dry_run: bool = False,
        is_dispensable: bool = False,
    ) -> Answer:
        """A request that is not repeatable raises Uncertain when its answer is lost. By default POST and PATCH do."""
        if method not in READS and not is_dry_run:
            self.about_to_write()
        headers = {**self._version_header(service, microversion), **(headers or {})}
        url = self.client.endpoint(service, self.deadline) + url_path
        repeatable = is_dry_run or method not in ("POST", "PATCH") if repeatable is None else repeatable
        return self.client.send(
            Request(
                service,
                method,
                url,
                body,
                params or {},
                headers,
                stream,
                sink,
                repeatable,
                is_notice,
                is_dry_run=is_dry_run,
                is_dispensable=is_dispensable,
            ),
            self.deadline,
        )

    def _version_header(self, service: Service, microversion: str) -> dict[str, str]:
        if service.newest and not microversion:
            if too_old := self.needing(service, service.oldest, "This collection"):
                raise ServiceError(too_old[0].message, status=TOO_OLD)
            highest = self.client.highest_microversion(service, self.deadline)
            microversion = min(service.newest, highest, key=version_order)
        if service.microversion_header and microversion:
            return {service.microversion_header: microversion}
        return {"OpenStack-API-Version": f"{service.microversion_name} {microversion}"} if microversion else {}
