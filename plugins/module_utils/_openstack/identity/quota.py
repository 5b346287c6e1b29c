# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A project's quotas in Nova, Neutron, Cinder and Octavia."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..._engine import quotas
from ..._engine.errors import Failure, InvalidInput, NotOffered, joined, quoted
from ..._engine.kind import Kind, Proposal, Tenancy
from ..._engine.marks import Marks
from ..._engine.plan import Blocker
from ..._engine.schema.containers import PartialMap
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Boolean, Integer, Resource, Value, Values
from ..._engine.traits import PartlyComparable, Resettable
from ..api.cloud import OpenStack, path
from ..api.rest import rest_kind
from ..api.service import Service
from ..compute.service import NOVA
from ..load_balancer.service import OCTAVIA
from ..network.extensions import lacks, needs
from ..network.service import NEUTRON
from ..volume.service import CINDER

_LIMIT = Integer(least=-1)
_BY_TYPE = PartialMap(_LIMIT)
_CHOSEN = "The cloud's configuration chooses it."


def _prefix(field: Field) -> str:
    """Cinder keeps a limit for one volume type under a key such as `gigabytes_fast`."""
    return field.name.removesuffix("types")


def _by_option(fields: Sequence[Field], held: dict[str, Any]) -> Values:
    plain = {field.name: held[field.api_name] for field in fields if field.api_name in held}
    return plain | {
        field.name: {key: limit for key, limit in held.items() if key.startswith(_prefix(field))}
        for field in fields
        if field.type is _BY_TYPE and held
    }


def _by_key(values: Values) -> dict[str, Any]:
    """The limits among the values, as the services name them."""
    limits: dict[str, Any] = {}
    for field in (field for field in _LIMITS if field.name in values):
        limits |= values[field.name] if field.type is _BY_TYPE else {field.api_name: values[field.name]}
    return limits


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
        return Field(name, _LIMIT, doc, aliases=aliases, wire=wire, facet=self, unwatched=_CHOSEN)

    def by_type(self, name: str) -> Field:
        doc = f"Like O({name}), for single volume types, with keys such as C({name}_fast). Other types keep theirs."
        return Field(f"{name}_types", _BY_TYPE, doc, facet=self, unwatched=_CHOSEN)

    def options(self, held: dict[str, Any]) -> Values:
        return _by_option([field for field in _LIMITS if field.facet is self], held)

    def current(self, cloud: OpenStack, project_id: str) -> dict[str, Any]:
        return self._send(cloud, "GET", path(project_id))

    def defaults(self, cloud: OpenStack, project_id: str) -> dict[str, Any]:
        return self._send(cloud, "GET", path(project_id, self.defaults_segment))

    def _send(self, cloud: OpenStack, method: str, url_path: str, body: Any = None) -> dict[str, Any]:
        answer = cloud.request(self.service, method, self.collection + url_path, body, microversion=self.microversion)
        return {key: limit for key, limit in answer[self.wrapper].items() if isinstance(limit, int)}

    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        return _by_option(fields, resource.get(self.section, {}))

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        project_id, changed = resource["id"], _by_key(delta.changed)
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
    *map(_VOLUME.by_type, ("volumes", "snapshots", "gigabytes")),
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
# Neutron keeps these limits only with an extension.
_EXTENSIONS = {
    "floating_ips": "router",
    "routers": "router",
    "rbac_policies": "rbac-policies",
    "security_groups": "security-group",
    "security_group_rules": "security-group",
}


def _offered(cloud: OpenStack) -> list[_Limits]:
    return [limits for limits in _SECTIONS.values() if cloud.offers(limits.service.type)]


def has_own_limits(cloud: OpenStack, project_id: str) -> bool:
    return any(
        limits.options(limits.current(cloud, project_id)) != limits.options(limits.defaults(cloud, project_id))
        for limits in _offered(cloud)
    )


def remove_limits(cloud: OpenStack, project_id: str) -> None:
    """In every service, as none tells a limit that was set to its default from one that was never set."""
    for limits in _offered(cloud):
        cloud.remove(limits.service, limits.collection + path(project_id))


class _Setting(quotas.Usage):
    def limits(self, values: Values) -> dict[quotas.Quota, int]:
        return {
            quotas.Quota(field.facet.service, values["name"], key): limit
            for field in _LIMITS
            if field.name in values and isinstance(field.facet, _Limits)
            for key, limit in _by_key({field.name: values[field.name]}).items()
        }


class Quota(Kind[OpenStack], Resettable[OpenStack], PartlyComparable[OpenStack]):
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
    usage = _Setting()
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
        for field in (field for field in _LIMITS if field.type is _BY_TYPE and field.name in values):
            if wrong := [key for key in values[field.name] if not key.startswith(_prefix(field))]:
                raise InvalidInput(f"{field.name}: write the key {quoted(wrong[0])} as {_prefix(field)}TYPE.")
            named += sorted(values[field.name])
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
            defaults |= limits.options(limits.defaults(cloud, quota["id"]))
        defaults = {name: limit for name, limit in defaults.items() if name in (quota["named"] or defaults)}
        for name in (name for name in defaults if quota["named"] and self.field[name].type is _BY_TYPE):
            defaults[name] = {key: limit for key, limit in defaults[name].items() if key in quota["named"]}
        return [quota | {"defaults": defaults}] if self.differing(defaults, self.read(cloud, quota, defaults)) else []

    def incomparable(self, cloud: OpenStack, values: Values, observed: Values) -> dict[str, str]:
        return {
            name: needs("This limit", extension)
            for name, extension in _EXTENSIONS.items()
            if name in values and name not in observed and lacks(cloud, extension)
        }

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        return self._read(cloud, resource["id"], resource["named"])

    def reset_values(self, cloud: OpenStack, resource: Resource, values: Values) -> Values | None:
        return dict(resource["defaults"])

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        fields = [field for field in _LIMITS if field.type is _BY_TYPE and field.name in proposal.changing]
        for field in fields if proposal.builds else ():
            names = sorted(one["name"] for one in rest_kind(cloud, "volume_type").candidates(cloud))
            for key in proposal.values[field.name]:
                if (name := key.removeprefix(_prefix(field))) not in names:
                    yield Blocker(f"{field.name}: there is no volume type {quoted(name)}. Known: {joined(names)}.")

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        named = self.facets(values["named"])
        return {
            section: _by_key({field.name: values[field.name] for field in named[limits]})
            for section, limits in _SECTIONS.items()
            if limits in named
        }

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        """For a project that this plan has just made."""
        return self._read(cloud, values["name"], values["named"])

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return {key: limits.options(resource[key]) for key, limits in _SECTIONS.items() if key in resource}
