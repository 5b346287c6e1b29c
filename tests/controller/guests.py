"""Real guests: the two of guests.yml, and further ones that boot from an image which no hypervisor has seen."""

import base64
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..hosts.commands import HostsError
from ..hosts.layout import GUEST
from .deployment import Deployment, eventually

STACK = Path(__file__).with_name("guests.yml")
USER_DATA = Path(__file__).with_name("user_data.sh").read_text()


@dataclass(frozen=True)
class Guest:
    cloud: Deployment
    id: str
    floating_ip: str

    def get(self, path: str, timeout: float = 30) -> str:
        answer = self.cloud.request("GET", f"http://{self.floating_ip}:8080/{path}", timeout=timeout)
        answer.raise_for_status()
        return answer.text.strip()

    def await_answer(self, path: str = "boot") -> str:
        """By default the id of its boot, which tells whether it has restarted."""
        return eventually(f"an answer from {self.floating_ip}", lambda: self.get(path, timeout=3))

    @property
    def server(self) -> Any:
        return self.cloud.call("GET", "nova", f"/servers/{self.id}")["server"]

    @property
    def hypervisor(self) -> str:
        return str(self.server["OS-EXT-SRV-ATTR:host"])

    def act(self, action: str, arguments: object, status: str) -> None:
        self.cloud.call("POST", "nova", f"/servers/{self.id}/action", {action: arguments})
        await_status(self.cloud, self.id, status)

    def delete(self) -> None:
        image = self.server["image"]["id"]
        self.cloud.call("DELETE", "nova", f"/servers/{self.id}")
        self.cloud.call("DELETE", "glance", f"/images/{image}")
        for found in self.cloud.call("GET", "neutron", f"/floatingips?floating_ip_address={self.floating_ip}")[
            "floatingips"
        ]:
            self.cloud.call("DELETE", "neutron", f"/floatingips/{found['id']}")


def deploy(cloud: Deployment) -> list[Guest]:
    """With the collection's own playbook, unless an earlier check has done that."""

    def found() -> dict[str, str]:
        return {server["name"]: server["id"] for server in cloud.call("GET", "nova", "/servers")["servers"]}

    if not ({"one", "two"} <= found().keys() and len(cloud.call("GET", "neutron", "/floatingips")["floatingips"]) > 1):
        variables = json.dumps({"guest_files": str(GUEST), "guest_user_data": USER_DATA})
        cloud.playbook("plumbline.cloud.deploy", f"--extra-vars=@{STACK}", f"--extra-vars={variables}", inventory=False)
    guests = [Guest(cloud, found()[name], address) for name, address in (("one", "10.77.3.11"), ("two", "10.77.3.12"))]
    for guest in guests:
        guest.await_answer()
    return guests


def boot(cloud: Deployment, name: str, network: str = "inside") -> Guest:
    """Upload a disk, boot a server from it, and wait until that answers at a floating IP with its lease."""
    (model,) = cloud.call("GET", "glance", "/images?name=guest")["images"]
    properties = {
        key: value for key, value in model.items() if key.startswith(("hw_", "kernel", "ramdisk", "os_command"))
    }
    image = cloud.new_image(name, **properties)
    cloud.upload(image, bytes(512) + os.urandom(2**20 - 512)).raise_for_status()
    networks = {found["name"]: found["id"] for found in cloud.call("GET", "neutron", "/networks")["networks"]}
    server = create_server(
        cloud,
        name,
        image,
        networks=[{"uuid": networks[network]}],
        security_groups=[{"name": "guests"}],
        config_drive=True,
        user_data=base64.b64encode(USER_DATA.encode()).decode(),
    )
    (port,) = cloud.call("GET", "neutron", f"/ports?device_id={server}")["ports"]
    request = {"floatingip": {"floating_network_id": networks["outside"], "port_id": port["id"]}}
    guest = Guest(
        cloud, server, cloud.call("POST", "neutron", "/floatingips", request)["floatingip"]["floating_ip_address"]
    )
    try:
        lease = guest.await_answer("lease")
    except HostsError as error:
        log = cloud.call("POST", "nova", f"/servers/{server}/action", {"os-getConsoleOutput": {"length": 20}})
        raise HostsError(f"{error}\nIts console shows:\n{log['output']}") from error
    if lease != port["fixed_ips"][0]["ip_address"]:
        raise HostsError(f"{name} got the lease {lease}, which is not its port's")
    return guest


def create_server(cloud: Deployment, name: str, image: str, **options: object) -> str:
    body = {"name": name, "imageRef": image, "flavorRef": flavor(cloud, "tiny", 160), **options}
    server = str(cloud.call("POST", "nova", "/servers", {"server": body})["server"]["id"])
    await_status(cloud, server, "ACTIVE")
    return server


def flavor(cloud: Deployment, name: str, ram: int) -> str:
    known = {flavor["name"]: flavor for flavor in cloud.call("GET", "nova", "/flavors")["flavors"]}
    body = {"flavor": {"name": name, "ram": ram, "vcpus": 1, "disk": 1}}
    return str((known.get(name) or cloud.call("POST", "nova", "/flavors", body)["flavor"])["id"])


def await_status(cloud: Deployment, server: str, status: str) -> None:
    def settled() -> Any:
        found = cloud.call("GET", "nova", f"/servers/{server}")["server"]
        return found if found["status"] in (status, "ERROR") and not found["OS-EXT-STS:task_state"] else None

    if (found := eventually(f"{server} to be {status}", settled, 420))["status"] != status:
        raise HostsError(f"{found['name']} is in ERROR: {found.get('fault', {}).get('message')}")
