# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`.
"""Every kind and query of this cloud, each imported when it is first used."""

from __future__ import annotations

from typing import Any

from .._engine.registry import Registration


def _baremetal_deploy_template() -> Any:
    from .baremetal.deploy_template import DeployTemplate

    return DeployTemplate()


def _baremetal_inspect() -> Any:
    from .baremetal.inspection import Inspection

    return Inspection()


def _baremetal_node() -> Any:
    from .baremetal.node import Node

    return Node()


def _baremetal_node_action() -> Any:
    from .baremetal.node_action import NodeAction

    return NodeAction()


def _baremetal_port() -> Any:
    from .baremetal.port import Port

    return Port()


def _baremetal_port_group() -> Any:
    from .baremetal.port_group import PortGroup

    return PortGroup()


def _baremetal_node_info() -> Any:
    from .baremetal.queries import NodeInfo

    return NodeInfo()


def _baremetal_port_info() -> Any:
    from .baremetal.queries import PortInfo

    return PortInfo()


def _cluster() -> Any:
    from .cluster.pools import Cluster

    return Cluster()


def _cluster_claim() -> Any:
    from .cluster.pools import ClusterClaim

    return ClusterClaim()


def _cluster_claim_info() -> Any:
    from .cluster.pools import ClusterClaimInfo

    return ClusterClaimInfo()


def _cluster_info() -> Any:
    from .cluster.pools import ClusterInfo

    return ClusterInfo()


def _cluster_pool() -> Any:
    from .cluster.pools import ClusterPool

    return ClusterPool()


def _cluster_pool_info() -> Any:
    from .cluster.pools import ClusterPoolInfo

    return ClusterPoolInfo()


def _machine_pool() -> Any:
    from .cluster.pools import MachinePool

    return MachinePool()


def _machine_pool_info() -> Any:
    from .cluster.pools import MachinePoolInfo

    return MachinePoolInfo()


def _cluster_record() -> Any:
    from .cluster.record import ClusterRecord

    return ClusterRecord()


def _topology_records() -> Any:
    from .cluster.unmarked import TopologyRecords

    return TopologyRecords()


def _host_aggregate() -> Any:
    from .compute.aggregate import HostAggregate

    return HostAggregate()


def _host_aggregate_info() -> Any:
    from .compute.aggregate import HostAggregateInfo

    return HostAggregateInfo()


def _availability_zone_info() -> Any:
    from .compute.availability_zone import AvailabilityZoneInfo

    return AvailabilityZoneInfo()


def _compute_service() -> Any:
    from .compute.compute_service import ComputeService

    return ComputeService()


def _compute_service_info() -> Any:
    from .compute.compute_service import ComputeServiceInfo

    return ComputeServiceInfo()


def _compute_flavor() -> Any:
    from .compute.flavor import Flavor

    return Flavor()


def _compute_flavor_info() -> Any:
    from .compute.flavor import FlavorInfo

    return FlavorInfo()


def _compute_flavor_access() -> Any:
    from .compute.flavor_access import FlavorAccess

    return FlavorAccess()


def _hypervisor() -> Any:
    from .compute.hypervisor import Hypervisor

    return Hypervisor()


def _hypervisor_info() -> Any:
    from .compute.hypervisor import HypervisorInfo

    return HypervisorInfo()


def _keypair() -> Any:
    from .compute.keypair import Keypair

    return Keypair()


def _keypair_info() -> Any:
    from .compute.keypair import KeypairInfo

    return KeypairInfo()


def _server() -> Any:
    from .compute.server.server import Server

    return Server()


def _server_info() -> Any:
    from .compute.server.server_info import ServerInfo

    return ServerInfo()


def _server_action() -> Any:
    from .compute.server_action import ServerAction

    return ServerAction()


def _server_group() -> Any:
    from .compute.server_group import ServerGroup

    return ServerGroup()


def _server_group_info() -> Any:
    from .compute.server_group import ServerGroupInfo

    return ServerGroupInfo()


