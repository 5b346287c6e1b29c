# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What goes for good when Heat deletes or replaces parts of a stack."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ..._engine.errors import NotOffered, ServiceError
from ..._engine.kind import Health, Proposal
from ..._engine.marks import PROTECT
from ..._engine.plan import Action, Loss
from ..._engine.planning.survey import Found, dependants
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack
from ..container_infra import protection
from .definition import read_definition
from .documents import REGISTRY, Document, section
from .parts import Part, parts_of
from .service import HEAT, stack_url

NOVA_SERVER = "OS::Nova::Server"
_CLUSTER = "coe_cluster"
# Heat's types, and the kind of each. Not every one of the first is a kind of this collection.
_WITH_DATA = {
    "OS::Cinder::Volume": "volume",
    "AWS::EC2::Volume": "volume",
    "OS::Glance::Image": "image",
    "OS::Glance::WebImage": "image",
    "OS::Swift::Container": "object_container",
    "AWS::S3::Bucket": "object_container",
    "OS::Manila::Share": "share",
    "OS::Barbican::Secret": "secret",
    "OS::Designate::Zone": "dns_zone",
    "OS::Trove::Instance": "database",
    "OS::Trove::Cluster": "database",
    "OS::Heat::Stack": "remote_stack",  # what it holds is out of sight
}
_KINDS = _WITH_DATA | {
    NOVA_SERVER: "server",
    "AWS::EC2::Instance": "server",
    "OS::Cinder::VolumeAttachment": "server_volume",
    "AWS::EC2::VolumeAttachment": "server_volume",
    "OS::Neutron::Net": "network",
    "OS::Neutron::ProviderNet": "network",
    "AWS::EC2::VPC": "network",
    "OS::Neutron::Subnet": "subnet",
    "AWS::EC2::Subnet": "subnet",
    "OS::Neutron::SubnetPool": "subnet_pool",
    "OS::Neutron::Router": "router",
    "AWS::EC2::RouteTable": "router",
    "OS::Neutron::Port": "port",
    "AWS::EC2::NetworkInterface": "port",
    "OS::Neutron::Trunk": "trunk",
    "OS::Neutron::QoSPolicy": "qos_policy",
    "OS::Neutron::SecurityGroup": "security_group",
    "AWS::EC2::SecurityGroup": "security_group",
    "OS::Neutron::FloatingIP": "floating_ip",
    "OS::Nova::FloatingIP": "floating_ip",
    "AWS::EC2::EIP": "floating_ip",
    "OS::Octavia::LoadBalancer": "loadbalancer",
    "OS::Octavia::Listener": "lb_listener",
    "OS::Octavia::Pool": "lb_pool",
    "OS::Octavia::PoolMember": "lb_member",
    "OS::Octavia::HealthMonitor": "lb_health_monitor",
    "OS::Octavia::L7Policy": "lb_l7policy",
    "OS::Octavia::L7Rule": "lb_l7rule",
    "OS::Barbican::GenericContainer": "secret_container",
    "OS::Barbican::CertificateContainer": "secret_container",
    "OS::Barbican::RSAContainer": "secret_container",
    "OS::Designate::RecordSet": "recordset",
    "OS::Manila::ShareNetwork": "share_network",
    "OS::Magnum::Cluster": _CLUSTER,
}
# The kinds that cannot be looked up by Heat's id alone, each with the attribute that holds that id.
_SEARCHED_BY = {"recordset": "id", "server_volume": "volume_id"}
_MANY = 4  # from this many parts on, listing a kind is cheaper than asking for each
_ADVICE = (
    "To keep it, first give it `deletion_policy: Retain` in an update of its own. "
    "To let it go, set `allow_data_loss: true` on the stack."
)


@contextmanager
def _unless_out_of_sight() -> Iterator[None]:
    """Leave the block if the cloud lacks the service, or keeps it from this user."""
    try:
        yield
    except ServiceError as error:
        if error.status != 403 and not isinstance(error, NotOffered):
            raise


def losses(cloud: OpenStack, stack: Resource, doomed: Sequence[Part], *, is_allowed: bool) -> Iterator[Loss]:
    reader = cloud.reading_many() if len(doomed) >= _MANY else cloud.as_found()
    own = {part.resource_id for part in parts_of(cloud, stack)}
    for part in (part for part in doomed if part.exists and not part.nested):
        heat_type = real_type(cloud, stack, part)
        if heat_type in _KINDS and not _is_retained(cloud, part):
            for loss in _losses_of(reader, part, heat_type):
                # A server's own boot volume goes with it where the template says so, unless it is a part itself.
                is_intended = is_allowed or (loss.is_intended and loss.id not in own)
                yield loss._replace(is_intended=is_intended, advice=_ADVICE)


