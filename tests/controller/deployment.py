"""The deployed cloud: its hosts, its playbook, and its APIs as a client without retries sees them."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import requests

from ..hosts.commands import HostsError, run
from ..hosts.layout import CONTROLLERS, DEFAULT_SET, HYPERVISORS, Host, HostSet

T = TypeVar("T")

ROOT = Path(__file__).parents[2]
SCENARIOS = ROOT / "extensions/molecule"
PLAYBOOK = "plumbline.cloud.nova_controller_ha"
PUBLIC_VIP, INTERNAL_VIP = "10.77.0.10", "10.77.1.10"
PORTS = {"keystone": 5000, "placement": 8778, "glance": 9292, "neutron": 9696, "nova": 8774}
_PATHS = {"keystone": "/v3", "placement": "", "glance": "/v2", "neutron": "/v2.0", "nova": "/v2.1"}
_TOKEN_SECONDS = 1800


def eventually(what: str, check: Callable[[], T], seconds: float = 300, pause: float = 1) -> T:
    """The first true result of a check, which may fail meanwhile."""
    deadline, last = time.monotonic() + seconds, None
    while time.monotonic() < deadline:
        try:
            if result := check():
                return result
        except (HostsError, OSError) as error:
            last = error
        time.sleep(pause)
    raise HostsError(f"gave up waiting for {what} after {seconds:.0f} s" + (f": {last}" if last else ""))


class Deployment:
    def __init__(self) -> None:
        self.set = HostSet(DEFAULT_SET)
        self.controllers = [Host(self.set, name) for name in CONTROLLERS]
        self.hypervisors = [Host(self.set, name) for name in HYPERVISORS]
        self.clouds = self.set.directory / "clouds.yaml"
        if not self.clouds.exists():
            raise HostsError('there is no deployment; run `make test-ha ARGS="--destroy never"` first')
        self.scenario = json.loads((self.set.directory / "scenario.json").read_text())
        self.settings = json.loads(self.clouds.read_text())["clouds"]["ha"]
        self._token, self._token_due = "", 0.0

    @property
    def scheme(self) -> str:
        return str(self.settings["auth"]["auth_url"]).partition(":")[0]

    def change_login(self, **auth: str) -> None:
        self.settings["auth"] |= auth
        self.clouds.write_text(json.dumps({"clouds": {"ha": self.settings}}))
        self._token_due = 0

    def shell(self, host: Host | str, command: str) -> str:
        return run(self.set.ssh, host if isinstance(host, str) else host.name, command).strip()

    def playbook(self, *arguments: str | Path, refused: bool = False, inventory: bool = True) -> str:
        """Run ansible-playbook, and return what it printed."""
        sources = [f"--inventory={source}" for source in self.scenario["inventories"] if inventory]
        variables = {"ANSIBLE_FORCE_COLOR": "false", "OS_CLIENT_CONFIG_FILE": str(self.clouds)}
        done = subprocess.run(
            [Path(sys.executable).with_name("ansible-playbook"), *sources, *arguments],
            env=os.environ | variables | self.scenario["environment"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        if bool(done.returncode) != refused:
            raise HostsError(f"the playbook ended with {done.returncode}:\n{done.stdout[-6000:]}")
        return done.stdout

    @property
    def token(self) -> str:
        """The administrator's."""
        if time.monotonic() > self._token_due:
            self._token = eventually("a login", lambda: self.log_in("admin", self.settings["auth"]["password"]))
            self._token_due = time.monotonic() + _TOKEN_SECONDS
        return self._token

    def log_in(self, user: str, password: str) -> str:
        domain = {"domain": {"name": "Default"}}
        identity = {"methods": ["password"], "password": {"user": {"name": user, "password": password, **domain}}}
        return self.issue_token({"identity": identity, "scope": {"project": {"name": "admin", **domain}}})

    def issue_token(self, auth: dict[str, Any]) -> str:
        answer = self.send("POST", "keystone", "/auth/tokens", token="", json={"auth": auth})
        answer.raise_for_status()
        return answer.headers["X-Subject-Token"]

    def url(self, service: str) -> str:
        address = PUBLIC_VIP if service == "nova" else self.scenario["relations_address"]
        return f"{self.scheme}://{address}:{PORTS[service]}{_PATHS[service]}"

    def send(self, method: str, service: str, path: str, token: str | None = None, **options: Any) -> requests.Response:
        headers = {"X-Auth-Token": self.token if token is None else token, "X-OpenStack-Nova-API-Version": "2.79"}
        return self.request(method, self.url(service) + path, headers=headers | options.pop("headers", {}), **options)

    def request(self, method: str, url: str, timeout: float = 120, **options: Any) -> requests.Response:
        """One request on a new connection."""
        with requests.Session() as session:
            session.trust_env = False
            return session.request(method, url, timeout=timeout, verify=self.settings["cacert"], **options)

    def call(self, method: str, service: str, path: str, body: object = None) -> Any:
        answer = self.send(method, service, path, json=body)
        if not answer.ok:
            raise HostsError(f"{method} {service} {path} got {answer.status_code}: {answer.text[:500]}")
        with suppress(ValueError):
            return answer.json()
        return None

    def new_image(self, name: str, **properties: str) -> str:
        body = {"name": name, "disk_format": "raw", "container_format": "bare", **properties}
        return str(self.call("POST", "glance", "/images", body)["id"])

    def upload(self, image: str, data: bytes) -> requests.Response:
        headers = {"Content-Type": "application/octet-stream"}
        return self.send("PUT", "glance", f"/images/{image}/file", data=data, headers=headers)

    def download(self, image: str) -> bytes:
        answer = self.send("GET", "glance", f"/images/{image}/file")
        answer.raise_for_status()
        return answer.content