def _server_interface() -> Any:
    from .compute.server_interface import ServerInterface

    return ServerInterface()


def _server_interface_info() -> Any:
    from .compute.server_interface import ServerInterfaceInfo

    return ServerInterfaceInfo()


def _server_metadata() -> Any:
    from .compute.server_metadata import ServerMetadata

    return ServerMetadata()


def _server_volume() -> Any:
    from .compute.server_volume import ServerVolume

    return ServerVolume()


def _server_volume_info() -> Any:
    from .compute.server_volume import ServerVolumeInfo

    return ServerVolumeInfo()


def _coe_cluster() -> Any:
    from .container_infra.cluster import Cluster

    return Cluster()


def _coe_cluster_info() -> Any:
    from .container_infra.cluster import ClusterInfo

    return ClusterInfo()


def _coe_cluster_template() -> Any:
    from .container_infra.cluster_template import ClusterTemplate

    return ClusterTemplate()


def _coe_cluster_template_info() -> Any:
    from .container_infra.cluster_template import ClusterTemplateInfo

    return ClusterTemplateInfo()


def _recordset() -> Any:
    from .dns.recordset import RecordSet

    return RecordSet()


def _dns_zone() -> Any:
    from .dns.zone import Zone

    return Zone()


def _dns_zone_info() -> Any:
    from .dns.zone import ZoneInfo

    return ZoneInfo()


def _resource() -> Any:
    from .generic.resource import AnyResource

    return AnyResource()


def _resources() -> Any:
    from .generic.resources import AnyResources

    return AnyResources()


def _application_credential() -> Any:
    from .identity.credential import ApplicationCredential

    return ApplicationCredential()


def _identity_domain() -> Any:
    from .identity.domain import Domain

    return Domain()


def _identity_domain_info() -> Any:
    from .identity.domain import DomainInfo

    return DomainInfo()


def _federation_mapping() -> Any:
    from .identity.federation import FederationMapping

    return FederationMapping()


def _federation_mapping_info() -> Any:
    from .identity.federation import FederationMappingInfo

    return FederationMappingInfo()


def _federation_idp() -> Any:
    from .identity.federation import IdentityProvider

    return IdentityProvider()


def _federation_idp_info() -> Any:
    from .identity.federation import IdentityProviderInfo

    return IdentityProviderInfo()


def _keystone_federation_protocol() -> Any:
    from .identity.federation import Protocol

    return Protocol()


def _keystone_federation_protocol_info() -> Any:
    from .identity.federation import ProtocolInfo

    return ProtocolInfo()


def _identity_group() -> Any:
    from .identity.group import Group

    return Group()


def _group_assignment() -> Any:
    from .identity.group import GroupAssignment

    return GroupAssignment()


def _identity_group_info() -> Any:
    from .identity.group import GroupInfo

    return GroupInfo()


def _auth() -> Any:
    from .identity.login_queries import Auth

    return Auth()


def _config() -> Any:
    from .identity.login_queries import Config

    return Config()


def _project() -> Any:
    from .identity.project import Project

    return Project()


def _project_contents() -> Any:
    from .identity.project import ProjectContentsQuery

    return ProjectContentsQuery()


def _project_info() -> Any:
    from .identity.project import ProjectInfo

    return ProjectInfo()


def _quota() -> Any:
    from .identity.quota import Quota

    return Quota()


def _identity_role() -> Any:
    from .identity.role import IdentityRole

    return IdentityRole()


def _identity_role_info() -> Any:
    from .identity.role import IdentityRoleInfo

    return IdentityRoleInfo()


def _role_assignment() -> Any:
    from .identity.role_assignment import RoleAssignment

    return RoleAssignment()


def _catalog_service() -> Any:
    from .identity.service_catalog import CatalogService

    return CatalogService()


def _catalog_service_info() -> Any:
    from .identity.service_catalog import CatalogServiceInfo

    return CatalogServiceInfo()


def _endpoint() -> Any:
    from .identity.service_catalog import Endpoint

    return Endpoint()


