# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Address scopes, within which no two subnet pools overlap."""

from __future__ import annotations

from collections.abc import Iterator

from ..._engine.plan import Blocker
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.values import Resource, Text
from ..api.cloud import OpenStack
from ..api.info import ALL_PROJECTS, FILTERS, NAME_PATTERN
from ..api.rest import NAME, PROJECT, rest_kind
from .base import EXTRA_SPECS, ExtensionKind, used_by
from .sharing import IS_SHARED, ShareableQuery, SharedByPolicy


class AddressScope(SharedByPolicy, ExtensionKind):
    name = "address_scope"
    summary = "Manage an address scope"
    collection, singular, plural = "/address-scopes", "address_scope", "address_scopes"
    extension, sharing_extension = "address-scope", "rbac-address-scope"
    sdk_class = "network.v2.address_scope.AddressScope"
    is_seldom_used = True
    mark_store = None  # it has neither tags nor a description
    is_shared_by_update = True
    fields = (
        NAME,
        PROJECT,
        Field("ip_version", Text(("4", "6")), "The version of its addresses.", Role.FIXED, default="4"),
        IS_SHARED,
        EXTRA_SPECS,
    )

    def users(self, cloud: OpenStack, resource: Resource) -> Iterator[tuple[Resource, Blocker]]:
        for pool in cloud.where(rest_kind(cloud, "subnet_pool").visible(), address_scope_id=resource["id"]):
            yield pool, used_by("subnet_pool", pool, "address_scope")


class AddressScopeInfo(ShareableQuery):
    name = "address_scope_info"
    summary = "List address scopes"
    details = ("Lists the project's own and those that are shared with it.",)
    kind, returned_as = "address_scope", "address_scopes"
    fields = (NAME_PATTERN, FILTERS, ALL_PROJECTS)
