# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Some of a server's metadata, leaving the rest alone."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ..._engine.errors import InvalidInput
from ..._engine.kind import Kind, Proposal
from ..._engine.marks import Marks
from ..._engine.plan import Blocker, SideEffect
from ..._engine.schema.containers import quoted_key
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Link, OnDelete, Ref
from ..._engine.schema.values import Resource, Value, Values
from ..._engine.traits import WithExtraResults
from ..api.cloud import OpenStack, path
from .server import states
from .server.labels import ServerMetadataMap, metadata_part
from .server.states import at_rest, fit_to_change, is_busy
from .service import NOVA


class _Entries(ServerMetadataMap):
    def parse(self, given: Any) -> dict[str, Any]:
        """Keys that are to be removed are often written without values. Those stay null, for `prepare` to judge."""
        if not isinstance(given, dict):
            return super().parse(given)
        parsed = super().parse({key: "" if item is None else item for key, item in given.items()})
        return {key: None if given.get(key, item) is None else item for key, item in parsed.items()}


class ServerMetadata(Kind[OpenStack], WithExtraResults[OpenStack]):
    """It exists while the server has any of its keys."""

    name = "server_metadata"
    summary = "Set or remove some of a server's metadata"
    details = ("Other keys stay as they are. With O(state=absent) the keys are removed whatever their values.",)
    returned_as = "server"
    fields = (
        Field(
            "name",
            Ref("server", on_delete=OnDelete.PARENT, exact_list="metadata"),
            "The server.",
            Role.KEY,
            aliases=("server",),
            required=True,
            read=lambda part: part["server"]["id"],
        ),
        Field("keys", Value(), "The keys of the metadata.", Role.KEY, option=False, described=False),
        Field("metadata", _Entries(), "The keys and their values.", aliases=("meta",), required=True),
    )

    def prepare(self, values: Values) -> Values:
        if not values["metadata"]:
            raise InvalidInput("metadata: name at least one key. The server module's `metadata: {}` removes them all.")
        valueless = [key for key, item in values["metadata"].items() if item is None]
        if valueless and values.get("state") != "absent":
            raise InvalidInput(f"metadata: key {quoted_key(valueless[0], None)}: must not be null.")
        return values | {"keys": sorted(values["metadata"])}

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        servers = cloud.kinds["server"].lookup(cloud, identity["name"].id, {})
        return [part for server in servers if (part := metadata_part(server, identity["keys"]))["metadata"]]

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        server = cloud.kinds["server"].refresh(cloud, resource["server"])
        return part if server and (part := metadata_part(server, resource["keys"]))["metadata"] else None

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        server = values["name"].resource
        return metadata_part(server | {"metadata": server.get("metadata", {}) | values["metadata"]}, values["keys"])

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterable[Blocker]:
        is_written = proposal.builds or proposal.deletes
        return states.blockers(_server(proposal), {}, ["metadata"]) if is_written else ()

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterable[SideEffect]:
        return states.effects(_server(proposal), {}, ["metadata"])

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        self._merge(cloud, values["name"].resource, values["metadata"])
        return self.draft(cloud, values)

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        self._merge(cloud, resource["server"], delta.changed["metadata"])

    def _merge(self, cloud: OpenStack, server: Resource, metadata: Values) -> None:
        cloud.request(NOVA, "POST", self._writable_url(cloud, server), {"metadata": metadata}, repeatable=True)

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        url = self._writable_url(cloud, resource["server"])
        for key in resource["metadata"]:
            cloud.remove(NOVA, url + path(key))

    @staticmethod
    def _writable_url(cloud: OpenStack, server: Resource) -> str:
        fit_to_change(cloud, at_rest(cloud, server) if is_busy(server) else server, {}, "metadata")
        return path("servers", server["id"], "metadata")

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return cloud.kinds["server"].present(cloud, resource["server"], {})

    def extra_results(self, cloud: OpenStack, resource: Resource | None, values: Values) -> dict[str, Any]:
        """The server is returned after its keys are removed, too."""
        kind = cloud.kinds["server"]
        servers = kind.lookup(cloud, values["name"].id, {}) if not resource and isinstance(values["name"], Link) else []
        return {"server": kind.present(cloud, servers[0], {})} if servers else {}


def _server(proposal: Proposal) -> Resource:
    return dict(proposal.resource.get("server") or proposal.values["name"].resource)
