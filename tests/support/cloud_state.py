"""What a test's project holds, read with plain API calls so that it can contradict the collection's own kinds."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple
from urllib.parse import quote

_SERVICE_TYPES = {
    "keystone": "identity",
    "nova": "compute",
    "neutron": "network",
    "glance": "image",
    "cinder": "block-storage",
    "octavia": "load-balancer",
    "designate": "dns",
    "swift": "object-store",
}
_VERSION_PREFIXES = {"neutron": "/v2.0", "glance": "/v2", "octavia": "/v2", "designate": "/v2", "keystone": "/v3"}
_MICROVERSIONS = {"nova": "compute 2.79", "cinder": "volume 3.60"}


class Key(NamedTuple):
    service: str
    kind: str
    id: str


class Reader:
    """What belongs to no project counts as the test's if its name holds the project's, and only an admin reads it."""

    def __init__(self, project, admin_sdk=None):
        self.project, self.admin_sdk = project, admin_sdk

    def read(self, services):
        """Every resource in these services, by its Key."""
        services = sorted(services)
        with ThreadPoolExecutor(len(_SERVICE_TYPES)) as pool:
            found = pool.map(lambda service: list(getattr(self, f"_{service}")()), services)
        return {
            Key(service, kind, str(row["id"])): row
            for service, rows in zip(services, found, strict=True)
            for kind, row in rows
        }

    def _request(self, service, path, method="GET", *, as_admin=False):
        session = (self.admin_sdk if as_admin else self.project.sdk).session
        endpoint = session.auth.get_endpoint(session, service_type=_SERVICE_TYPES[service], interface="public")
        prefix = _VERSION_PREFIXES.get(service, "")
        is_versioned = service in _MICROVERSIONS and "quota" not in path  # newer versions hide some of Nova's quotas
        headers = {"OpenStack-API-Version": _MICROVERSIONS[service]} if is_versioned else {}
        return session.request(endpoint.rstrip("/").removesuffix(prefix) + prefix + path, method, headers=headers)

    def _get(self, service, path, *, as_admin=False):
        """The answer's list or resource, without the envelope and its links."""
        document = self._request(service, path, as_admin=as_admin).json()
        return next(part for name, part in document.items() if isinstance(part, list | dict) and "links" not in name)

    def _named_after_project(self, service, path):
        rows = self._get(service, path, as_admin=True) if self.admin_sdk else []
        return [row for row in rows if self.project.name in row["name"]]

    def _quota(self, service, path):
        if self.admin_sdk:
            yield "quota", self._get(service, f"{path}/{self.project.id}", as_admin=True) | {"id": self.project.id}

    def _keystone(self):
        for kind, path in {"project": "/projects", "identity_role": "/roles"}.items():
            yield from ((kind, row) for row in self._named_after_project("keystone", path))
        for user in self._named_after_project("keystone", "/users"):
            yield "identity_user", user
            for grant in self._get("keystone", f"/role_assignments?user.id={user['id']}", as_admin=True):
                yield "role_assignment", {"id": grant["links"]["assignment"].partition("/v3/")[2]}
        for service in self._named_after_project("keystone", "/services"):
            yield "catalog_service", service
            endpoints = self._get("keystone", f"/endpoints?service_id={service['id']}", as_admin=True)
            yield from (("endpoint", row) for row in endpoints)

    def _nova(self):
        for server in self._get("nova", "/servers/detail"):
            yield "server", server
            for volume in server["os-extended-volumes:volumes_attached"]:
                yield "server_volume", volume | {"id": f"{server['id']}/{volume['id']}"}
        for row in self._get("nova", "/os-keypairs"):
            yield "keypair", row["keypair"] | {"id": row["keypair"]["name"]}
        yield from (("server_group", row) for row in self._get("nova", "/os-server-groups"))
        yield from (("host_aggregate", row) for row in self._named_after_project("nova", "/os-aggregates"))
        for flavor in self._named_after_project("nova", "/flavors/detail?is_public=none"):
            yield "compute_flavor", flavor
            if not flavor["os-flavor-access:is_public"]:
                for row in self._get("nova", f"/flavors/{flavor['id']}/os-flavor-access", as_admin=True):
                    yield "compute_flavor_access", row | {"id": f"{flavor['id']}/{row['tenant_id']}"}
        yield from self._quota("nova", "/os-quota-sets")

    def _neutron(self):
        paths = {"network": "networks", "subnet": "subnets", "router": "routers", "port": "ports"}
        paths |= {"floating_ip": "floatingips", "security_group": "security-groups"}
        for kind, path in paths.items():
            # Only an admin sees a network's segment.
            for row in self._get("neutron", f"/{path}?project_id={self.project.id}", as_admin=bool(self.admin_sdk)):
                yield kind, row
                yield from (("security_group_rule", rule) for rule in row.get("security_group_rules", ()))
        yield from self._quota("neutron", "/quotas")

    def _glance(self):
        for is_hidden in ("false", "true"):
            rows = self._get("glance", f"/images?owner={self.project.id}&visibility=all&os_hidden={is_hidden}")
            yield from (("image", row) for row in rows)

    def _cinder(self):
        yield from (("volume", row) for row in self._get("cinder", "/volumes/detail"))
        yield from (("volume_snapshot", row) for row in self._get("cinder", "/snapshots/detail"))
        yield from self._quota("cinder", "/os-quota-sets")

    def _octavia(self):
        paths = {"loadbalancer": "loadbalancers", "lb_listener": "listeners", "lb_pool": "pools"}
        paths |= {"lb_health_monitor": "healthmonitors", "lb_l7policy": "l7policies"}
        nested = {"lb_pool": ("lb_member", "members"), "lb_l7policy": ("lb_l7rule", "rules")}
        for kind, path in paths.items():
            for row in self._get("octavia", f"/lbaas/{path}?project_id={self.project.id}"):
                yield kind, row
                if kind in nested and row[nested[kind][1]]:
                    children = self._get("octavia", f"/lbaas/{path}/{row['id']}/{nested[kind][1]}")
                    yield from ((nested[kind][0], child) for child in children)
        yield from self._quota("octavia", "/lbaas/quotas")

    def _designate(self):
        for zone in self._get("designate", "/zones"):
            yield "dns_zone", zone
            rows = self._get("designate", f"/zones/{zone['id']}/recordsets?limit=1000")
            yield from (("recordset", row) for row in rows if row["type"] not in ("SOA", "NS"))

    def _swift(self):
        def listed(path):
            return self._request("swift", f"{path}?format=json").json()

        for container in listed(""):
            name = container["name"]
            headers = self._request("swift", f"/{quote(name)}", "HEAD").headers.lower_items()
            settings = {key: value for key, value in headers if key.startswith("x-container-")}
            yield "object_container", {"id": name, "name": name} | settings
            yield from (("object", row | {"id": f"{name}/{row['name']}"}) for row in listed(f"/{quote(name)}"))