def _identity_user() -> Any:
    from .identity.user import User

    return User()


def _identity_user_info() -> Any:
    from .identity.user import UserInfo

    return UserInfo()


def _image() -> Any:
    from .image.image import Image

    return Image()


def _image_info() -> Any:
    from .image.image_info import ImageInfo

    return ImageInfo()


def _image_member() -> Any:
    from .image.image_member import ImageMember

    return ImageMember()


def _secret_container() -> Any:
    from .key_manager.container import SecretContainer

    return SecretContainer()


def _secret_container_info() -> Any:
    from .key_manager.container import SecretContainerInfo

    return SecretContainerInfo()


def _secret() -> Any:
    from .key_manager.secret import Secret

    return Secret()


def _secret_info() -> Any:
    from .key_manager.secret import SecretInfo

    return SecretInfo()


def _lb_flavor() -> Any:
    from .load_balancer.flavor import Flavor

    return Flavor()


def _lb_flavor_info() -> Any:
    from .load_balancer.flavor import FlavorInfo

    return FlavorInfo()


def _lb_flavor_profile() -> Any:
    from .load_balancer.flavor import FlavorProfile

    return FlavorProfile()


def _lb_flavor_profile_info() -> Any:
    from .load_balancer.flavor import FlavorProfileInfo

    return FlavorProfileInfo()


def _lb_health_monitor() -> Any:
    from .load_balancer.health_monitor import HealthMonitor

    return HealthMonitor()


def _lb_health_monitor_info() -> Any:
    from .load_balancer.health_monitor import HealthMonitorInfo

    return HealthMonitorInfo()


def _lb_l7policy() -> Any:
    from .load_balancer.l7policy import L7Policy

    return L7Policy()


def _lb_l7policy_info() -> Any:
    from .load_balancer.l7policy import L7PolicyInfo

    return L7PolicyInfo()


def _lb_l7rule() -> Any:
    from .load_balancer.l7rule import L7Rule

    return L7Rule()


def _lb_l7rule_info() -> Any:
    from .load_balancer.l7rule import L7RuleInfo

    return L7RuleInfo()


def _lb_listener() -> Any:
    from .load_balancer.listener import Listener

    return Listener()


def _lb_listener_info() -> Any:
    from .load_balancer.listener import ListenerInfo

    return ListenerInfo()


def _loadbalancer() -> Any:
    from .load_balancer.loadbalancer import LoadBalancer

    return LoadBalancer()


def _loadbalancer_info() -> Any:
    from .load_balancer.loadbalancer import LoadBalancerInfo

    return LoadBalancerInfo()


def _lb_member() -> Any:
    from .load_balancer.member import Member

    return Member()


def _lb_member_info() -> Any:
    from .load_balancer.member import MemberInfo

    return MemberInfo()


def _lb_pool() -> Any:
    from .load_balancer.pool import Pool

    return Pool()


def _lb_pool_info() -> Any:
    from .load_balancer.pool import PoolInfo

    return PoolInfo()


def _address_group() -> Any:
    from .network.address_group import AddressGroup

    return AddressGroup()


def _address_group_info() -> Any:
    from .network.address_group import AddressGroupInfo

    return AddressGroupInfo()


def _address_scope() -> Any:
    from .network.address_scope import AddressScope

    return AddressScope()


def _address_scope_info() -> Any:
    from .network.address_scope import AddressScopeInfo

    return AddressScopeInfo()


def _network_agent() -> Any:
    from .network.agent import NetworkAgent

    return NetworkAgent()


def _network_agent_info() -> Any:
    from .network.agent import NetworkAgentInfo

    return NetworkAgentInfo()


def _floating_ip() -> Any:
    from .network.floating.floating_ip import FloatingIp

    return FloatingIp()


def _floating_ip_info() -> Any:
    from .network.floating.floating_ip import FloatingIpInfo

    return FloatingIpInfo()


def _network() -> Any:
    from .network.network import Network

    return Network()


