# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Magnum's clusters."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..._engine.applying.operations import took_effect
from ..._engine.errors import InvalidInput, Uncertain
from ..._engine.kind import Health, Proposal
from ..._engine.marks import Marks
from ..._engine.plan import Action, Blocker, Loss, SideEffect
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Link, Ref
from ..._engine.schema.values import Boolean, Integer, Resource, Text, Values, without
from ..._engine.traits import Orchestrating, Recoverable
from ..api.cloud import OpenStack, path
from ..api.info import KindQuery
from ..api.rest import NAME
from ..orchestration.options import StackName
from . import nodes, protection
from .base import FLAVOR, KEYPAIR, MagnumKind
from .labels import LABELS, secret_labels
from .service import MAGNUM

_RESIZE, _NO_WORKERS = "1.7", "1.10"  # microversions
_MAGNUMS_TIMEOUT = 60  # minutes
# What a cluster takes from its template unless it is given, by the template's name for it.
_FROM_TEMPLATE = {
    "keypair": "keypair_id",
    "flavor_id": "flavor_id",
    "master_flavor_id": "master_flavor_id",
    "labels": "labels",
    "is_floating_ip_enabled": "floating_ip_enabled",
}
# What a cluster may have of its own, though no option sets it.
_WITHOUT_AN_OPTION = ("docker_volume_size", "fixed_network", "fixed_subnet", "master_lb_enabled")


def _await_start(cloud: OpenStack, before: Resource, what: str, is_done: Callable[[Resource], bool]) -> None:
    """Magnum answers before its conductor has the request, and until then shows the cluster as it was."""

    def has_started() -> bool:
        latest = cloud.kinds["coe_cluster"].refresh(cloud, before)
        if latest is None or latest["status"] != before["status"]:
            return True
        return latest["updated_at"] != before["updated_at"] if latest["status"].endswith("_FAILED") else is_done(latest)

    cloud.wait(f"Magnum to start {what} cluster {before['id']}", has_started)


def _resize(cloud: OpenStack, cluster: Resource, count: int) -> None:
    def is_done(latest: Resource) -> bool:
        workers = nodes.default_workers(cloud, latest)
        return bool(workers and workers["node_count"] == count and not workers["status"].endswith("_IN_PROGRESS"))

    url, microversion = path("clusters", cluster["id"], "actions", "resize"), _RESIZE if count else _NO_WORKERS
    before = nodes.default_workers(cloud, cluster)
    try:
        cloud.request(MAGNUM, "POST", url, {"node_count": count}, microversion=microversion)
    except Uncertain as error:
        # The group has its new count while the cluster still looks ready, so a retry would find nothing to wait for.
        if not took_effect(cloud, error, lambda: nodes.default_workers(cloud, cluster) != before):
            raise
    _await_start(cloud, cluster, "resizing", is_done)


