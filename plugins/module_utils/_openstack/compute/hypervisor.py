# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Nova's hypervisors."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..._engine.kind import Tenancy
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.values import Resource, Text, Values
from ..api.cloud import OpenStack
from ..api.info import FILTERS, NAME_PATTERN, KindQuery
from ..api.rest import NAME
from .base import NovaKind
from .service import NOVA


class Hypervisor(NovaKind):
    name = "hypervisor"
    service = replace(NOVA, newest="2.87")  # Later microversions leave out the sizes, and what is used of them.
    collection, singular, plural, list_suffix = "/os-hypervisors", "hypervisor", "hypervisors", "/detail"
    sdk_class = "compute.v2.hypervisor.Hypervisor"
    tenancy = Tenancy.CLOUD
    filterable = False
    fields = (NAME,)

    def reshape(self, row: Resource) -> Resource:
        return row | {"name": row["hypervisor_hostname"], "host": row["service"]["host"]}

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return super().present(cloud, resource, values) | {"host": resource["host"]}


class HypervisorInfo(KindQuery):
    name = "hypervisor_info"
    summary = "List hypervisors, with their sizes and what is used of them"
    details = ("The figures are Nova's, so they do not reflect allocation ratios. It needs an admin.",)
    kind, returned_as = "hypervisor", "hypervisors"
    fields = (NAME_PATTERN, Field("host", Text(), "Only those of the compute service on this host.", Role.KEY), FILTERS)