def _networks_info() -> Any:
    from .network.network import NetworksInfo

    return NetworksInfo()


def _port() -> Any:
    from .network.port import Port

    return Port()


def _port_info() -> Any:
    from .network.port import PortInfo

    return PortInfo()


def _port_forwarding() -> Any:
    from .network.port_forwarding import PortForwarding

    return PortForwarding()


def _port_forwarding_info() -> Any:
    from .network.port_forwarding import PortForwardingInfo

    return PortForwardingInfo()


def _qos_policy() -> Any:
    from .network.qos_policy import QosPolicy

    return QosPolicy()


def _qos_policy_info() -> Any:
    from .network.qos_policy import QosPolicyInfo

    return QosPolicyInfo()


def _neutron_rbac_policies_info() -> Any:
    from .network.rbac_policy import RbacPoliciesInfo

    return RbacPoliciesInfo()


def _neutron_rbac_policy() -> Any:
    from .network.rbac_policy import RbacPolicy

    return RbacPolicy()


def _router() -> Any:
    from .network.router import Router

    return Router()


def _routers_info() -> Any:
    from .network.router import RoutersInfo

    return RoutersInfo()


def _router_interface() -> Any:
    from .network.router_interface import RouterInterface

    return RouterInterface()


def _router_interface_info() -> Any:
    from .network.router_interface import RouterInterfaceInfo

    return RouterInterfaceInfo()


def _default_security_group_rule() -> Any:
    from .network.security_group import RuleTemplate

    return RuleTemplate()


def _security_group() -> Any:
    from .network.security_group import SecurityGroup

    return SecurityGroup()


def _security_group_info() -> Any:
    from .network.security_group import SecurityGroupInfo

    return SecurityGroupInfo()


def _security_group_rule() -> Any:
    from .network.security_group_rule import SecurityGroupRule

    return SecurityGroupRule()


def _security_group_rule_info() -> Any:
    from .network.security_group_rule import SecurityGroupRuleInfo

    return SecurityGroupRuleInfo()


def _network_segment() -> Any:
    from .network.segment import NetworkSegment

    return NetworkSegment()


def _network_segment_info() -> Any:
    from .network.segment import NetworkSegmentInfo

    return NetworkSegmentInfo()


def _subnet() -> Any:
    from .network.subnet import Subnet

    return Subnet()


def _subnets_info() -> Any:
    from .network.subnet import SubnetsInfo

    return SubnetsInfo()


def _subnet_pool() -> Any:
    from .network.subnet_pool import SubnetPool

    return SubnetPool()


def _subnet_pool_info() -> Any:
    from .network.subnet_pool import SubnetPoolInfo

    return SubnetPoolInfo()


def _trunk() -> Any:
    from .network.trunk import Trunk

    return Trunk()


def _trunk_info() -> Any:
    from .network.trunk import TrunkInfo

    return TrunkInfo()


def _object_container() -> Any:
    from .object_store.container import Container

    return Container()


def _object_containers_info() -> Any:
    from .object_store.container import ContainersInfo

    return ContainersInfo()


def _object() -> Any:
    from .object_store.object import Object

    return Object()


def _stack() -> Any:
    from .orchestration.stack import Stack

    return Stack()


def _stack_info() -> Any:
    from .orchestration.stack_info import StackInfo

    return StackInfo()


def _cloud_info() -> Any:
    from .overview.cloud_info import CloudInfo

    return CloudInfo()


def _trait() -> Any:
    from .placement.trait import Trait

    return Trait()


def _share() -> Any:
    from .share.share import Share

    return Share()


def _share_info() -> Any:
    from .share.share import ShareInfo

    return ShareInfo()


def _share_access() -> Any:
    from .share.share_access import ShareAccess

    return ShareAccess()


def _share_access_info() -> Any:
    from .share.share_access import ShareAccessInfo

    return ShareAccessInfo()


def _share_network() -> Any:
    from .share.share_network import ShareNetwork

    return ShareNetwork()


