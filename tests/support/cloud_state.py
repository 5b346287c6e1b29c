"""What a test's project holds, read with plain API calls so that it can contradict the collection's own kinds."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple
from urllib.parse import quote

from tests.lab.paging import every_row
from tests.lab.profiles import PROFILE
from tests.lab.projects import admin_connection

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
_MICROVERSIONS = {"nova": "2.79", "cinder": "3.60", **PROFILE.highest_microversions}
_MICROVERSION_TYPES = {"nova": "compute", "cinder": "volume"}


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
        """The path may also be the whole address of a next page."""
        # The project's own user may lack Octavia's role.
        session = (admin_connection() if as_admin or service == "octavia" else self.project.sdk).session
        listed = {"service_type": _SERVICE_TYPES[service], "interface": "public", "region_name": PROFILE.region}
        prefix = _VERSION_PREFIXES.get(service, "")
        root = session.auth.get_endpoint(session, **listed).rstrip("/").removesuffix(prefix) + prefix
        is_versioned = service in _MICROVERSIONS and "quota" not in path  # newer versions hide some of Nova's quotas
        version = f"{_MICROVERSION_TYPES[service]} {_MICROVERSIONS[service]}" if is_versioned else None
        headers = {"OpenStack-API-Version": version} if version else {}
        return session.request(path if path.startswith("http") else root + path, method, headers=headers)

    def _get(self, service, path, *, as_admin=False):
        """The answer's list or resource, without the envelope and its links."""
        answer = self._request(service, path, as_admin=as_admin)
        first = answer.json()
        name = next(name for name, part in first.items() if isinstance(part, list | dict) and "links" not in name)
        if isinstance(first[name], dict):
            return first[name]

        def page(address):
            return first if address == answer.url else self._request(service, address, as_admin=as_admin).json()

        return list(every_row(page, answer.url, name))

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
            if "extra_specs" not in flavor:  # before microversion 2.61
                flavor["extra_specs"] = self._get("nova", f"/flavors/{flavor['id']}/os-extra_specs", as_admin=True)
            yield "compute_flavor", flavor
            if not flavor["os-flavor-access:is_public"]:
                for row in self._get("nova", f"/flavors/{flavor['id']}/os-flavor-access", as_admin=True):
                    yield "compute_flavor_access", row | {"id": f"{flavor['id']}/{row['tenant_id']}"}
        yield from self._quota("nova", "/os-quota-sets")

    def _neutron(self):
        paths = {"network": "networks", "subnet": "subnets", "port": "ports", "security_group": "security-groups"}
        if PROFILE.has_routers:
            paths |= {"router": "routers", "floating_ip": "floatingips"}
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
