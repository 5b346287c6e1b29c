# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a cloud offers, and what the kinds would refuse there."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from importlib.metadata import version
from typing import Any

from ..._engine.errors import InvalidInput
from ..._engine.findings import OFFERED, REFUSED, RETURNS, Finding, finding, probed
from ..._engine.kind import Kind, Proposal
from ..._engine.plan import Action
from ..._engine.provider import Query
from ..._engine.schema.values import Values
from ..api.cloud import OpenStack
from ..api.rest import RestKind
from ..api.service import Service
from ..features import Feature
from ..network.base import NeutronKind
from ..network.service import NEUTRON
from ..object_store.service import SWIFT


class CloudInfo(Query[OpenStack]):
    name = "cloud_info"
    summary = "Tell what a cloud offers, and which options would be refused"
    details = (
        "Reads the catalog, the microversions and Neutron's extensions, and lists each kind that an audit would.",
        "The playbook C(plumbline.cloud.verify) prints the result.",
    )
    fields = ()
    is_movable = True
    returned_as, returns = "findings", RETURNS

    def answer(self, cloud: OpenStack, values: Values) -> list[dict[str, Any]]:
        access = cloud.client.access(cloud.deadline)
        found = [finding("software", name, detail=version(name)) for name in ("openstacksdk", "keystoneauth1")]
        found += [finding("login", "roles", detail=", ".join(sorted(access.role_names)))] if access else []
        kinds = [kind for kind in cloud.kinds.values() if kind.summary]
        services = {kind.service.type: kind.service for kind in kinds if isinstance(kind, RestKind)}
        _check_settings(cloud, services)
        for service in (services | {SWIFT.type: SWIFT}).values():
            own = [kind for kind in kinds if _service_type(kind) == service.type]
            found += _of_service(cloud.view(timeout=cloud.deadline.seconds).reading_many(), service, own)
        return found


def _check_settings(cloud: OpenStack, service_types: Iterable[str]) -> None:
    """A slip in the scope or the region is told once, as it says nothing about any service."""
    access = cloud.client.access(cloud.deadline)
    if access and not access.project_id:
        raise InvalidInput("These credentials are not scoped to a project. Log in with `project_name` or `project_id`.")
    offered = list(filter(cloud.offers, service_types))  # which refuses to guess between regions
    if not offered:
        cloud.client.endpoint(NEUTRON, cloud.deadline)  # its refusal names the regions and interfaces that there are


def _service_type(kind: Kind[Any]) -> str:
    return kind.service.type if isinstance(kind, RestKind) else kind.optional_service


def _of_service(cloud: OpenStack, service: Service, kinds: list[Kind[Any]]) -> Iterator[Finding]:
    if service.optional and not cloud.offers(service.type):
        lost = ", ".join(kind.name for kind in kinds)
        yield finding("service", service.title, REFUSED, f"It is not in the catalog. That rules out: {lost}.")
        return
    yield (whole := probed("service", service.title, partial(_described, cloud, service)))
    if whole["state"] != OFFERED:
        return
    for kind in (kind for kind in kinds if cloud.kinds.registrations[kind.name].surveyed):
        yield from (about := list(_of_kind(cloud, kind)))
        if about[0]["state"] not in (OFFERED, REFUSED):  # each further listing would take as long to fail
            break
    for feature in _features(service):
        yield from (finding("option", feature.option, REFUSED, one.message) for one in feature.blockers(cloud))


def _features(service: Service) -> list[Feature]:
    return [feature for feature in Feature if feature.service.type == service.type]


def _described(cloud: OpenStack, service: Service) -> str:
    cloud.client.endpoint(service, cloud.deadline)
    if service.type == NEUTRON.type:
        return f"extensions {', '.join(sorted(cloud.client.extensions(service, cloud.deadline)))}"
    if _features(service):  # Nothing depends on the microversion of the others, and not all of them tell it.
        return f"microversion {cloud.client.highest_microversion(service, cloud.deadline)}"
    return "in the catalog"


def _of_kind(cloud: OpenStack, kind: Kind[Any]) -> Iterator[Finding]:
    """The kind itself, and then its options."""
    if reasons := _lacking(cloud, kind, {}):
        yield finding("kind", kind.name, REFUSED, " ".join(reasons))
        return
    yield (listed := probed("kind", kind.name, partial(kind.everything, cloud)))
    for field in (field for field in kind.fields if field.option and listed["state"] == OFFERED):
        if reasons := _lacking(cloud, kind, {field.name: True}) or _lacking(cloud, kind, {field.name: False}):
            yield finding("option", f"{kind.name}.{field.name}", REFUSED, " ".join(reasons))


def _lacking(cloud: OpenStack, kind: Kind[Any], values: Values) -> list[str]:
    """Asks only the check of extensions that Neutron's kinds share. Their own checks need a whole declaration."""
    if not isinstance(kind, NeutronKind):
        return []
    return [one.message for one in kind.missing_extensions(cloud, Proposal(Action.CREATE, values, {}))]
