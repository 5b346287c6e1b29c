"""Just enough of an API client to seed the cloud and see that it is ready."""

from collections.abc import Sequence
from typing import Any

import requests

from .layout import PASSWORD, url
from .paging import every_row
from .steps import LabError


class Admin:
    def __init__(self) -> None:
        self._session = requests.Session()
        self._session.trust_env = False  # Loopback traffic must not go to the user's HTTP proxy.
        admin = {"name": "admin", "domain": {"id": "default"}}
        identity = {"methods": ["password"], "password": {"user": {**admin, "password": PASSWORD}}}
        auth = {"identity": identity, "scope": {"project": admin}}
        login = self.send("POST", "keystone", "/v3/auth/tokens", json={"auth": auth})
        self._session.headers["X-Auth-Token"] = login.headers["X-Subject-Token"]

    def send(self, method: str, service: str, path: str, **options: Any) -> requests.Response:
        response = self._session.request(method, url(service) + path, timeout=120, **options)
        if not response.ok:
            raise LabError(f"{service} answered {method} {path} with {response.status_code}: {response.text[:500]}")
        return response

    def get(self, service: str, path: str) -> Any:
        return self.send("GET", service, path).json()

    def ensure_identity(self, kind: str, key: Sequence[str] = ("name",), **fields: Any) -> Any:
        """The id of a Keystone object, such as a role, which is created if there is none."""
        return self.ensure("keystone", f"/v3/{kind}s", kind, fields, key)["id"]

    def ensure(self, service: str, path: str, kind: str, fields: dict[str, Any], key: Sequence[str] = ("name",)) -> Any:
        """The object at this path that has the same key as the fields, created if there is none."""
        for found in every_row(
            lambda page: self.get(service, page.removeprefix(url(service))), url(service) + path, f"{kind}s"
        ):
            if all(found[name] == fields[name] for name in key):
                return found
        return self.send("POST", service, path, json={kind: fields}).json()[kind]
