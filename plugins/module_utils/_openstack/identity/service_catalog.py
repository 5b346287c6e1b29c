# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The services and endpoints of Keystone's catalog."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..._engine.errors import Conflict, InvalidInput, NotFound, quoted
from ..._engine.marks import Marks
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import OnDelete, Ref
from ..._engine.schema.values import Resource, Text, Values
from ..api.cloud import OpenStack, path
from ..api.info import NAME_PATTERN, KindQuery
from ..api.login import outdating_tokens
from .base import DESCRIPTION, ENABLED, KeystoneKind, name_field
from .service import KEYSTONE


class _Url(Text):
    def parse(self, given: Any) -> str:
        text = super().parse(given)
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9+.-]*://[^\s/:]\S*", text):
            raise InvalidInput(f"{quoted(text)} is not a URL such as https://cloud.example.com:8774/v2.1.")
        return text


class _CatalogKind(KeystoneKind):
    """A token holds a copy of the catalog, so after a change the run's later tasks log in again."""

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        with outdating_tokens(cloud.run_cache):
            return super().create(cloud, values, marks)

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        with outdating_tokens(cloud.run_cache):
            super().update(cloud, resource, delta)

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        with outdating_tokens(cloud.run_cache):
            super().delete(cloud, resource, values)


class CatalogService(_CatalogKind):
    name = "catalog_service"
    summary = "Manage a service in the catalog"
    details = ("Deleting a service deletes its endpoints.",)
    returned_as = "service"
    collection, singular, plural = "/services", "service", "services"
    sdk_class = "identity.v3.service.Service"
    fields = (
        name_field(),
        Field(
            "type",
            Text(),
            "The type, such as V(compute). The same name with another type is another service.",
            Role.KEY,
            aliases=("service_type",),
            required_to_create=True,
        ),
        DESCRIPTION,
        ENABLED,
    )


class CatalogServiceInfo(KindQuery):
    name = "catalog_service_info"
    summary = "List the services in the catalog"
    kind, returned_as = "catalog_service", "services"
    fields = (NAME_PATTERN,)


class Endpoint(_CatalogKind):
    name = "endpoint"
    summary = "Manage an endpoint in the catalog"
    collection, singular, plural = "/endpoints", "endpoint", "endpoints"
    sdk_class = "identity.v3.endpoint.Endpoint"
    fields = (
        Field(
            "service",
            Ref("catalog_service", on_delete=OnDelete.PARENT),
            "The service.",
            Role.KEY,
            required=True,
            wire="service_id",
        ),
        Field(
            "endpoint_interface",
            Text(("admin", "public", "internal")),
            "Whom the endpoint is for.",
            Role.KEY,
            required=True,
            wire="interface",
        ),
        Field(
            "region",
            Text(),
            "The endpoint's region, which is created if it is missing and never deleted. Without it, the endpoint is "
            "looked for in every region, and a new one has none.",
            Role.KEY,
            wire="region_id",
        ),
        Field("url", _Url(longest=1024), "The URL.", required_to_create=True),
        replace(ENABLED, name="enabled", aliases=()),
    )

    def label(self, values: Values) -> str:
        return "/".join(filter(None, self.identity(values).values()))

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        # Keystone's database ignores letter case and clients do not, so they would never find this endpoint.
        known = None if resource or "region" not in values else _region_id(cloud, values["region"])
        if known and known != values["region"]:
            raise InvalidInput(f"region: Keystone spells it {quoted(known)}.")
        return values

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        if "region" in values and not _region_id(cloud, values["region"]):
            with suppress(Conflict):  # another endpoint of the region was quicker
                cloud.request(KEYSTONE, "POST", "/regions", {"region": {"id": values["region"]}}, repeatable=True)
        return super().create(cloud, values, marks)


def _region_id(cloud: OpenStack, name: str) -> str | None:
    try:
        return str(cloud.get(KEYSTONE, path("regions", name))["region"]["id"])
    except NotFound:
        return None
