# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""QoS policies, which limit, guarantee or mark the traffic of networks, ports and floating IPs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import ClassVar

from ..._engine.errors import quoted
from ..._engine.kind import Order, Proposal
from ..._engine.plan import Blocker
from ..._engine.schema.fields import Field
from ..._engine.schema.values import Boolean, Resource, Values
from ..api.cloud import OpenStack, path
from ..api.info import ALL_PROJECTS, FILTERS, NAME_PATTERN
from ..api.rest import DESCRIPTION, NAME, PROJECT, rest_kind
from . import qos_rules
from .base import QOS_POLICY, ExtensionKind, tags_field, used_by
from .extensions import lacks, needs
from .port_holders import holder_of
from .router_gateway import gateway_of
from .sharing import IS_SHARED, SHARED, ShareableQuery, SharedById, policies_on

_TAGGED_AT = "/policies"  # Neutron serves their tags without the prefix


class QosPolicy(SharedById, ExtensionKind):
    name = "qos_policy"
    summary = "Manage a QoS policy with its rules"
    details = ("By default, only admins and a project's managers may change one.",)
    collection, singular, plural = "/qos/policies", "policy", "policies"
    extension = "qos"
    sdk_class = "network.v2.qos_policy.QoSPolicy"
    is_seldom_used = True
    granting_options: ClassVar = {IS_SHARED.name: SHARED}
    fields = (
        NAME,
        PROJECT,
        DESCRIPTION,
        IS_SHARED,
        Field("is_default", Boolean(), "Whether the project's new networks get it.", cloud_default=False),
        qos_rules.FIELD,
        tags_field(_TAGGED_AT),
    )

    def url(self, resource: Resource, *more: object) -> str:
        return (_TAGGED_AT if more[:1] == ("tags",) else self.collection) + path(resource["id"], *more)

    def order(self, values: Values) -> Order:
        return Order(outlasts=("server", "router"))  # a server's `nics` and a router's gateway may have a policy

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        for rule in proposal.values.get("rules", ()) if proposal.builds else ():
            if (extension := qos_rules.EXTENSIONS.get(rule["type"])) and lacks(cloud, extension):
                yield Blocker(needs(f"a {rule['type']} rule", extension))
        if proposal.builds and proposal.values.get("is_default"):
            for other in cloud.as_found().where(self.listing(cloud)):
                if other.get("is_default") and other["id"] != proposal.resource.get("id"):
                    message = f"is_default: {quoted(other['name'])} is the project's default. Turn that off first."
                    yield Blocker(message, frozenset({(self.name, other["id"])}), or_clearing=("is_default",))

    def users(self, cloud: OpenStack, resource: Resource) -> Iterator[tuple[Resource, Blocker]]:
        """Neutron cannot filter these by their policy, so other projects' are listed only for one that is shared."""
        is_shared = resource.get("shared") or policies_on(cloud, resource["id"])

        def listed(name: str) -> list[Resource]:
            kind = rest_kind(cloud, name)
            return cloud.where(kind.visible() if is_shared else kind.listing(cloud))

        for kind in ("network", "port", "floating_ip"):
            for user in listed(kind):
                if user.get(QOS_POLICY.api_name) == resource["id"]:
                    blocker = used_by(kind, user, QOS_POLICY.name)
                    goes_with = [holder_of(user)] if kind == "port" and not user["name"] else []
                    yield user, blocker._replace(lifted_by=blocker.lifted_by.union(goes_with))
        for router in listed("router"):
            if gateway_of(router).get(QOS_POLICY.api_name) == resource["id"]:
                words = f"the gateway of router {quoted(router['name'])} ({router['id']})"
                message = f"it is used by {words}. Take it off first, with `openstack router unset --qos-policy`."
                yield router, Blocker(message, frozenset({("router", router["id"])}))


class QosPolicyInfo(ShareableQuery):
    name = "qos_policy_info"
    summary = "List QoS policies with their rules"
    details = ("Lists the project's own and those that are shared with it.",)
    kind, returned_as = "qos_policy", "qos_policies"
    fields = (NAME_PATTERN, FILTERS, ALL_PROJECTS)
