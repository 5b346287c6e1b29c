# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A project's quotas in Nova, Neutron, Cinder and Octavia."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..._engine.errors import Failure, InvalidInput, NotOffered, joined
from ..._engine.kind import Kind, Tenancy
from ..._engine.marks import Marks
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Boolean, Integer, Resource, Value, Values
from ..._engine.traits import Resettable
from ..api.cloud import OpenStack, path
from ..api.service import Service
from ..compute.service import NOVA
from ..load_balancer.service import OCTAVIA
from ..network.service import NEUTRON
from ..volume.service import CINDER

_LIMIT = Integer(least=-1)


@dataclass(frozen=True)
class _Limits(Facet[OpenStack]):
    """The quotas that one service keeps."""

    section: str  # of the result
    service: Service
    collection: str
    wrapper: str
    defaults_segment: str
    microversion: str = ""

    def limit(self, name: str, what: str, *aliases: str, wire: str = "") -> Field:
        doc = f"{self.service.title}'s limit on {what}."
        return Field(name, _LIMIT, doc, aliases=aliases, wire=wire, facet=self)

    def current(self, cloud: OpenStack, project_id: str) -> dict[str, Any]:
        return self._send(cloud, "GET", path(project_id))

    def defaults(self, cloud: OpenStack, project_id: str) -> dict[str, Any]:
        return self._send(cloud, "GET", path(project_id, self.defaults_segment))

    def _send(self, cloud: OpenStack, method: str, url_path: str, body: Any = None) -> dict[str, Any]:
        answer = cloud.request(self.service, method, self.collection + url_path, body, microversion=self.microversion)
        return {key: limit for key, limit in answer[self.wrapper].items() if isinstance(limit, int)}

    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        return super().observe(cloud, resource.get(self.section, {}), fields)

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        project_id, field = resource["id"], cloud.kinds["quota"].field
        changed = {field[name].api_name: limit for name, limit in delta.changed.items()}
        if delta.wanted["reset"] and (not resource["named"] or self._ends_at_defaults(cloud, resource, changed)):
            cloud.remove(self.service, self.collection + path(project_id))  # it then follows later defaults too
            return
        answer = self._send(cloud, "PUT", path(project_id), {self.wrapper: changed})
        if ignored := [key for key, limit in changed.items() if answer.get(key) != limit]:
            raise Failure(f"{self.service} did not take over {joined(ignored)}. It may use Keystone's unified limits.")

    def _ends_at_defaults(self, cloud: OpenStack, resource: Resource, changed: dict[str, Any]) -> bool:
        defaults = self.defaults(cloud, resource["id"])
        # Octavia shows some limits under two names, of which only one is in `changed`.
        others = {key: limit for key, limit in resource[self.section].items() if key not in _SECOND_NAMES}
        return (others | changed).items() <= defaults.items()


_SECOND_NAMES = ("loadbalancer", "healthmonitor")
_COMPUTE = _Limits("compute", NOVA, "/os-quota-sets", "quota_set", "defaults", NOVA.oldest)  # 2.57 drops injected files
_NETWORK = _Limits("network", NEUTRON, "/quotas", "quota", "default")
_VOLUME = _Limits("volume", CINDER, "/os-quota-sets", "quota_set", "defaults")
_BALANCING = _Limits("load_balancer", OCTAVIA, "/lbaas/quotas", "quota", "default")
_SECTIONS = {limits.section: limits for limits in (_COMPUTE, _NETWORK, _VOLUME, _BALANCING)}