class _Workers(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        workers = nodes.default_workers(cloud, resource)
        return {"node_count": workers["node_count"]} if workers else {}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        _resize(cloud, resource, delta.changed["node_count"])


class Cluster(MagnumKind, Recoverable[OpenStack], Orchestrating[OpenStack]):
    name = "coe_cluster"
    summary = "Manage a Magnum cluster"
    details = (
        "Only O(node_count) changes in place. A cluster whose resize has failed is resized again, and is never "
        "replaced for that. One whose creation has failed needs O(allow_replace).",
        "The values of labels whose names speak of a password, a secret or a token are never shown.",
    )
    returned_as = "cluster"
    collection, plural, list_suffix = "/clusters", "clusters", "/detail"
    sdk_class = "container_infrastructure_management.v1.cluster.Cluster"
    default_timeout = 3600
    can_be_renamed = False
    deletable_while_busy = True
    deletion_clears_failure = True
    deletion_is_repeatable = False  # the driver would delete it twice at once
    can_be_protected = True
    fields = (
        replace(NAME, type=StackName(longest=242, blank=True)),
        Field("cluster_template_id", Ref("coe_cluster_template"), "Its template.", Role.FIXED, required_to_create=True),
        Field("node_count", Integer(), "The workers in its default node group.", cloud_default=1, facet=_Workers()),
        Field("master_count", Integer(least=1), "The number of masters.", Role.FIXED, cloud_default=1),
        Field("flavor_id", FLAVOR, "The flavor of the workers, if not the template's.", Role.FIXED),
        Field("master_flavor_id", FLAVOR, "The flavor of the masters, if not the template's.", Role.FIXED),
        Field("keypair", KEYPAIR, "The keypair for logging in to the nodes, if not the template's.", Role.FIXED),
        Field(
            "labels",
            LABELS,
            "The exact settings for the driver, as a mapping or as C(a:1,b:2). With none, those of the template.",
            Role.FIXED,
        ),
        Field(
            "is_floating_ip_enabled",
            Boolean(),
            "Whether the nodes get floating IPs, if not as the template says.",
            Role.FIXED,
            aliases=("floating_ip_enabled",),
            wire="floating_ip_enabled",
        ),
        # Each cluster needs one of its own, so neither a copy nor a replacement takes it over.
        Field("discovery_url", Text(), "Where the members of etcd find each other.", Role.FIXED, described=False),
        protection.FIELD,
    )

    def prepare(self, values: Values) -> Values:
        return super().prepare(values) | ({protection.FIELD.name: values["protect"]} if "protect" in values else {})

    # Reading.

    def health(self, resource: Resource) -> Health:
        status = resource.get("status") or ""
        if status.endswith("_IN_PROGRESS") or status == "DELETE_COMPLETE":  # Magnum is about to forget it
            return Health.BUSY
        return Health.FAILED if status.endswith("_FAILED") or status == "ROLLBACK_COMPLETE" else Health.READY

    def can_recover(self, resource: Resource) -> bool:
        return not resource["status"].startswith(("CREATE", "DELETE"))

    def fault(self, cloud: OpenStack, resource: Resource) -> str:
        """Only the cluster itself has `faults`, and no listing."""
        latest = resource if "faults" in resource else self.refresh(cloud, resource) or resource
        faults = (f"{name}: {reason}" for name, reason in (latest.get("faults") or {}).items())
        return "; ".join(filter(None, (latest.get("status_reason"), *faults)))

    def built_ids(self, cloud: OpenStack, resource: Resource) -> list[str]:
        """Those of its Heat stacks, which stand for the rest."""
        return nodes.heat_stack_ids(cloud, resource)

    def export(self, cloud: OpenStack, resource: Resource) -> Values:
        return without(super().export(cloud, resource), *_as_in_template(cloud, resource))

    def left_out(self, cloud: OpenStack, resource: Resource, names: list[str]) -> list[str]:
        template = _template_of(cloud, resource)
        own = [name for name in _WITHOUT_AN_OPTION if template and resource.get(name, template[name]) != template[name]]
        workers = nodes.default_workers(cloud, resource)
        own += ["further node groups"] if workers and workers["node_count"] != resource["node_count"] else []
        own += ["protection"] if protection.is_protected(cloud, resource) else []
        names = super().left_out(cloud, resource, names) + own
        return [name for name in names if name not in _as_in_template(cloud, resource)]

    # Planning.

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        link = values.get("cluster_template_id")
        template = link.resource if isinstance(link, Link) else {}
        if resource and values.get("labels") == {}:
            values = values | {"labels": _template_of(cloud, resource).get("labels", resource["labels"]) or {}}
        if resource is None and values.get("master_count", 1) > 1 and template.get("master_lb_enabled") is False:
            raise InvalidInput("several masters need a template with `is_master_lb_enabled: true`.")
        cloud.secret_values.update(secret_labels(template.get("labels")).values())
        return super().complete(cloud, values, resource)

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        """What the old cluster took from its template, the new one takes from its own, such as a newer kube_tag."""
        taken = set(_as_in_template(cloud, replacement.resource)) - replacement.values.keys()
        return without(super().inherit(cloud, replacement), *taken)

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        return protection.blockers(cloud, proposal)

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect | Loss]:
        if proposal.deletes:
            yield SideEffect("Magnum deletes its nodes with their disks, and so all that Kubernetes keeps there.")
            yield from nodes.lost_with_cluster(cloud, proposal.resource)
        elif proposal.action is Action.UPDATE and "node_count" in proposal.changing:
            workers = nodes.default_workers(cloud, proposal.resource)
            if workers and workers["node_count"] > proposal.values["node_count"]:
                yield SideEffect("Magnum chooses the workers that go, and deletes their disks.")
                yield from nodes.protected_workers(cloud, proposal.resource, workers)

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return super().draft(cloud, values) | {"node_count": values.get("node_count", 1)}

    # Writing.

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        """Magnum answers with an id, and shows the cluster only once its conductor has the request."""
        count, minutes = values.get("node_count", 1), max(_MAGNUMS_TIMEOUT, math.ceil(cloud.deadline.seconds / 60))
        body = self.create_body(cloud, values) | {"node_count": count, "create_timeout": minutes}
        made = cloud.request(MAGNUM, "POST", self.collection, body, microversion="" if count else _NO_WORKERS)["uuid"]
        return cloud.wait(f"Magnum to show cluster {made}", lambda: self.refresh(cloud, {"id": made}))

    def recover(self, cloud: OpenStack, resource: Resource) -> None:
        _resize(cloud, resource, (nodes.default_workers(cloud, resource) or resource)["node_count"])

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        if resource["status"] not in ("DELETE_IN_PROGRESS", "DELETE_COMPLETE"):
            super().delete(cloud, resource, values)
            _await_start(cloud, resource, "deleting", lambda latest: False)

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        """The SDK looks for the reason under another name, and lacks the health."""
        further = {name: resource.get(name) for name in ("status_reason", "health_status", "health_status_reason")}
        return super().present(cloud, resource, values) | further


def _template_of(cloud: OpenStack, cluster: Resource) -> Resource:
    """Empty for one that its owner has hidden since."""
    found = cloud.kinds["coe_cluster_template"].lookup(cloud.as_found(), cluster["cluster_template_id"], {})
    return found[0] if found else {}


def _as_in_template(cloud: OpenStack, cluster: Resource) -> list[str]:
    template, fields = _template_of(cloud, cluster), cloud.kinds["coe_cluster"].field
    pairs = _FROM_TEMPLATE.items() if template else ()
    return [name for name, theirs in pairs if cluster.get(fields[name].api_name) == template[theirs]]


class ClusterInfo(KindQuery):
    name = "coe_cluster_info"
    summary = "List Magnum clusters"
    kind, returned_as = "coe_cluster", "clusters"
