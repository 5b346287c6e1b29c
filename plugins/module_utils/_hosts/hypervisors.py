# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Empties hypervisors through Nova's API: a live one for maintenance, and lost ones for good."""

from __future__ import annotations

import json
import socket
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from .._engine.errors import Failure, NotFound, joined, quoted
from .._engine.run_cache import RunCache
from .._engine.schema.values import Resource, suggestion
from .._openstack.api.cloud import OpenStack, path
from .._openstack.api.paging import list_all
from .._openstack.compute.server import states
from .._openstack.compute.service import NOVA
from .._openstack.network.service import NEUTRON
from .._openstack.provider import connect
from . import sql
from .host import Host, HostError, wait_until
from .reporters import MAINTENANCE_REASON

_HOST, _POWER = "OS-EXT-SRV-ATTR:host", "OS-EXT-STS:power_state"
_RUNNING, _PAUSED = 1, 3
_COMPUTE = {"binary": "nova-compute"}
_LIBVIRT_PORT = 16514
# The last microversion in which an evacuated server starts again if it ran before.
_EVACUATION = "2.94"
# Later ones ask each hypervisor for its uptime, and fail if one has died but does not count as down yet.
_NOVA_WITHOUT_UPTIMES = replace(NOVA, newest="2.87")
# Nova and Neutron take up to 75 s to notice that a host has died.
_NOTICE_SECONDS = 100
# Neutron moves routers and networks off a dead agent only while that is listed.
_HOSTING_AGENTS = ("L3 agent", "DHCP agent")
_SOUTHBOUND = ("ovn-sbctl", "--no-leader-only", "--timeout=60")
_ANNOUNCEMENT_SECONDS = 5


def converge(host: Host, cloud: Mapping[str, Any], password: str, name: str, state: str, timeout: int) -> None:
    with _connected(cloud, password, timeout) as api:
        if not (service := _service(api, name)):
            raise HostError(f"Nova knows no hypervisor {name}. Run plumbline.cloud.nova_controller_ha first.")
        if state == "drained":
            _drain(host, api, service, timeout)
        else:
            _enable(host, api, service)


def forget(
    host: Host,
    cloud: Mapping[str, Any],
    password: str,
    cell_database: str,
    hypervisors: Sequence[Mapping[str, Any]],
    empty_hosts: Sequence[str],
    evacuate: bool,
    network_backend: str | None,
    timeout: int,
) -> dict[str, Any]:
    host.module.no_log_values.update(sql.passwords([cell_database]))
    with _connected(cloud, password, timeout) as api:
        services = {lost["name"]: _service(api, lost["name"]) for lost in hypervisors}
        nodes = list_all(api, _NOVA_WITHOUT_UPTIMES, "/os-hypervisors/detail", "hypervisors")
        without_service = [lost for lost in hypervisors if not services[lost["name"]]]
        _check_names(api, cell_database, without_service, nodes, network_backend)
        _check_addresses(hypervisors, nodes, empty_hosts)
        for lost in hypervisors:
            _await_death(api, lost, services[lost["name"]], network_backend)
            waiting = [server for server in _servers(api, lost["name"]) if not _is_being_evacuated(api, server)]
            check_evacuation(lost["name"], waiting, evacuate)
        # First, as a gateway that OVN could not move by itself stays down while the lost chassis is listed.
        for lost in hypervisors:
            for agent in _former_agents(api, lost, network_backend):
                if host.change(f"delete {agent['binary']} of {lost['name']} in Neutron"):
                    _delete_agent(host, api, agent, network_backend)
        for lost in hypervisors:
            name, service = lost["name"], services[lost["name"]]
            for server in _servers(api, name):
                if host.change(f"evacuate {_label(server)} from {name}, which loses its local disks"):
                    _evacuate(api := api.view(timeout=timeout, writable=True), server)
            if service and not lost["reinstalled"] and host.change(f"delete nova-compute of {name} in Nova"):
                api.remove(NOVA, path("os-services", service["id"]))
    return {
        "node_ids": {node["service"]["host"]: node["id"] for node in nodes if node["service"]["host"] in services},
    }


def to_migrate(name: str, servers: Sequence[Resource]) -> list[Resource]:
    """Those that a reboot would interrupt. One that Nova is working on may be running when that is done."""
    running = [server for server in servers if states.is_busy(server) or server[_POWER] in (_RUNNING, _PAUSED)]
    if stuck := [one for one in running if not states.is_busy(one) and one["status"] not in ("ACTIVE", "PAUSED")]:
        raise HostError(
            f"Nova migrates only active and paused servers, and {name} runs {_with_statuses(stuck)}. Confirm the "
            "resize, end the rescue, or stop the server."
        )
    return running


def takes_guests(service: Resource, foreseeing: bool) -> bool:
    """A hypervisor that an interrupted run has left disabled will be put back before the next one is emptied."""
    will_return = foreseeing and service.get("disabled_reason") == MAINTENANCE_REASON
    return will_return or (service.get("status"), service.get("state")) == ("enabled", "up")


