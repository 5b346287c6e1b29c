"""The cloud's own share of a case, as bare concurrent API calls: floor.py audit|create ENTRIES.json

It compares nothing, marks nothing and never retries, and it imports only the standard library.
"""

import json
import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

Options = dict[str, Any]

_BOOTS_AT_ONCE = 16  # Many more outlast the timeouts of the lab's services' calls to each other.
_POLL_SECONDS = 1
_MOST_POLLS = 1800
_VERSIONS = {"network": "/v2.0", "image": "/v2", "load-balancer": "/v2/lbaas"}
_LISTINGS = {
    "compute": ("/servers/detail", "/os-keypairs", "/os-server-groups"),
    "network": ("/networks", "/subnets", "/routers", "/ports", "/security-groups", "/floatingips"),
    "volumev3": ("/volumes/detail",),
    "load-balancer": ("/loadbalancers", "/listeners", "/pools", "/healthmonitors"),
}


class Api:
    def __init__(self) -> None:
        auth = json.loads(Path(os.environ["OS_CLIENT_CONFIG_FILE"]).read_text())["clouds"]["benchmark"]["auth"]
        user = {"name": auth["username"], "password": auth["password"], "domain": {"name": auth["user_domain_name"]}}
        project = {"name": auth["project_name"], "domain": {"name": auth["project_domain_name"]}}
        login = {"identity": {"methods": ["password"], "password": {"user": user}}, "scope": {"project": project}}
        self._headers = {"Content-Type": "application/json"}
        url = auth["auth_url"].removesuffix("/v3") + "/v3/auth/tokens"
        with urlopen(Request(url, json.dumps({"auth": login}).encode(), self._headers)) as answer:
            self._headers["X-Auth-Token"], token = answer.headers["X-Subject-Token"], json.load(answer)["token"]
        self._urls = {
            service["type"].replace("block-storage", "volumev3"): endpoint["url"].rstrip("/")
            for service in token["catalog"]
            for endpoint in service["endpoints"]
            if endpoint["interface"] == "public"
        }

    def __call__(self, service: str, path: str, body: object = None, method: str | None = None) -> Any:
        url, data = self._urls[service] + _VERSIONS.get(service, "") + path, json.dumps(body).encode() if body else None
        version = {"OpenStack-API-Version": "compute 2.64"} if service == "compute" else {}
        with urlopen(Request(url, data, self._headers | version, method=method)) as answer:
            return json.load(answer)

    def new(self, service: str, path: str, singular: str, **attributes: Any) -> str:
        return str(self(service, path, {singular: attributes})[singular].get("id"))


def audit(api: Api) -> None:
    def read(service: str, path: str) -> None:
        pools = api(service, path).get("pools", ())
        list(threads.map(lambda pool: api(service, f"/pools/{pool['id']}/members"), pools))

    with ThreadPoolExecutor(32) as threads:
        for call in [threads.submit(read, service, path) for service, paths in _LISTINGS.items() for path in paths]:
            call.result()


def _until(is_done: Callable[[], object]) -> None:
    for _poll in range(_MOST_POLLS):
        time.sleep(_POLL_SECONDS)
        if is_done():
            return
    raise TimeoutError


