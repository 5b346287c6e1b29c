# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Where each service is, as the configuration and the token's catalog say."""

from __future__ import annotations

import re
from typing import Any, NoReturn

from ..._engine.errors import InvalidInput, NotInCatalog, NotOffered, ServiceError, concerning, joined
from ..._engine.schema.values import Boolean
from .service import Service

VERSION_IN_PATH = re.compile(r"^\w+://[^/]+(/.*?)??/v\d+(\.\d+)?(?=/|$)")

_SAME_IN_EVERY_REGION = "identity"  # all that the catalog lists serve the database that the catalog came from


class Endpoints:
    def __init__(self, region: Any, access: Any) -> None:
        """`access` is None for plugins that use no Keystone token."""
        self._region, self._access = region, access

    def url(self, service_type: str) -> str | None:
        """None for a service that is not offered."""
        if self.is_switched_off(service_type):
            return None
        if override := self._region.get_endpoint(service_type):
            return str(override)
        if self._access is None:
            session = self._region.get_session()
            return str(session.auth.get_endpoint(session))
        found = self._listed(service_type, **self._place(service_type))
        # A catalog's order is arbitrary, so the first URL of each service could lie in another region.
        regions, urls = {one.region_name for one in found}, {one.url for one in found}
        if len(regions) > 1 and len(urls) > 1 and service_type != _SAME_IN_EVERY_REGION:
            raise InvalidInput(
                f"The catalog lists {service_type} in several regions: {joined(sorted(map(str, regions)))}. "
                "Choose one with `region_name`, in the task or in clouds.yaml, or with OS_REGION_NAME."
            )
        return str(found[0].url) if found else None

    def versioned_url(self, service: Service) -> str:
        """What the paths of the service's API are appended to."""
        project_id = self._access and self._access.project_id
        if service.needs_project and self._access and not project_id:
            raise InvalidInput(
                f"{service} hides resources from credentials that are not scoped to a project. Log in with "
                "`project_name` or `project_id`; an admin can then name another project with `project`."
            )
        if not (endpoint := self.url(service.type)):
            self._refuse_missing(service)
        url = endpoint.rstrip("/")
        if self._access:
            url = re.sub(r"[%$]\((project|tenant)_id\)s", str(project_id), url)
        if not VERSION_IN_PATH.match(url):
            return f"{url}/{service.version}" if service.version else url
        # Upgrades leave old entries in a catalog, such as Keystone's /v2.0 and Nova's /v2/PROJECT.
        listed = re.search(rf"(?<=/)v(\d+(\.\d+)?)(?=(/{re.escape(str(project_id))})?$)", url)
        if listed and float(listed[1]) < float(service.version[1:]) and not self._region.get_endpoint(service.type):
            return url[: listed.start()] + service.version + url[listed.end() :]
        return url

    def is_switched_off(self, service_type: str) -> bool:
        setting = _switch(service_type)
        with concerning(setting):
            return not Boolean().parse(self._region.config.get(setting, True))

    def regions(self, service_type: str | None = None) -> list[str]:
        """The regions in which the catalog lists a service, or any service, at any interface."""
        return sorted({one.region_name for one in self._listed(service_type) if one.region_name})

    def _listed(self, service_type: str | None, **place: str | None) -> list[Any]:
        if self._access is None:
            return []
        try:
            groups = self._access.service_catalog.get_endpoints_data(
                service_type and self._region.get_service_type(service_type),
                service_name=service_type and self._region.get_service_name(service_type),
                **place,
            )
        except ValueError as error:
            # keystoneauth's answer where a service is listed under several types, and under none in this place.
            if "choosing an endpoint" not in str(error):
                raise
            return []
        return [one for group in groups.values() for one in group]

    def _place(self, service_type: str) -> dict[str, str | None]:
        interface, region_name = self._region.get_interface(service_type), self._region.get_region_name(service_type)
        return {"interface": interface or "public", "region_name": region_name or None}

    def _refuse_missing(self, service: Service) -> NoReturn:
        absence = NotOffered if service.optional else NotInCatalog
        if self.is_switched_off(service.type):
            raise absence(f"{service} is switched off by `{_switch(service.type)}: false` in the cloud's settings.")
        place = self._place(service.type)
        interface, region_name = place.values()
        others = sorted({f"{one.interface} in {one.region_name}" for one in self._listed(service.type)})
        # Where nothing at all is offered, the settings are wrong, and that says nothing about the service.
        raise (absence if self._listed(None, **place) else ServiceError)(
            f"{service} has no {interface} endpoint in region {region_name or '(any)'} in the catalog of "
            f"{self._region.get_session().auth.auth_url}. "
            + (f"It has: {joined(others)}. Check `region_name` and `interface`." if others else "")
            + ("" if others else "The cloud does not offer it, or the credentials name no project.")
        )


def _switch(service_type: str) -> str:
    return f"has_{service_type.replace('-', '_')}"
