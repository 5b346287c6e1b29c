# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What Neutron's kinds share: projects, tags and extensions."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Any, ClassVar

from ..._engine.errors import Failure, NotFound, Unresolved, joined, quoted, unless_refused
from ..._engine.kind import Proposal, Tenancy
from ..._engine.plan import Action, Blocker
from ..._engine.planning.resolver import name_of
from ..._engine.planning.survey import unchecked_if_refused
from ..._engine.schema.containers import PartialMap, Struct
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field
from ..._engine.schema.references import Ref, Target
from ..._engine.schema.values import Address, Cidr, Resource, Text, Value, Values, without
from ..._engine.store import Filters
from ..._engine.traits import Explaining, Implying, Pinning, StackView
from ..api import marks
from ..api.cloud import OpenStack
from ..api.rest import Listing, RestKind
from .extensions import lacks, needs
from .service import NEUTRON

# The extension that brings each attribute, for those that clouds do without.
_EXTENSIONS = {
    "allowed_address_pairs": "allowed-address-pairs",
    "dns_domain": "dns-integration",
    "dns_name": "dns-integration",
    "extra_dhcp_opts": "extra_dhcp_opt",
    "floating_ip.qos_policy_id": "qos-fip",
    "network.is_default": "auto-allocated-topology",
    "port.dns_domain": "dns-domain-ports",
    "port_security_enabled": "port-security",
    "qos_policy.is_default": "qos-default",
    "qos_policy_id": "qos",
    "routes": "extraroute",
    "security_groups": "security-group",
    "stateful": "stateful-security-group",
    "tags": "standard-attr-tag",
    "vlan_transparent": "vlan-transparent",
}
# How a cloud behaves without the extension, where that is not an empty value.
_WITHOUT_EXTENSION = {"is_default": False, "port_security_enabled": True, "stateful": True, "vlan_transparent": False}


QOS_POLICY = Field(
    "qos_policy",
    Ref("qos_policy"),
    "Its QoS policy.",
    aliases=("qos_policy_id",),
    cloud_default="",
    wire="qos_policy_id",
    clearable=True,
)


class _Attributes(PartialMap):
    """Attributes that a request carries beside those of the other options."""


EXTRA_SPECS = Field(
    "extra_specs", _Attributes(Value()), "Further attributes, in the API's words.", read=dict, described=False
)