class Creation:
    """Each entry has a thread and a method of its module's name, and starts once the ids that it needs exist."""

    def __init__(self, api: Api, entries: list[tuple[str, Options]]) -> None:
        self._api, self._entries = api, entries
        self._ids: dict[tuple[str, str], Future[str]] = {}
        self._threads = ThreadPoolExecutor(len(entries) + 8)
        self._boots = threading.Semaphore(_BOOTS_AT_ONCE)
        self._lock = threading.Lock()
        self._building: set[str] = set()
        self._listed_at = 0.0

    def run(self) -> None:
        # A load balancer's parts go in its own call, and a group's rules in one.
        own = [(module, options) for module, options in self._entries if hasattr(self, module)]
        with self._lock:
            for number, (module, options) in enumerate(own):
                self._ids[module, options.get("name", number)] = self._threads.submit(getattr(self, module), options)
        for call in list(self._ids.values()):
            call.result()
        active = self._api("compute", "/servers?status=ACTIVE")["servers"]
        if len(active) != len(self._all("server")):
            sys.exit(f"only {len(active)} servers became ACTIVE")

    def _all(self, module: str, **wanted: str) -> list[Options]:
        return [options for name, options in self._entries if name == module and wanted.items() <= options.items()]

    def _id(self, module: str, name: str) -> str:
        """Of an entry, or else of what the cloud already has."""
        with self._lock:
            if (module, name) not in self._ids:
                self._ids[module, name] = self._threads.submit(self._look_up, module, name)
        return self._ids[module, name].result()

    def _look_up(self, module: str, name: str) -> str:
        rows = self._api("compute" if module == "flavor" else module, f"/{module}s")[f"{module}s"]
        return str(next(row["id"] for row in rows if row["name"] == name))

    def _is_built(self, server_id: str, since: float) -> bool:
        """All servers share one listing without details, which is the cheapest that Nova has."""
        with self._lock:
            if self._listed_at < max(since, time.monotonic() - _POLL_SECONDS):
                self._building = {one["id"] for one in self._api("compute", "/servers?status=BUILD")["servers"]}
                self._listed_at = time.monotonic()
            return server_id not in self._building

    def keypair(self, options: Options) -> str:
        return self._api.new("compute", "/os-keypairs", "keypair", **options)

    def network(self, options: Options) -> str:
        return self._api.new("network", "/networks", "network", **options)

    def subnet(self, options: Options) -> str:
        place = {"network_id": self._id("network", options["network"]), "cidr": options["cidr"], "ip_version": 4}
        return self._api.new("network", "/subnets", "subnet", name=options["name"], **place)

    def router(self, options: Options) -> str:
        gateway = {"network_id": self._id("network", options["network"])}
        router = self._api.new("network", "/routers", "router", name=options["name"], external_gateway_info=gateway)
        for name in options["interfaces"]:
            interface = {"subnet_id": self._id("subnet", name)}
            self._api("network", f"/routers/{router}/add_router_interface", interface, "PUT")
        return router

    def server_group(self, options: Options) -> str:
        return self._api.new("compute", "/os-server-groups", "server_group", **options)

    def security_group(self, options: Options) -> str:
        group = self._api.new("network", "/security-groups", "security_group", **options)
        rules = [
            _without(rule, "security_group") | {"security_group_id": group, "direction": "ingress"}
            for rule in self._all("security_group_rule", security_group=options["name"])
        ]
        self._api("network", "/security-group-rules", {"security_group_rules": rules})
        return group

    def server(self, options: Options) -> str:
        body = _without(options, "image", "flavor", "network", "auto_ip", "security_groups")
        body |= {"imageRef": self._id("image", options["image"]), "flavorRef": self._id("flavor", options["flavor"])}
        body["networks"] = [{"uuid": self._id("network", options["network"])}]
        body["security_groups"] = [
            {"name": self._id("security_group", one)} for one in options.get("security_groups", ())
        ]
        for module in ("subnet", "keypair"):
            for entry in self._all(module):
                self._id(module, entry["name"])
        with self._boots:
            server, since = self._api.new("compute", "/servers", "server", **body), time.monotonic()
            _until(lambda: self._is_built(server, since + _POLL_SECONDS / 2))
        return server

    def _await_volume(self, volume: str, status: str) -> None:
        _until(lambda: self._api("volumev3", f"/volumes/{volume}")["volume"]["status"] == status)

    def volume(self, options: Options) -> str:
        volume = self._api.new("volumev3", "/volumes", "volume", **options)
        self._await_volume(volume, "available")
        return volume

    def server_volume(self, options: Options) -> str:
        server, volume = self._id("server", options["server"]), self._id("volume", options["volume"])
        self._api.new("compute", f"/servers/{server}/os-volume_attachments", "volumeAttachment", volumeId=volume)
        self._await_volume(volume, "in-use")
        return volume

    def floating_ip(self, options: Options) -> str:
        network, server = self._id("network", options["network"]), self._id("server", options["server"])
        (port,) = self._api("network", f"/ports?device_id={server}")["ports"]
        for router in self._all("router"):
            self._id("router", router["name"])
        return self._api.new("network", "/floatingips", "floatingip", floating_network_id=network, port_id=port["id"])

    def loadbalancer(self, options: Options) -> str:
        listeners = [
            _without(listener, "load_balancer") | {"default_pool": self._pool(listener["name"])}
            for listener in self._all("lb_listener", load_balancer=options["name"])
        ]
        tree = {"name": options["name"], "vip_subnet_id": self._id("subnet", options["vip_subnet"])}
        balancer = self._api.new("load-balancer", "/loadbalancers", "loadbalancer", listeners=listeners, **tree)
        path = f"/loadbalancers/{balancer}"
        _until(lambda: self._api("load-balancer", path)["loadbalancer"]["provisioning_status"] == "ACTIVE")
        return balancer

    def _pool(self, listener: str) -> Options:
        (pool,) = self._all("lb_pool", listener=listener)
        (monitor,) = self._all("lb_health_monitor", pool=pool["name"])
        monitor = _without(monitor, "pool", "health_monitor_timeout") | {"timeout": monitor["health_monitor_timeout"]}
        members = [_without(member, "pool") for member in self._all("lb_member", pool=pool["name"])]
        return _without(pool, "listener") | {"healthmonitor": monitor, "members": members}


def _without(options: Options, *names: str) -> Options:
    return {name: value for name, value in options.items() if name not in names}


if __name__ == "__main__":
    if sys.argv[1] == "audit":
        audit(Api())
    else:
        Creation(Api(), json.loads(Path(sys.argv[2]).read_text())).run()
