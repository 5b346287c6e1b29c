"""A stand-in cloud with some of everything, in the user's project and in many others."""

import uuid
from collections import defaultdict
from typing import ClassVar

from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.network.network import LEDGER
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.network.port_holders import RECORD_OWNER

from tests.benchmark import shapes
from tests.benchmark.stand_in import PROJECT_ID, StandIn

FIRST = "own0"  # the name of the first resource of each kind, which is the parent of all that must have a given one

_FIRST_ID = str(uuid.UUID(int=1))
_WHEN = "2026-01-01T00:00:00Z"


class CrowdedCloud(StandIn):
    """It has `count` of each kind in the user's project, and one in each of as many others.

    An admin sees them all. A member sees the others' only where they can be shared, and they then are.
    """

    services: ClassVar = {
        **StandIn.services,
        **dict.fromkeys(("dns", "shared-file-system"), "v2"),
        **dict.fromkeys(("baremetal", "container-infrastructure-management", "key-manager"), "v1"),
        **dict.fromkeys(("orchestration", "object-store"), "v1"),
    }
    extensions = (
        *StandIn.extensions,
        *("address-group", "address-scope", "agent", "floating-ip-port-forwarding", "qos", "rbac-policies"),
        *("segment", "subnet_allocation", "trunk"),
    )

    def __init__(self, count, role):
        super().__init__(_holdings(count, sees_all=role == "admin"))
        self.role, self._count = role, count

    def answer(self, url):
        """Swift, Heat and Barbican have URLs and bodies of their own."""
        match url.partition("?")[0].strip("/").split("/"):
            case ["object-store", "v1"]:
                return [] if "marker=" in url else [{"name": f"own{number}"} for number in range(self._count)]
            case ["orchestration", "v1", "stacks", _, stack_id]:
                return super().answer(f"/orchestration/v1/stacks/{stack_id}")
            case ["orchestration", "v1", "stacks", _, _, "resources"]:
                return {"resources": []}
            case ["key-manager", "v1", "secrets", _, "metadata"]:
                return {"metadata": {}}
        return super().answer(url)


def _holdings(count, *, sees_all):
    held = defaultdict(list, shapes.holdings([]))
    for number in range(2 * count):
        is_own = number < count
        name, project = (f"own{number}", PROJECT_ID) if is_own else (f"other{number}", f"{number:032x}")
        row_id = str(uuid.UUID(int=number + 1))
        common = {"id": row_id, "name": name, "description": "", "status": "ACTIVE", "tags": [], "metadata": {}}
        common |= {"project_id": project, "tenant_id": project, "created_at": _WHEN}
        rows = _shareable(row_id, project, is_shared=not (is_own or sees_all)) | _of_the_cloud(row_id, name)
        if is_own or sees_all:
            rows |= (
                _private(row_id, name, project, f"10.0.{number}.2") | _balancing(row_id) | _cluster_pool(row_id, name)
            )
        for path, attributes in rows.items():
            held[path.partition("#")[0]].append(common | attributes)
    return held


def _shareable(row_id, project, is_shared):
    unset = dict.fromkeys(("keypair_id", "flavor_id", "master_flavor_id", "floating_ip_enabled", "master_lb_enabled"))
    unset |= dict.fromkeys(("docker_volume_size", "fixed_network", "fixed_subnet"))
    lengths = {"min_prefixlen": "8", "max_prefixlen": "32", "default_prefixlen": "8"}
    return {
        "networks": {"shared": is_shared, "router:external": False, "subnets": [row_id]},
        "subnets": {"network_id": row_id, "cidr": "10.0.0.0/16", "ip_version": 4, "gateway_ip": None},
        "subnetpools": {"shared": is_shared, "prefixes": ["10.0.0.0/8"], "ip_version": 4} | lengths,
        "address-scopes": {"shared": is_shared, "ip_version": 4},
        "address-groups": {"addresses": []},
        "policies": {"shared": is_shared, "rules": []},
        "security-groups": {"shared": is_shared, "security_group_rules": []},
        "images": {"owner": project, "visibility": "shared", "status": "active"},
        "clustertemplates": {"uuid": row_id, "public": is_shared, "labels": {}} | unset,
    }