def protected_in(cloud: OpenStack, stack_id: str, only: Collection[str] = ()) -> list[Loss]:
    """What is protected of a stack that another service is about to delete, or of `only` these top-level parts."""
    found: list[Loss] = []
    with _unless_out_of_sight():
        for stack in cloud.kinds["stack"].lookup(cloud, stack_id, {}):
            found += [] if only else [Found(cloud.kinds["stack"], stack).loss(stack["name"])]
            doomed = [part for part in parts_of(cloud, stack) if not only or part.lineage[0].name in only]
            found += losses(cloud, stack, doomed, is_allowed=True)
    return [loss for loss in found if loss.is_protected]


def real_type(cloud: OpenStack, stack: Resource, part: Part) -> str:
    """An environment may give a type another name: for one resource, for all, or for all that start alike."""
    registry, name = read_definition(cloud, stack).environment[REGISTRY], part.type
    scope = registry.get("resources", {})
    for step in part.lineage:
        scope = scope.get(step.name) or scope.get("*") or {} if isinstance(scope, dict) else {}
    mappings = {key: item for key, item in (registry | scope).items() if isinstance(item, str)}
    while key := name if name in mappings else next((k for k in mappings if _covers(k, name)), None):
        target = mappings.pop(key)
        name = target[:-1] + name[len(key) - 1 :] if target.endswith("*") else target
    return name


def _covers(pattern: str, name: str) -> bool:
    return pattern.endswith("*") and name.startswith(pattern[:-1])


def _losses_of(cloud: OpenStack, part: Part, heat_type: str) -> Iterator[Loss]:
    name, holds_data = _KINDS[heat_type], heat_type in _WITH_DATA
    resources = _resources_of(cloud, part, name)
    if resources is None:
        yield Loss(name, part.resource_id, part.path, holds_data)
    for found in (Found(cloud.kinds[name], resource) for resource in resources or ()):
        never_worked = part.status == "CREATE_FAILED" and found.kind.health(found.resource) is Health.FAILED
        loss = found.loss(part.path)._replace(holds_data=holds_data and not never_worked)
        yield loss._replace(is_protected=protection.is_protected(cloud, found.resource)) if name == _CLUSTER else loss
        if name in ("server", _CLUSTER):
            effects = found.kind.effects(cloud, Proposal(Action.DELETE, {}, found.resource))
            yield from (one for one in effects if isinstance(one, Loss) and (one.holds_data or one.is_protected))
        yield from _protected_dependants(cloud, found)


def _resources_of(cloud: OpenStack, part: Part, name: str) -> list[Resource] | None:
    """None if this user cannot look."""
    if name in cloud.kinds:
        with _unless_out_of_sight():
            kind = cloud.kinds[name]
            if name not in _SEARCHED_BY:
                return kind.lookup(cloud, part.resource_id, {})
            return [one for one in cloud.derived(kind.everything) if one[_SEARCHED_BY[name]] == part.resource_id]
    return None


def _protected_dependants(cloud: OpenStack, parent: Found) -> list[Loss]:
    """Such as a subnet that someone has added to the stack's network."""
    with _unless_out_of_sight():
        protected = (one for one in dependants(cloud, parent) if PROTECT in one.kind.marks(one.resource))
        return [one.loss(one.label(cloud)) for one in protected]
    return []


def _is_retained(cloud: OpenStack, part: Part) -> bool:
    """Heat goes by the template that the part was last built or updated from."""
    for step in part.lineage:
        definition = section(_template(cloud, step.stack), "resources").get(step.name) or {}
        policy = definition.get("deletion_policy") or definition.get("DeletionPolicy")
        if isinstance(policy, dict) and isinstance(policy.get("get_param"), str):
            shown = cloud.get(HEAT, stack_url(step.stack), {"resolve_outputs": False})["stack"]["parameters"]
            policy = shown.get(policy["get_param"])
        # After a failed update the template may be newer than the part, and its policy not yet in force.
        if (str(policy).lower() == "retain" or definition.get("external_id")) and _is_settled(cloud, part):
            return True
    return False


def _is_settled(cloud: OpenStack, part: Part) -> bool:
    root = part.lineage[0].stack

    def status() -> Any:
        return cloud.get(HEAT, stack_url(root), {"resolve_outputs": False})["stack"]["stack_status"]

    return cloud.store.once(("stack status", root["id"]), status) not in ("UPDATE_FAILED", "UPDATE_IN_PROGRESS")


def _template(cloud: OpenStack, stack: Resource) -> Document:
    return cloud.store.once(
        ("stack template", stack["id"]), lambda: dict(cloud.get(HEAT, stack_url(stack, "template")))
    )