def check_evacuation(name: str, servers: Sequence[Resource], allowed: bool) -> None:
    if servers and not allowed:
        raise HostError(
            f"{name} has the servers {joined([_label(server) for server in servers])}. Delete them, or allow their "
            "evacuation with nova_replace_evacuate. That rebuilds each on another hypervisor. It keeps its addresses "
            "and volumes, and loses what is on its local disks."
        )
    if stuck := [one for one in servers if not _is_evacuable(one)]:
        raise HostError(
            f"Nova evacuates only active, stopped and failed servers without a task, and {name} has "
            f"{_with_statuses(stuck)}. Run `openstack server set --state error` for each, or delete it."
        )


@contextmanager
def _connected(cloud: Mapping[str, Any], password: str, timeout: int) -> Iterator[OpenStack]:
    try:
        with connect({"cloud": cloud, "auth": {"password": password}}, timeout, RunCache()) as api:
            yield api.view(writable=True)
    except Failure as error:
        raise HostError(str(error)) from None


def _drain(host: Host, api: OpenStack, service: Resource, timeout: int) -> None:
    name = service["host"]
    servers = to_migrate(name, _servers(api, name))
    others = [one for one in list_all(api, NOVA, "/os-services", "services", _COMPUTE) if one["host"] != name]
    if servers and not any(takes_guests(one, host.check_mode) for one in others):
        raise HostError(f"{name} runs guests, and no other hypervisor is up and enabled. Add one, or stop the guests.")
    if service["status"] == "enabled" and host.change(f"keep new servers off {name}"):
        api.put(NOVA, path("os-services", service["id"]), {"status": "disabled", "disabled_reason": MAINTENANCE_REASON})
    if host.check_mode:
        for server in servers:
            host.change(f"migrate {_label(server)}")
        return
    # Listed again for each, as one that was scheduled just before may still arrive.
    while servers := to_migrate(name, _servers(api := api.view(timeout=timeout, writable=True), name)):
        if states.is_busy(servers[0]):
            _at_rest(api, servers[0])
        elif host.change(f"migrate {_label(servers[0])}"):
            states.send(api, servers[0], "os-migrateLive", {"host": None, "block_migration": "auto"})
            _require_moved(api, servers[0], "migrate")


def _enable(host: Host, api: OpenStack, service: Resource) -> None:
    if not host.check_mode:
        api.wait(f"{service['host']} to report to Nova", lambda: _has_reported_since(api, service) or None)
    if service["disabled_reason"] == MAINTENANCE_REASON and host.change(f"let {service['host']} take servers"):
        api.put(NOVA, path("os-services", service["id"]), {"status": "enabled"})


def _check_names(
    api: OpenStack,
    cell_database: str,
    hypervisors: Sequence[Mapping[str, Any]],
    nodes: Sequence[Resource],
    network_backend: str | None,
) -> None:
    """Of hypervisors without a service. The row of a deleted service tells a rerun from a misspelt name."""
    unsure = [lost for lost in hypervisors if not (lost["reinstalled"] or lost["controller"])]
    removed = sql.column(cell_database, "SELECT host FROM services WHERE topic = 'compute'") if unsure else []
    unsure = [lost for lost in unsure if lost["name"] not in removed]
    if unknown := [lost["name"] for lost in unsure if not _former_agents(api, lost, network_backend)]:
        down = sorted({node["service"]["host"] for node in nodes if node["state"] == "down"})
        raise HostError(
            f"The cloud has no record of a controller or hypervisor called {joined([*map(quoted, unknown)])}. Name a "
            "controller as the inventory did, and a hypervisor as `openstack compute service list` does."
            + (f" Nova has {joined(down)} down." if down else "")
            + suggestion(unknown[0], (node["service"]["host"] for node in nodes))
        )


def _check_addresses(
    hypervisors: Sequence[Mapping[str, Any]], nodes: Sequence[Resource], empty_hosts: Sequence[str]
) -> None:
    names = {lost["name"] for lost in hypervisors}
    successors = {lost["address"]: lost["name"] for lost in hypervisors if lost["reinstalled"]}
    for name, address in ((node["service"]["host"], node["host_ip"]) for node in nodes):
        if name in names and address not in empty_hosts and _answers(address):
            raise HostError(f"{name} is not dead, as {address} answers. Shut the host down first.")
        if name not in names and address in successors:
            raise HostError(
                f"Nova knows the hypervisor at {address} as {name}, but the host is now called {successors[address]}. "
                f"Give it the former host name. Or give it a new name in the inventory too, and name {name} as lost."
            )


def _answers(address: str) -> bool:
    """A host whose services cannot report may still run its guests. A refusal is an answer too."""
    try:
        socket.create_connection((address, _LIBVIRT_PORT), timeout=5).close()
    except OSError as error:
        return isinstance(error, ConnectionRefusedError)
    return True