def _private(row_id, name, project, address):
    on_network = {"network_id": row_id, "fixed_ips": [{"subnet_id": row_id, "ip_address": address}]}
    on_network |= {"mac_address": "fa:16:3e:00:00:01", "security_groups": [], "name": ""}
    router_id, secret = row_id.replace("0", "2", 1), {"secret_ref": f"http://barbican/v1/secrets/{row_id}"}
    attachment = {"id": row_id, "volume_id": row_id, "server_id": row_id, "device": "/dev/vdb"}
    marks = [f"plumbline.cluster={name}", f"plumbline.pool={name}"]
    server = shapes.server_attributes([row_id]) | {"tags": marks}
    forwarding = {"internal_port_id": row_id, "internal_ip_address": address, "internal_port": 80, "external_port": 80}
    return {
        "servers": server,
        "os-server-groups": {"policy": "affinity", "members": []},
        "os-keypairs": {"public_key": "ssh-ed25519 AAAA"},
        "ports": on_network | {"device_id": row_id, "device_owner": "compute:nova"},
        "ports#interface": on_network
        | {"id": router_id, "device_id": router_id, "device_owner": "network:router_interface"},
        "ports#of the first server": on_network
        | {"id": row_id.replace("0", "3", 1), "device_id": _FIRST_ID, "device_owner": "compute:nova"},
        "routers": {"id": router_id, "external_gateway_info": None, "routes": []},
        "floatingips": {
            "floating_ip_address": address,
            "floating_network_id": row_id,
            "router_id": row_id,
            "port_id": None,
            "fixed_ip_address": None,
        },
        f"floatingips/{row_id}/port_forwardings": forwarding | {"protocol": "tcp"},
        "security-group-rules": {"security_group_id": row_id, "direction": "ingress", "ethertype": "IPv4"},
        "trunks": {"port_id": row_id, "sub_ports": []},
        "rbac-policies": {
            "object_type": "network",
            "object_id": row_id,
            "action": "access_as_shared",
            "target_tenant": "not-hexadecimal",
        },
        "volumes": {
            "status": "in-use",
            "size": 1,
            "bootable": "false",
            "attachments": [attachment],
            "os-vol-tenant-attr:tenant_id": project,
        },
        "snapshots": {"status": "available", "volume_id": row_id},
        "backups": {"status": "available", "is_incremental": False, "volume_id": row_id},
        "zones": {"name": f"{name}.example.", "type": "PRIMARY"},
        "clusters": {"uuid": row_id, "cluster_template_id": row_id, "labels": {}},
        "stacks": {"stack_name": name, "stack_status": "CREATE_COMPLETE", "project": project},
        "secrets": secret | {"content_types": {"default": "text/plain"}},
        "containers": {
            "container_ref": f"http://barbican/v1/containers/{row_id}",
            "type": "generic",
            "secret_refs": [secret | {"name": name}],
        },
        "shares": {"status": "available"},
        f"shares/{row_id}/export_locations": {"path": "host:/path"},
        "share-networks": {},
        "share-access-rules": {"share_id": _FIRST_ID, "access_type": "ip", "access_to": address, "state": "active"},
    }


def _cluster_pool(row_id, name):
    """A ledger with one claimed cluster. What follows # only tells a row from the other one of its path."""
    ledger_id = row_id.replace("0", "1", 1)
    record = {"network_id": ledger_id, "device_owner": RECORD_OWNER, "device_id": "", "fixed_ips": []}
    return {
        "networks#ledger": {"id": ledger_id, "name": f"plumbline.pool.{name}", "description": LEDGER, "shared": False},
        "ports#claim": record | {"id": ledger_id, "name": f"{name}.taken", "description": f"claim {name}"},
    }


def _balancing(row_id):
    state, own = {"provisioning_status": "ACTIVE", "operating_status": "ONLINE"}, [{"id": row_id}]
    rows = {
        "loadbalancers": {"listeners": own, "pools": own, "vip_port_id": row_id, "vip_subnet_id": row_id},
        "listeners": {"loadbalancers": own, "l7policies": own, "protocol": "HTTP", "protocol_port": 80},
        "pools": {"loadbalancers": own, "listeners": own, "members": own, "healthmonitor_id": row_id},
        f"pools/{row_id}/members": {"address": "10.0.0.2", "protocol_port": 80},
        "healthmonitors": {"pools": own, "type": "TCP"},
        "l7policies": {"listener_id": row_id, "position": 1, "rules": own if row_id == _FIRST_ID else []},
        f"l7policies/{_FIRST_ID}/rules": {"type": "PATH", "compare_type": "EQUAL_TO", "value": f"/{row_id}"},
    }
    return {path: state | attributes for path, attributes in rows.items()}


def _of_the_cloud(row_id, name):
    plain = ("domains", "roles", "services", "mappings", "os-aggregates", "agents", "segments")
    return {
        **{path: {} for path in (*plain, "flavorprofiles", "load-balancer/flavors", "types")},
        **{path: {"domain_id": row_id} for path in ("users", "groups", "projects")},
        "identity_providers": {"id": name},
        f"identity_providers/{FIRST}/protocols": {"mapping_id": row_id},
        "flavors": {"vcpus": 1, "ram": 512, "disk": 1, "extra_specs": {}},
        "os-hypervisors": {"hypervisor_hostname": name, "service": {"host": name}},
        "os-services": {"binary": "any", "host": name},
        "os-availability-zone": {"zoneName": name, "zoneState": {"available": True}},
        "nodes": {"uuid": row_id},
        "baremetal/ports": {"uuid": row_id, "node_uuid": row_id},
        "shared-file-system/types": {"extra_specs": {"driver_handles_share_servers": "False"}},
    }