def _share_network_info() -> Any:
    from .share.share_network import ShareNetworkInfo

    return ShareNetworkInfo()


def _share_type() -> Any:
    from .share.share_type import ShareType

    return ShareType()


def _share_type_info() -> Any:
    from .share.share_type import ShareTypeInfo

    return ShareTypeInfo()


def _volume() -> Any:
    from .volume.volume import Volume

    return Volume()


def _volume_backup() -> Any:
    from .volume.volume_backup import VolumeBackup

    return VolumeBackup()


def _volume_backup_info() -> Any:
    from .volume.volume_backup import VolumeBackupInfo

    return VolumeBackupInfo()


def _volume_image_metadata() -> Any:
    from .volume.volume_image_metadata import VolumeImageMetadata

    return VolumeImageMetadata()


def _volume_info() -> Any:
    from .volume.volume_info import VolumeInfo

    return VolumeInfo()


def _volume_manage() -> Any:
    from .volume.volume_manage import VolumeManage

    return VolumeManage()


def _volume_retype() -> Any:
    from .volume.volume_retype import VolumeRetype

    return VolumeRetype()


def _volume_service_info() -> Any:
    from .volume.volume_service import VolumeServiceInfo

    return VolumeServiceInfo()


def _volume_snapshot() -> Any:
    from .volume.volume_snapshot import VolumeSnapshot

    return VolumeSnapshot()


def _volume_snapshot_info() -> Any:
    from .volume.volume_snapshot import VolumeSnapshotInfo

    return VolumeSnapshotInfo()


def _volume_type() -> Any:
    from .volume.volume_type import VolumeType

    return VolumeType()


def _volume_type_access() -> Any:
    from .volume.volume_type_access import VolumeTypeAccess

    return VolumeTypeAccess()


def _volume_type_encryption() -> Any:
    from .volume.volume_type_encryption import VolumeTypeEncryption

    return VolumeTypeEncryption()


def _volume_type_info() -> Any:
    from .volume.volume_type_info import VolumeTypeInfo

    return VolumeTypeInfo()