_LIMITS = (
    _COMPUTE.limit("cores", "virtual CPUs"),
    _COMPUTE.limit("instances", "servers"),
    _COMPUTE.limit("ram", "memory, in MiB"),
    _COMPUTE.limit("key_pairs", "each user's keypairs"),
    _COMPUTE.limit("metadata_items", "each server's metadata keys"),
    _COMPUTE.limit("server_groups", "server groups"),
    _COMPUTE.limit("server_group_members", "the servers in each group"),
    _COMPUTE.limit("injected_files", "the files injected into a server"),
    _COMPUTE.limit("injected_file_content_bytes", "the size of an injected file", "injected_file_size"),
    _COMPUTE.limit("injected_file_path_bytes", "the length of an injected file's path", "injected_path_size"),
    _NETWORK.limit(
        "floating_ips", "floating IPs", "compute_floating_ips", "floatingip", "network_floating_ips", wire="floatingip"
    ),
    _NETWORK.limit("networks", "networks", "network", wire="network"),
    _NETWORK.limit("ports", "ports", "port", wire="port"),
    _NETWORK.limit("rbac_policies", "RBAC policies", "rbac_policy", wire="rbac_policy"),
    _NETWORK.limit("routers", "routers", "router", wire="router"),
    _NETWORK.limit("security_groups", "security groups", "security_group", wire="security_group"),
    _NETWORK.limit("security_group_rules", "security group rules", "security_group_rule", wire="security_group_rule"),
    _NETWORK.limit("subnets", "subnets", "subnet", wire="subnet"),
    _NETWORK.limit("subnet_pools", "subnet pools", "subnetpool", wire="subnetpool"),
    _VOLUME.limit("volumes", "volumes"),
    _VOLUME.limit("snapshots", "snapshots"),
    _VOLUME.limit("gigabytes", "the size of all volumes and snapshots, in GiB"),
    _VOLUME.limit("per_volume_gigabytes", "the size of one volume, in GiB"),
    _VOLUME.limit("backups", "backups"),
    _VOLUME.limit("backup_gigabytes", "the size of all backups, in GiB"),
    _VOLUME.limit("groups", "groups of volumes"),
    _BALANCING.limit("load_balancers", "load balancers", "loadbalancer", wire="load_balancer"),
    _BALANCING.limit("listeners", "listeners", wire="listener"),
    _BALANCING.limit("pools", "pools", "pool", wire="pool"),
    _BALANCING.limit("members", "members", wire="member"),
    _BALANCING.limit("health_monitors", "health monitors", wire="health_monitor"),
    _BALANCING.limit("l7_policies", "layer 7 policies", wire="l7policy"),
    _BALANCING.limit("l7_rules", "layer 7 rules", wire="l7rule"),
)


def _by_option(limits: _Limits, held: dict[str, Any]) -> Values:
    return {f.name: held[f.api_name] for f in _LIMITS if f.facet is limits and f.api_name in held}


class Quota(Kind[OpenStack], Resettable[OpenStack]):
    """Every project has one, so it is never created and only reset."""

    name = "quota"
    summary = "Manage a project's quotas"
    details = (
        "A limit of V(-1) means none. Only the services whose limits the task names are asked, changed and returned. "
        "A task that names no limit is about every service.",
        "With O(state=absent), the named limits go back to the cloud's defaults whatever their values, or all do.",
    )
    returned_as = "quotas"
    tenancy = Tenancy.CLOUD
    fields = (
        Field("name", Ref("project"), "The name or id of the project.", Role.KEY, required=True, wire="id"),
        Field("named", Value(), "The limits that the task names.", Role.KEY, option=False, described=False),
        Field("reset", Boolean(), "They are to be the defaults.", Role.KEY, option=False, described=False),
        *_LIMITS,
        Field("fixed_ips", _LIMIT, "Refused, as Nova no longer has this limit. Use O(ports).", Role.SETTING),
    )

    def prepare(self, values: Values) -> Values:
        if "fixed_ips" in values:
            raise InvalidInput("fixed_ips: Nova no longer has this limit. Use ports.")
        named = [field.name for field in _LIMITS if field.name in values]
        return values | {"named": named, "reset": values.get("state") == "absent"}

    def _read(self, cloud: OpenStack, project_id: str, named: Sequence[str]) -> Resource:
        quota: Resource = {"id": str(project_id), "named": named}
        for section, limits in _SECTIONS.items():
            if limits in self.facets(named):
                quota[section] = limits.current(cloud, project_id)
            elif not named:
                with suppress(NotOffered):
                    quota[section] = limits.current(cloud, project_id)
        return quota

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        """To a reset, limits that are the defaults are absent."""
        quota = self._read(cloud, identity["name"], identity["named"])
        if not identity["reset"]:
            return [quota]
        defaults: Values = {}
        for limits in (limits for section, limits in _SECTIONS.items() if section in quota):
            defaults |= _by_option(limits, limits.defaults(cloud, quota["id"]))
        defaults = {name: limit for name, limit in defaults.items() if name in (quota["named"] or defaults)}
        return [quota | {"defaults": defaults}] if self.differing(defaults, self.read(cloud, quota, defaults)) else []

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        return self._read(cloud, resource["id"], resource["named"])

    def reset_values(self, cloud: OpenStack, resource: Resource, values: Values) -> Values | None:
        return dict(resource["defaults"])

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        named = self.facets(values["named"])
        return {
            section: {field.api_name: values[field.name] for field in named[limits]}
            for section, limits in _SECTIONS.items()
            if limits in named
        }

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        """For a project that this plan has just made."""
        return self._read(cloud, values["name"], values["named"])

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return {key: _by_option(limits, resource[key]) for key, limits in _SECTIONS.items() if key in resource}