def _await_death(
    api: OpenStack, lost: Mapping[str, Any], service: Resource | None, network_backend: str | None
) -> None:
    def signs_of_life() -> list[str]:
        latest = _service(api, lost["name"])
        agents = [agent["binary"] for agent in _former_agents(api, lost, network_backend) if agent["alive"]]
        return agents + (["nova-compute"] if latest and latest["state"] == "up" else [])

    # A new report settles it at once.
    wait_until(lambda: not signs_of_life() or (service and _has_reported_since(api, service)), _NOTICE_SECONDS, pause=3)
    if alive := signs_of_life():
        raise HostError(
            f"{lost['name']} is not dead, as its {' and '.join(alive)} reported lately. Its guests could end up "
            "running twice. Shut the host down first."
        )


def _delete_agent(host: Host, api: OpenStack, agent: Resource, network_backend: str | None) -> None:
    api.remove(NEUTRON, path("agents", agent["id"]))
    if network_backend == "ovn":
        _announce_deletion(host, agent)


def _announce_deletion(host: Host, agent: Resource) -> None:
    """Each of Neutron's workers has its own list of OVN's agents, and learns of a deletion by a key in OVN.

    Neutron removes that key at once, so a worker can miss it, and would then bind no port to a new host of that name.
    The key is therefore set again, for long enough that every worker sees it.
    """
    host.run(*_SOUTHBOUND, "set", "SB_Global", ".", f"external_ids:delete_agent={json.dumps(agent['id'])}")
    time.sleep(_ANNOUNCEMENT_SECONDS)
    host.run(*_SOUTHBOUND, "remove", "SB_Global", ".", "external_ids", "delete_agent")


def _evacuate(api: OpenStack, server: Resource) -> None:
    if not _is_being_evacuated(api, server):  # by an interrupted run
        api.request(NOVA, "POST", path("servers", server["id"], "action"), {"evacuate": {}}, microversion=_EVACUATION)
    # Nova ends the server's task first. It records the new host a moment later, and only then closes the migration.
    api.wait(f"Nova to evacuate {_label(server)}", lambda: not _has_open_evacuation(api, server) or None)
    _require_moved(api, server, "evacuate")


def _is_being_evacuated(api: OpenStack, server: Resource) -> bool:
    """Its status does not tell, as its owner may have asked the dead host for a rebuild."""
    return states.is_busy(server) and _has_open_evacuation(api, server)


def _has_open_evacuation(api: OpenStack, server: Resource) -> bool:
    query = {"instance_uuid": server["id"], "migration_type": "evacuation"}
    newest_first = list_all(api, NOVA, "/os-migrations", "migrations", query)
    return bool(newest_first) and newest_first[0]["status"] in ("accepted", "pre-migrating")


def _require_moved(api: OpenStack, server: Resource, verb: str) -> None:
    latest = _at_rest(api, server)
    if latest and (latest[_HOST] == server[_HOST] or latest["status"] == "ERROR"):
        raise states.action_failure(api, latest, f"{verb} {quoted(server['name'])}", "Mend that, and run this again.")


def _at_rest(api: OpenStack, server: Resource) -> Resource | None:
    """None if its owner has deleted it meanwhile."""

    def if_at_rest() -> Resource | None:
        latest: Resource = api.get(NOVA, path("servers", server["id"]))["server"]
        return None if states.is_busy(latest) else latest

    try:
        return api.wait(f"Nova to finish its work on {_label(server)}", if_at_rest)
    except NotFound:
        return None


def _has_reported_since(api: OpenStack, service: Resource) -> bool:
    latest = _service(api, service["host"])
    return bool(latest and latest["state"] == "up" and latest["updated_at"] != service["updated_at"])


def _service(api: OpenStack, name: str) -> Resource | None:
    found = list_all(api, NOVA, "/os-services", "services", {"host": name, **_COMPUTE})
    if any("id" not in service for service in found):
        raise HostError(f"Nova cannot reach the cell of {name}.")
    return found[0] if found else None


def _servers(api: OpenStack, name: str) -> list[Resource]:
    found = list_all(api, NOVA, "/servers/detail", "servers", {"all_tenants": True, "host": name})
    # Nova ignores the filter for a user who may not use it, and then hides the attribute too.
    if any(_HOST not in server for server in found):
        raise HostError("Nova does not show this user the servers' hosts. Give it the role admin.")
    return [server for server in found if server[_HOST] == name]


def _former_agents(api: OpenStack, lost: Mapping[str, Any], network_backend: str | None) -> list[Resource]:
    if network_backend is None:
        return []
    listed = list_all(api, NEUTRON, "/agents", "agents", {"host": lost["name"]})
    found = [one for one in listed if one["host"] == lost["name"]]
    if network_backend == "ovn":
        return [one for one in found if one["configurations"].get("chassis_name") not in (None, lost["chassis"])]
    # A reinstalled host's agents take the former ones' records over.
    return [] if lost["reinstalled"] else [one for one in found if one["agent_type"] not in _HOSTING_AGENTS]


def _is_evacuable(server: Resource) -> bool:
    return server["status"] in ("ACTIVE", "SHUTOFF", "ERROR") and not states.is_busy(server)


def _label(server: Resource) -> str:
    return f"{quoted(server['name'])} ({server['id']})"


def _with_statuses(servers: Sequence[Resource]) -> str:
    return joined([f"{_label(server)} in {server['status']}" for server in servers])
