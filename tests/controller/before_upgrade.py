"""Puts data into a cloud that the last release deployed. test_upgrade.py looks for it afterwards."""

import json
import os

from . import guests
from .deployment import Deployment


def main() -> None:
    cloud = Deployment()
    data = bytes(512) + os.urandom(2**20 - 512)
    image = cloud.new_image("old")
    cloud.upload(image, data).raise_for_status()
    network = cloud.call("POST", "neutron", "/networks", {"network": {"name": "old"}})["network"]["id"]
    subnet = {"network_id": network, "cidr": "10.77.8.0/24", "ip_version": 4, "dns_nameservers": ["10.77.3.1"]}
    subnet_id = cloud.call("POST", "neutron", "/subnets", {"subnet": subnet})["subnet"]["id"]
    router = cloud.call("POST", "neutron", "/routers", {"router": {"name": "old"}})["router"]["id"]
    cloud.call("PUT", "neutron", f"/routers/{router}/add_router_interface", {"subnet_id": subnet_id})
    (admin,) = cloud.call("GET", "keystone", "/users?name=admin")["users"]
    credential = {"credential": {"type": "cert", "blob": "kept", "user_id": admin["id"]}}
    # That release can bind no port.
    server = guests.create_server(cloud, "old", image, networks="none")
    stored = {
        "image": image,
        "data": data.hex(),
        "network": network,
        "router": router,
        "credential": cloud.call("POST", "keystone", "/credentials", credential)["credential"]["id"],
        "server": server,
        "qemu": cloud.shell("compute1", "pgrep -f '^/usr/bin/qemu-system'"),
        "token": cloud.token,
    }
    (cloud.set.directory / "stored.json").write_text(json.dumps(stored))


if __name__ == "__main__":
    main()
