"""What a test's project holds, read with plain API calls so that it can contradict the collection's own kinds."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from tests.lab.paging import every_row
from tests.lab.profiles import PROFILE
from tests.lab.projects import admin_connection

from .apis import APIS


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
        with ThreadPoolExecutor(len(APIS)) as pool:
            found = pool.map(lambda service: list(APIS[service].read(self)), services)
        return {
            Key(service, kind, str(row["id"])): row
            for service, rows in zip(services, found, strict=True)
            for kind, row in rows
        }

    def request(self, service, path, method="GET", *, as_admin=False):
        """The path may also be the whole address of a next page."""
        api = APIS[service]
        session = (admin_connection() if as_admin or api.needs_admin else self.project.sdk).session
        listed = {"service_type": api.service_type, "interface": "public", "region_name": PROFILE.region}
        root = session.auth.get_endpoint(session, **listed).rstrip("/").removesuffix(api.prefix) + api.prefix
        headers = {}
        if api.microversion and "quota" not in path:  # newer versions hide some of Nova's quotas
            name, version = api.microversion
            headers["OpenStack-API-Version"] = f"{name} {PROFILE.highest_microversions.get(service, version)}"
        return session.request(path if path.startswith("http") else root + path, method, headers=headers)

    def get(self, service, path, *, as_admin=False):
        """The answer's list or resource, without the envelope and its links."""
        answer = self.request(service, path, as_admin=as_admin)
        first = answer.json()
        name = next(name for name, part in first.items() if isinstance(part, list | dict) and "links" not in name)
        if isinstance(first[name], dict):
            return first[name]

        unread = [first]  # a listing that starts again needs its first page anew

        def page(address):
            return unread.pop() if unread else self.request(service, address, as_admin=as_admin).json()

        return every_row(page, answer.url, name)

    def named_after_project(self, service, path):
        rows = self.get(service, path, as_admin=True) if self.admin_sdk else []
        return [row for row in rows if self.project.name in row["name"]]

    def quota(self, service, path):
        if self.admin_sdk:
            yield "quota", self.get(service, f"{path}/{self.project.id}", as_admin=True) | {"id": self.project.id}
