# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The templates that Magnum builds clusters from."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..._engine.errors import InvalidInput, joined, quoted
from ..._engine.kind import Proposal
from ..._engine.plan import Action, Blocker
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Unset
from ..._engine.schema.references import OnDelete, Ref
from ..._engine.schema.values import Boolean, Integer, Resource, Text, Values
from ..api.cloud import OpenStack
from ..api.info import KindQuery
from ..api.rest import NAME, Listing, rest_kind
from .base import FLAVOR, KEYPAIR, MagnumKind
from .labels import LABELS

_NETWORK = Ref("network", on_delete=OnDelete.KEEP)
_PROXIES = ("http_proxy", "https_proxy")
_FREE_WHILE_IN_USE = ("name", "is_public")  # each in a request of its own


def _switch(name: str, doc: str, *, default: bool | None = None) -> Field:
    usual = False if default is None else None
    return Field(f"is_{name}", Boolean(), doc, aliases=(name,), wire=name, default=default, cloud_default=usual)


def _proxy(name: str, doc: str) -> Field:
    return Field(name, Text(), f"{doc} It may hold a password.", secret=True, described=False, clearable=True)


class ClusterTemplate(MagnumKind):
    name = "coe_cluster_template"
    summary = "Manage a Magnum cluster template"
    details = (
        "While a cluster uses a template, Magnum changes only its name and O(is_public), and does not delete it.",
        "The values of labels whose names speak of a password, a secret or a token are never shown.",
    )
    returned_as = "cluster_template"
    collection, plural = "/clustertemplates", "clustertemplates"
    sdk_class = "container_infrastructure_management.v1.cluster_template.ClusterTemplate"
    fields = (
        NAME,
        Field("coe", Text(("kubernetes", "swarm", "mesos")), "The orchestration engine.", required_to_create=True),
        Field(
            "image_id",
            Ref("image", on_delete=OnDelete.KEEP),
            "The image of the nodes, which must have the property C(os_distro).",
            required_to_create=True,
        ),
        Field("server_type", Text(("vm", "bm")), "Virtual or bare-metal nodes.", cloud_default="vm"),
        Field("flavor_id", FLAVOR, "The flavor of the workers.", clearable=True),
        Field("master_flavor_id", FLAVOR, "The flavor of the masters.", clearable=True),
        Field("keypair_id", KEYPAIR, "The keypair for logging in to the nodes.", clearable=True),
        Field(
            "external_network_id",
            _NETWORK,
            "The network of routers and floating IPs.",
            unwatched="Magnum does not let it be taken off again.",
        ),
        Field("fixed_network", _NETWORK, "The nodes' network, if not one of the cluster's own.", clearable=True),
        Field("fixed_subnet", Ref("subnet", on_delete=OnDelete.KEEP), "The nodes' subnet in it.", clearable=True),
        Field("dns_nameserver", Text(), "The nodes' DNS servers, with commas between them.", clearable=True),
        Field(
            "network_driver",
            Text(),
            "The container network, such as V(calico), V(cilium) or V(flannel).",
            unwatched="The cloud's configuration chooses it.",
        ),
        Field("volume_driver", Text(), "The driver of container volumes, such as V(cinder).", clearable=True),
        Field("docker_storage_driver", Text(), "The storage of images, such as V(overlay2).", clearable=True),
        Field("docker_volume_size", Integer(least=1), "GiB of each node's volume for container images."),
        Field("insecure_registry", Text(), "A registry that is used without TLS.", clearable=True),
        _proxy("http_proxy", "The URL of the nodes' proxy for HTTP."),
        _proxy("https_proxy", "The URL of the nodes' proxy for HTTPS."),
        Field("no_proxy", Text(), "The addresses that need no proxy, with commas between them.", clearable=True),
        Field("labels", LABELS, "The exact settings for the driver, as a mapping or as C(a:1,b:2)."),
        _switch("floating_ip_enabled", "Whether the nodes get floating IPs.", default=True),
        _switch("master_lb_enabled", "Whether the masters get a load balancer, which several need.", default=False),
        replace(_switch("public", "Whether every project may use it. That takes an admin."), unset=Unset.REFUSED),
        _switch("registry_enabled", "Whether the cluster runs a registry of its own."),
        _switch("tls_disabled", "Whether the cluster's API goes without TLS."),
    )

    def lookup_shared(self, cloud: OpenStack, text: str, within: Values) -> list[Resource]:
        """An admin's listing also has other projects' private ones, and nobody else's has the hidden ones."""
        if self.id_pattern.fullmatch(text):
            return list(filter(None, [self.fetch(cloud, self.url({"id": text}))]))
        return [one for one in self.named(cloud, self.visible(), text) if one["public"]]

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        image = values["image_id"].resource if "image_id" in values else {}
        is_new_image = resource is None or resource["image_id"] not in (image.get("id"), image.get("name"))
        if is_new_image and image.get("status") and not image.get("os_distro"):
            raise InvalidInput(f"image {quoted(image['name'])} lacks the property os_distro, which chooses the driver.")
        return super().complete(cloud, values, resource)

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        fixed = sorted(set(proposal.changing).intersection(self.field).difference(_FREE_WHILE_IN_USE))
        if not (proposal.deletes or (proposal.action is Action.UPDATE and fixed)):
            return
        clusters = rest_kind(cloud, "coe_cluster")
        for one in cloud.as_found().where(clusters.visible(), cluster_template_id=proposal.resource["id"]):
            advice = f"so its {joined(fixed)} cannot change. Make a template with another name."
            message = (
                f"cluster {quoted(one['name'])} uses it, {'so delete that first.' if proposal.deletes else advice}"
            )
            yield Blocker(message, frozenset({(clusters.name, one["id"])}))

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        body = self.as_sent(delta.changed, delta.wanted)
        if "image_id" in body:  # Magnum takes these from the image only when it creates a template
            image = delta.changed["image_id"].resource
            following = {"cluster_distro": image.get("os_distro"), "driver": image.get("magnum_driver")}
            body |= {name: value for name, value in following.items() if value and name in resource}
        alone: list[dict[str, Any]] = [{name: body.pop(name)} for name in ("name", "public") if name in body]
        for changes in filter(None, [body, *alone]):
            patch = [_operation(name, value) for name, value in changes.items()]
            cloud.request(self.service, "PATCH", self.url(resource), patch, repeatable=True)

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        proxies = {name: re.sub(r"(^|//)([^/:@]*):.*@", r"\1\2:******@", resource.get(name) or "") for name in _PROXIES}
        return super().present(cloud, resource | {name: url or None for name, url in proxies.items()}, values)


def _operation(name: str, value: Any) -> dict[str, Any]:
    """A patch takes only text and whole numbers, and labels as the text of a Python dictionary."""
    if value in ("", None):
        return {"op": "remove", "path": f"/{name}"}
    return {"op": "replace", "path": f"/{name}", "value": str(value) if isinstance(value, (bool, dict)) else value}


class ClusterTemplateInfo(KindQuery):
    name = "coe_cluster_template_info"
    summary = "List Magnum cluster templates"
    details = ("Public templates are listed too.",)
    kind, returned_as = "coe_cluster_template", "cluster_templates"

    def listings(self, cloud: OpenStack, kind: Any, values: Values) -> list[Listing]:
        return [kind.visible()]

    def admits(self, cloud: OpenStack, resource: Resource, values: Values) -> bool:
        return bool(resource["public"] or resource["project_id"] == self.project_id(cloud, values))