class NeutronKind(RestKind, Explaining[OpenStack], Implying[OpenStack], Pinning):
    service = NEUTRON
    failed_states = ("ERROR",)
    extension: ClassVar[str] = ""  # the one that brings the collection, if clouds may do without it
    warns_of_namesakes: ClassVar[bool] = False

    def list_rows(self, cloud: OpenStack, listing: Listing, filters: Filters) -> list[Resource]:
        """A 404 means "none" only where the list of extensions confirms that there is no such collection."""
        try:
            rows = super().list_rows(cloud, listing, filters)
        except NotFound:
            if self.is_lacking(cloud):
                return []
            raise
        cloud.seen_extensions.add(self.extension)
        return rows

    def is_lacking(self, cloud: OpenStack) -> bool:
        return bool(self.extension) and lacks(cloud, self.extension)

    def why_missing(self, cloud: OpenStack, text: str) -> str:
        if self.is_lacking(cloud):
            raise Unresolved(needs(f"{self.name} {quoted(text)}", self.extension))
        owners = self._other_owners(cloud, text)
        return f"There is one in {owners}: give `project` to work there." if owners else ""

    def _other_owners(self, cloud: OpenStack, text: str) -> str:
        """The other projects in which an admin sees a resource of this name or id."""
        has_names = "name" in self.field and self.field["name"].api_name == "name"  # or Neutron refuses the filter
        if self.tenancy is not Tenancy.PROJECT or not has_names or not cloud.is_admin:
            return ""
        ids = {one.get("project_id") for one in self.named(cloud, self.visible(), text)} - {cloud.project_id}
        return joined(sorted(f"project {quoted(_project_name(cloud, one))}" for one in ids if one))

    def _extension_of(self, attribute: str) -> str:
        return _EXTENSIONS.get(f"{self.name}.{attribute}") or _EXTENSIONS.get(attribute, "")

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        if not (proposal.action is Action.CREATE and self.is_lacking(cloud)):
            self._warn_of_namesakes(cloud, proposal)
        yield from self.missing_extensions(cloud, proposal)

    def missing_extensions(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        """An attribute that the resource shows is supported, so only the others take a look at the extensions."""
        if proposal.action is Action.CREATE and self.is_lacking(cloud):
            yield Blocker(needs("it", self.extension))
            return
        given = (field for field in self.fields if field.name in proposal.values)
        for field in () if proposal.deletes or proposal.action is Action.REPLACE else given:
            extension, value = self._extension_of(field.api_name), proposal.values[field.name]
            is_unseen = not _needs_no_extension(field.api_name, value) and field.api_name not in proposal.resource
            if extension and is_unseen and lacks(cloud, extension):
                yield Blocker(needs(field.name, extension))

    def _warn_of_namesakes(self, cloud: OpenStack, proposal: Proposal) -> None:
        """An admin's lone task that names no project may well have meant the resource of another."""
        is_lone_creation = proposal.action is Action.CREATE and not (proposal.owner or proposal.replaced or cloud.scope)
        name = proposal.values.get("name")
        if self.warns_of_namesakes and is_lone_creation and name and (owners := self._other_owners(cloud, name)):
            cloud.warn(
                f"There is a {self.name} {quoted(name)} in {owners}. This task makes another, in the project of the "
                "credentials. Give `project` to say which is meant."
            )

    def implied(self, cloud: OpenStack, resource: Resource, values: Values, usual: Values, stack: StackView) -> Values:
        """Nobody can have set the attribute of an extension that the cloud lacks. Bindings are only hidden."""
        plain = (field for field in self.fields if not (field.facet or field.read or "binding:" in field.api_name))
        usual = without(usual, *(field.name for field in plain if field.api_name not in resource))
        for extra in (field for field in self.fields if isinstance(field.type, _Attributes)):
            given = values.get(extra.name, ())
            usual = without(usual, extra.name, *(field.name for field in self.fields if field.api_name in given))
        return usual

    def interim_values(self, resource: Resource, changing: Collection[str]) -> dict[Target, Values]:
        """A QoS policy or an address scope is let go of, so that it can be deleted before its successor is set."""
        return {
            (ref.kind, resource[field.api_name]): {field.name: ""}
            for field, ref in self.single_refs
            if field.clearable and not field.facet and field.name in changing and resource.get(field.api_name)
        }

    def body(self, values: Values) -> dict[str, Any]:
        body = super().body(values)
        body |= {field.api_name: None for field, ref in self.single_refs if body.get(field.api_name) == ""}
        for extra in (field for field in self.fields if isinstance(field.type, _Attributes)):
            body = dict(body.pop(extra.api_name, {})) | body
        return body

    def create_body(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        """Neutron refuses an attribute that it does not know, even with a value that asks for nothing."""

        def is_unknown(attribute: str, value: Any) -> bool:
            extension = self._extension_of(attribute)
            return bool(extension) and _needs_no_extension(attribute, value) and lacks(cloud, extension)

        body = {attribute: value for attribute, value in self.body(values).items() if not is_unknown(attribute, value)}
        return body | ({"project_id": cloud.scope} if cloud.scope else {})


class ExtensionKind(NeutronKind):
    """Many clouds lack its extension, or keep it from members. Neither may cost an audit a request, or end it."""

    def list_rows(self, cloud: OpenStack, listing: Listing, filters: Filters) -> list[Resource]:
        return [] if self.is_lacking(cloud) else super().list_rows(cloud, listing, filters)

    def everything(self, cloud: OpenStack) -> list[Resource]:
        with unchecked_if_refused(cloud, self):
            return super().everything(cloud)
        return []

    def none_if_admin(self, cloud: OpenStack) -> list[Resource]:
        """Of what is for admins, Neutron gives others an empty listing. That must not count as finding none."""
        if cloud.is_admin is False and not self.is_lacking(cloud) and not cloud.where(self.visible()):
            raise Failure(f"Neutron shows these credentials no {self.plural}. That usually takes the role admin.")
        return []


def used_by(kind: str, user: Resource, *options: str) -> Blocker:
    """That a resource keeps another from being deleted, until it goes or one of these options of it changes."""
    name = user.get("name") or user.get("floating_ip_address")
    words = f"{kind} {quoted(name)} ({user['id']})" if name else f"{kind} {user['id']}"
    advice = f"Change its {joined(options)} first." if options else "Remove that first."
    return Blocker(f"it is used by {words}. {advice}", frozenset({(kind, user["id"])}), or_updating=options)


def _needs_no_extension(attribute: str, value: Any) -> bool:
    return value in (None, "", [], _WITHOUT_EXTENSION.get(attribute))


def _project_name(cloud: OpenStack, project_id: str) -> str:
    with unless_refused():
        return name_of(cloud, Ref("project").link({"id": project_id}))
    return project_id


class _Tagging(Facet[OpenStack]):
    def __init__(self, collection: str) -> None:
        self._collection = collection

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        tags = marks.keeping_marks(delta.changed["tags"], resource["tags"])
        cloud.put(NEUTRON, f"{self._collection}/{resource['id']}/tags", {"tags": tags})


def tags_field(collection: str) -> Field:
    return Field("tags", marks.Tags(Text(), most=48), "The exact tags.", facet=_Tagging(collection))


ROUTE = Struct(
    (
        Field("destination", Cidr(), "The network to reach.", required=True),
        Field("nexthop", Address(), "The address to send its traffic to.", required=True),
    )
)


def route_key(route: Values) -> tuple[str, str]:
    return route["destination"], route["nexthop"]