KINDS = {
    "baremetal_deploy_template": Registration(_baremetal_deploy_template, optional_service="baremetal"),
    "baremetal_inspect": Registration(_baremetal_inspect, optional_service="baremetal"),
    "baremetal_node": Registration(_baremetal_node, marked_outside_projects=True, optional_service="baremetal"),
    "baremetal_node_action": Registration(_baremetal_node_action, optional_service="baremetal"),
    "baremetal_port": Registration(_baremetal_port, optional_service="baremetal", deleted_with=("baremetal_node",)),
    "baremetal_port_group": Registration(_baremetal_port_group, optional_service="baremetal", deleted_with=("baremetal_node",)),
    "cluster": Registration(_cluster),
    "cluster_claim": Registration(_cluster_claim),
    "cluster_pool": Registration(_cluster_pool),
    "machine_pool": Registration(_machine_pool, regroups=True),
    "cluster_record": Registration(_cluster_record),
    "topology_records": Registration(_topology_records),
    "host_aggregate": Registration(_host_aggregate),
    "compute_service": Registration(_compute_service),
    "compute_flavor": Registration(_compute_flavor),
    "compute_flavor_access": Registration(_compute_flavor_access, deleted_with=("compute_flavor",)),
    "hypervisor": Registration(_hypervisor),
    "keypair": Registration(_keypair),
    "server": Registration(
        _server,
        surveyed=True,
        stray_on=("compute_flavor", "image", "keypair", "network", "port", "qos_policy", "security_group", "server_group", "volume", "volume_type"),
    ),
    "server_action": Registration(_server_action),
    "server_group": Registration(_server_group, surveyed=True),
    "server_interface": Registration(_server_interface, surveyed=True, deleted_with=("server",), stray_on=("network", "port", "server")),
    "server_metadata": Registration(_server_metadata, surveyed=True, deleted_with=("server",), stray_on=("server",)),
    "server_volume": Registration(_server_volume, surveyed=True, optional_service="block-storage", deleted_with=("server",), stray_on=("server", "volume")),
    "coe_cluster": Registration(
        _coe_cluster,
        surveyed=True,
        orchestrates=True,
        optional_service="container-infrastructure-management",
        stray_on=("coe_cluster_template", "compute_flavor", "keypair"),
    ),
    "coe_cluster_template": Registration(
        _coe_cluster_template,
        surveyed=True,
        optional_service="container-infrastructure-management",
        stray_on=("compute_flavor", "image", "keypair", "network", "subnet"),
    ),
    "recordset": Registration(_recordset, surveyed=True, optional_service="dns", deleted_with=("dns_zone",), stray_on=("dns_zone",)),
    "dns_zone": Registration(_dns_zone, surveyed=True, optional_service="dns"),
    "resource": Registration(_resource),
    "application_credential": Registration(_application_credential, deleted_with=("identity_user",)),
    "identity_domain": Registration(_identity_domain),
    "federation_mapping": Registration(_federation_mapping),
    "federation_idp": Registration(_federation_idp),
    "keystone_federation_protocol": Registration(_keystone_federation_protocol, deleted_with=("federation_idp",)),
    "identity_group": Registration(_identity_group),
    "group_assignment": Registration(_group_assignment, deleted_with=("identity_group", "identity_user")),
    "project": Registration(_project),
    "quota": Registration(_quota),
    "identity_role": Registration(_identity_role),
    "role_assignment": Registration(_role_assignment, deleted_with=("identity_domain", "identity_group", "identity_role", "identity_user", "project")),
    "catalog_service": Registration(_catalog_service),
    "endpoint": Registration(_endpoint, deleted_with=("catalog_service",)),
    "identity_user": Registration(_identity_user),
    "image": Registration(_image, surveyed=True),
    "image_member": Registration(_image_member, deleted_with=("image",)),
    "secret_container": Registration(_secret_container, surveyed=True, optional_service="key-manager", stray_on=("secret",)),
    "secret": Registration(_secret, surveyed=True, optional_service="key-manager"),
    "lb_flavor": Registration(_lb_flavor, optional_service="load-balancer"),
    "lb_flavor_profile": Registration(_lb_flavor_profile, optional_service="load-balancer"),
    "lb_health_monitor": Registration(
        _lb_health_monitor,
        surveyed=True,
        optional_service="load-balancer",
        deleted_with=("lb_pool", "loadbalancer"),
        stray_on=("lb_pool", "loadbalancer"),
    ),
    "lb_l7policy": Registration(
        _lb_l7policy,
        surveyed=True,
        optional_service="load-balancer",
        deleted_with=("lb_listener", "loadbalancer"),
        stray_on=("lb_listener", "lb_pool", "loadbalancer"),
    ),
    "lb_l7rule": Registration(
        _lb_l7rule,
        surveyed=True,
        optional_service="load-balancer",
        deleted_with=("lb_l7policy", "loadbalancer"),
        stray_on=("lb_l7policy", "lb_listener", "loadbalancer"),
    ),
    "lb_listener": Registration(
        _lb_listener,
        surveyed=True,
        optional_service="load-balancer",
        deleted_with=("loadbalancer",),
        stray_on=("lb_pool", "loadbalancer", "secret", "secret_container"),
    ),
    "loadbalancer": Registration(_loadbalancer, surveyed=True, optional_service="load-balancer", stray_on=("lb_flavor", "network", "port", "subnet")),
    "lb_member": Registration(
        _lb_member,
        surveyed=True,
        optional_service="load-balancer",
        deleted_with=("lb_pool", "loadbalancer"),
        stray_on=("lb_pool", "loadbalancer", "network", "server", "subnet"),
    ),
    "lb_pool": Registration(
        _lb_pool,
        surveyed=True,
        optional_service="load-balancer",
        deleted_with=("loadbalancer",),
        stray_on=("lb_listener", "loadbalancer", "secret", "secret_container", "subnet"),
    ),
    "address_group": Registration(_address_group, surveyed=True, seldom_used=True),
    "address_scope": Registration(_address_scope, surveyed=True, seldom_used=True),
    "network_agent": Registration(_network_agent),
    "floating_ip": Registration(_floating_ip, surveyed=True, stray_on=("network", "port", "qos_policy", "server", "subnet")),
    "network": Registration(_network, surveyed=True, stray_on=("qos_policy",)),
    "port": Registration(_port, surveyed=True, stray_on=("network", "qos_policy", "security_group", "subnet")),
    "port_forwarding": Registration(_port_forwarding, surveyed=True, deleted_with=("port", "server"), stray_on=("floating_ip", "port", "server")),
    "qos_policy": Registration(_qos_policy, surveyed=True, seldom_used=True),
    "neutron_rbac_policy": Registration(
        _neutron_rbac_policy,
        surveyed=True,
        deleted_with=("address_group", "address_scope", "network", "qos_policy", "security_group", "subnet_pool"),
        stray_on=("address_group", "address_scope", "network", "qos_policy", "security_group", "subnet_pool"),
    ),
    "router": Registration(_router, surveyed=True, stray_on=("network", "subnet")),
    "router_interface": Registration(_router_interface, surveyed=True, stray_on=("network", "port", "router", "subnet")),
    "default_security_group_rule": Registration(_default_security_group_rule),
    "security_group": Registration(_security_group, surveyed=True, stray_on=("address_group", "security_group")),
    "security_group_rule": Registration(_security_group_rule, surveyed=True, deleted_with=("security_group",), stray_on=("address_group", "security_group")),
    "network_segment": Registration(_network_segment, deleted_with=("network",), seldom_used=True),
    "subnet": Registration(_subnet, surveyed=True, deleted_with=("network",), stray_on=("network", "network_segment", "subnet_pool")),
    "subnet_pool": Registration(_subnet_pool, surveyed=True, stray_on=("address_scope",), seldom_used=True),
    "trunk": Registration(_trunk, surveyed=True, stray_on=("port",), seldom_used=True),
    "object_container": Registration(_object_container, surveyed=True, optional_service="object-store"),
    "object": Registration(_object, surveyed=True, optional_service="object-store"),
    "stack": Registration(_stack, surveyed=True, orchestrates=True, optional_service="orchestration"),
    "trait": Registration(_trait, optional_service="placement"),
    "share": Registration(_share, surveyed=True, optional_service="shared-file-system"),
    "share_access": Registration(_share_access, surveyed=True, optional_service="shared-file-system", deleted_with=("share",), stray_on=("share",)),
    "share_network": Registration(_share_network, surveyed=True, optional_service="shared-file-system", stray_on=("network", "subnet")),
    "share_type": Registration(_share_type, optional_service="shared-file-system"),
    "volume": Registration(_volume, surveyed=True, optional_service="block-storage"),
    "volume_backup": Registration(_volume_backup, surveyed=True, optional_service="block-storage", seldom_used=True),
    "volume_image_metadata": Registration(_volume_image_metadata, optional_service="block-storage", deleted_with=("volume",)),
    "volume_manage": Registration(_volume_manage, optional_service="block-storage"),
    "volume_retype": Registration(_volume_retype, optional_service="block-storage"),
    "volume_snapshot": Registration(_volume_snapshot, surveyed=True, optional_service="block-storage"),
    "volume_type": Registration(_volume_type, optional_service="block-storage"),
    "volume_type_access": Registration(_volume_type_access, optional_service="block-storage", deleted_with=("volume_type",)),
    "volume_type_encryption": Registration(_volume_type_encryption, optional_service="block-storage", deleted_with=("volume_type",)),
}
QUERIES = {
    "baremetal_node_info": Registration(_baremetal_node_info),
    "baremetal_port_info": Registration(_baremetal_port_info),
    "cluster_claim_info": Registration(_cluster_claim_info),
    "cluster_info": Registration(_cluster_info),
    "cluster_pool_info": Registration(_cluster_pool_info),
    "machine_pool_info": Registration(_machine_pool_info),
    "host_aggregate_info": Registration(_host_aggregate_info),
    "availability_zone_info": Registration(_availability_zone_info),
    "compute_service_info": Registration(_compute_service_info),
    "compute_flavor_info": Registration(_compute_flavor_info),
    "hypervisor_info": Registration(_hypervisor_info),
    "keypair_info": Registration(_keypair_info),
    "server_info": Registration(_server_info),
    "server_group_info": Registration(_server_group_info),
    "server_interface_info": Registration(_server_interface_info),
    "server_volume_info": Registration(_server_volume_info),
    "coe_cluster_info": Registration(_coe_cluster_info),
    "coe_cluster_template_info": Registration(_coe_cluster_template_info),
    "dns_zone_info": Registration(_dns_zone_info),
    "resources": Registration(_resources),
    "identity_domain_info": Registration(_identity_domain_info),
    "federation_mapping_info": Registration(_federation_mapping_info),
    "federation_idp_info": Registration(_federation_idp_info),
    "keystone_federation_protocol_info": Registration(_keystone_federation_protocol_info),
    "identity_group_info": Registration(_identity_group_info),
    "auth": Registration(_auth),
    "config": Registration(_config),
    "project_contents": Registration(_project_contents),
    "project_info": Registration(_project_info),
    "identity_role_info": Registration(_identity_role_info),
    "catalog_service_info": Registration(_catalog_service_info),
    "identity_user_info": Registration(_identity_user_info),
    "image_info": Registration(_image_info),
    "secret_container_info": Registration(_secret_container_info),
    "secret_info": Registration(_secret_info),
    "lb_flavor_info": Registration(_lb_flavor_info),
    "lb_flavor_profile_info": Registration(_lb_flavor_profile_info),
    "lb_health_monitor_info": Registration(_lb_health_monitor_info),
    "lb_l7policy_info": Registration(_lb_l7policy_info),
    "lb_l7rule_info": Registration(_lb_l7rule_info),
    "lb_listener_info": Registration(_lb_listener_info),
    "loadbalancer_info": Registration(_loadbalancer_info),
    "lb_member_info": Registration(_lb_member_info),
    "lb_pool_info": Registration(_lb_pool_info),
    "address_group_info": Registration(_address_group_info),
    "address_scope_info": Registration(_address_scope_info),
    "network_agent_info": Registration(_network_agent_info),
    "floating_ip_info": Registration(_floating_ip_info),
    "networks_info": Registration(_networks_info),
    "port_info": Registration(_port_info),
    "port_forwarding_info": Registration(_port_forwarding_info),
    "qos_policy_info": Registration(_qos_policy_info),
    "neutron_rbac_policies_info": Registration(_neutron_rbac_policies_info),
    "routers_info": Registration(_routers_info),
    "router_interface_info": Registration(_router_interface_info),
    "security_group_info": Registration(_security_group_info),
    "security_group_rule_info": Registration(_security_group_rule_info),
    "network_segment_info": Registration(_network_segment_info),
    "subnets_info": Registration(_subnets_info),
    "subnet_pool_info": Registration(_subnet_pool_info),
    "trunk_info": Registration(_trunk_info),
    "object_containers_info": Registration(_object_containers_info),
    "stack_info": Registration(_stack_info),
    "cloud_info": Registration(_cloud_info),
    "share_info": Registration(_share_info),
    "share_access_info": Registration(_share_access_info),
    "share_network_info": Registration(_share_network_info),
    "share_type_info": Registration(_share_type_info),
    "volume_backup_info": Registration(_volume_backup_info),
    "volume_info": Registration(_volume_info),
    "volume_service_info": Registration(_volume_service_info),
    "volume_snapshot_info": Registration(_volume_snapshot_info),
    "volume_type_info": Registration(_volume_type_info),
}
