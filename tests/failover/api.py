"""Nova's API as a client without retries sees it."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import openstack
import requests

from ..hosts.layout import Host

TIMEOUT = 30
# The first version that can create a server without a network.
MICROVERSION = "2.37"
# A project and its one server. Nova spends time on each server that it lists, and more would saturate two cores.
WATCHED = "failover-watched"


class ServerState(NamedTuple):
    status: str
    fault: str | None


@dataclass(frozen=True)
class Api:
    url: str
    token: str
    watcher_token: str
    verify: bool | str
    new_server: dict[str, Any]

    @classmethod
    def log_in(cls, cloud: str, image: str, flavor: str) -> "Api":
        with openstack.connect(cloud=cloud) as connection:
            server = {
                "imageRef": connection.image.find_image(image, ignore_missing=False).id,
                "flavorRef": connection.compute.find_flavor(flavor, ignore_missing=False).id,
                "networks": "none",
            }
            # Nova counts again as it builds, so a quota would turn acknowledged servers into errors.
            connection.set_compute_quotas(str(connection.current_project_id), instances=-1, cores=-1, ram=-1)
            url = str(connection.compute.get_endpoint()).rstrip("/")
            token, watcher_token = str(connection.session.get_token()), _watch(connection, server)
            return cls(url, token, watcher_token, connection.session.verify or False, server)

    def behind_the_balancer(self, host: Host) -> "Api":
        parts = urlsplit(self.url)
        return replace(self, url=f"http://{host.address('internal')}:{parts.port}{parts.path}")

    def call(self, method: str, path: str, body: object = None, token: str | None = None) -> requests.Response | None:
        """Send one request on a new connection. None means that no answer came."""
        headers = {"X-Auth-Token": token or self.token, "X-OpenStack-Nova-API-Version": MICROVERSION}
        with requests.Session() as session:
            session.trust_env = False
            try:
                return session.request(
                    method, self.url + path, json=body, headers=headers, timeout=TIMEOUT, verify=self.verify
                )
            except requests.RequestException:
                return None

    def lists_servers(self) -> bool:
        answer = self.call("GET", "/servers", token=self.watcher_token)
        if answer is None or answer.status_code != 200:
            return False
        return [server["name"] for server in answer.json()["servers"]] == [WATCHED]

    def create_server(self) -> str | None:
        answer = self.call("POST", "/servers", {"server": {"name": "failover-probe", **self.new_server}})
        return answer.json()["server"]["id"] if answer is not None and answer.status_code == 202 else None

    def probe_servers(self) -> dict[str, ServerState] | None:
        """The servers that the benchmark made, by id."""
        answer = self.call("GET", "/servers/detail?name=^failover-probe$")
        if answer is None or answer.status_code != 200:
            return None
        return {
            server["id"]: ServerState(server["status"], server.get("fault", {}).get("message"))
            for server in answer.json()["servers"]
        }


def _watch(admin: Any, server: dict[str, Any]) -> str:
    """Make the watched project and its server, and return a token for it."""
    project = admin.get_project(WATCHED) or admin.create_project(WATCHED, domain_id="default")
    admin.grant_role("member", user=admin.current_user_id, project=project.id)
    with admin.connect_as_project(project) as watcher:
        if not watcher.compute.find_server(WATCHED):
            watcher.compute.wait_for_server(watcher.compute.create_server(name=WATCHED, **server))
        return str(watcher.session.get_token())
