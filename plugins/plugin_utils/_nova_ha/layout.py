# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Turns the settings and the hosts' facts into the addresses that the roles use, or refuses them."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from ipaddress import IPv4Network, collapse_addresses
from typing import Any
from urllib.parse import urlsplit

from ansible.module_utils.parsing.convert_bool import boolean

from ...module_utils._hosts.certificates import trusting
from .frontends import frontends
from .hosts import (
    authority_host,
    check_credential_key,
    check_first_run,
    check_hosts,
    check_majority,
    check_no_agents,
    check_no_ovn,
)
from .networks import (
    CONTROLLER_PURPOSES,
    INTERFACES,
    assign_vips,
    choose_dns_servers,
    own_addresses,
    parse_networks,
    parse_vips,
)
from .origin import check_origin
from .problems import Problems
from .roster import Roster
from .secrets import check_secrets, needed_secrets
from .services import (
    CA_FILE,
    CONSOLES,
    INTERNAL_PORTS,
    METADATA_PORT,
    METRICS_PORTS,
    RELATIONS,
    SERVICES,
    TLS_DIRECTORY,
)

Data = Mapping[str, Any]

_HOST = r"[A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?"
_PORTS = {"database": 3306, "queue": 5672, "memcached": 11211}
_GALERA_PORTS = {"galera": 3306, "galera_health": 9200}


def nova_ha_layout(settings: Data, controllers: Mapping[str, Data], computes: Mapping[str, Data]) -> dict[str, Any]:
    """A host that could not be reached has no facts. The result holds no secret."""
    problems = Problems()
    roster = Roster.newest(controllers, problems)
    present = {host: facts for host, facts in controllers.items() if facts}
    absent = sorted(controllers.keys() - present.keys())
    controllers = {host: facts or roster.facts_of(host) for host, facts in controllers.items()}
    existing = {name: _given(relation) for name, relation in _given(settings["existing"]).items()}
    ours = [name for name in RELATIONS if name not in existing]
    registers = boolean(existing.get("keystone", {}).get("register", True))
    needed = needed_secrets(ours, registers=registers, pacemaker=settings["vip_manager"] == "pacemaker")
    check_secrets(settings["secrets"], needed, problems)
    check_hosts(controllers, computes, ours, problems)
    check_majority(absent, len(controllers), problems)
    _check_values(settings, problems)
    _check_tls(settings["tls"], existing, problems)
    servers = {name: _servers(name, existing[name], problems) for name in _PORTS if name in existing}
    known_urls = {name: _existing_urls(name, existing[name], problems) for name in SERVICES if name in existing}
    scrapers = _scrapers(settings.get("metrics_from", []), problems)
    networks, given_vips = parse_networks(settings["networks"], problems), parse_vips(settings["vips"], problems)
    problems.refuse()

    network_backend = settings["network_backend"] if "neutron" in ours else None
    if network_backend == "ovn":
        check_no_agents({**controllers, **computes}, problems)
    elif network_backend == "agents":
        check_no_ovn(controllers, problems)
    if {"database", "queue"} & set(ours):
        check_first_run(controllers, settings["left_out"], problems)
    dns_servers = choose_dns_servers(settings["dns_servers"], controllers, problems)
    if "keystone" in ours:
        check_credential_key(controllers, settings["secrets"]["keystone_credentials"], problems)
    authority = authority_host(present, problems)
    lost = roster.lost(present, absent, networks["internal"], settings.get("replaced", ()), problems)
    roster.check_no_former_member({**present, **computes}, lost, problems)
    roster.check_vips_are_free(present, given_vips, problems)
    vips = assign_vips(given_vips, networks, problems)
    hypervisors = [*computes, *(host for host in controllers if host in settings["hypervisors"])]
    addresses = {}
    for host, facts in {**computes, **controllers}.items():
        purposes = [*CONTROLLER_PURPOSES] if host in controllers else ["internal"]
        purposes += ["tunnel"] if host in hypervisors and host not in absent and network_backend == "ovn" else []
        used = {purpose: networks[purpose] for purpose in purposes}
        addresses[host] = own_addresses(host, list(facts["addresses"]), used, given_vips, problems)
    problems.refuse()

    recorded = roster.after(controllers, addresses, lost, {**present, **computes})
    names = {interface: settings["hostnames"].get(interface) or str(vips[interface]) for interface in INTERFACES}
    members = {purpose: {host: addresses[host][purpose] for host in controllers} for purpose in CONTROLLER_PURPOSES}
    tls = bool(settings["tls"].get("certificate"))
    scheme = "https" if tls else "http"
    services = [name for name in SERVICES if name not in existing]
    urls = {
        name: {key: f"{scheme}://{host}:{SERVICES[name].port}{SERVICES[name].path}" for key, host in names.items()}
        for name in services
    }
    own_servers = {
        "database": ["127.0.0.1"],
        "queue": members["internal"].values(),
        "memcached": members["memcache"].values(),
    }
    workers = {host: _workers(settings, facts["processors"]) for host, facts in controllers.items()}
    ports = _PORTS | _GALERA_PORTS | INTERNAL_PORTS
    ports |= {name: int(port) for name, port in settings.get("ports", {}).items() if port}
    prefixed = {f"{vips[key]}/{networks[key].prefixlen}": members[key] for key in INTERFACES}
    return {
        "ours": [*ours, "nova"],
        "existing": existing,
        "registers": registers,
        "region": settings["region"],
        "members": members,
        "present": sorted(present),
        "absent": absent,
        "forgotten": [host for host in absent if host not in recorded.members],
        "lost": {host: roster.controllers[host] for host in lost},
        "survivors": sorted(host for host in roster.members if host in present and host not in lost),
        "roster": recorded.as_stored(),
        "address": {host: own["internal"] for host, own in addresses.items()},
        "tunnel": {host: own["tunnel"] for host, own in addresses.items() if "tunnel" in own},
        "hypervisors": hypervisors,
        "networks": {purpose: str(network) for purpose, network in networks.items()},
        "ports": ports,
        "workers": workers,
        "names": sorted(set(names.values())),
        "vips": [{"address": address, "tls": tls, "members": own} for address, own in prefixed.items()],
        "frontends": frontends(services, settings, workers, str(vips["internal"])),
        "urls": urls | known_urls,
        "servers": {name: [f"{host}:{ports[name]}" for host in own] for name, own in own_servers.items()} | servers,
        "databases": {name: list(SERVICES[name].databases) for name in services},
        "console_url": _console_url(settings, scheme, names["public"]),
        "metadata": {"protocol": scheme, "host": names["internal"], "port": METADATA_PORT},
        "metrics": {"from": scrapers, "ports": METRICS_PORTS if scrapers else dict.fromkeys(METRICS_PORTS, 0)},
        "network_backend": network_backend,
        "dns_servers": dns_servers,
        "ovn": {
            short: ",".join(
                f"ssl:{address}:{ports[f'ovn_{short}']}" for address in sorted(members["internal"].values())
            )
            for short in ("nb", "sb")
        },
        "authority_host": authority,
        "ca_file": CA_FILE if settings["tls"].get("ca") else None,
        "ca_files": {name: _ca_file(name, existing.get(name)) for name in ("database", "queue")},
    }


def _given(values: Data) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def _check_tls(tls: Data, existing: Data, problems: Problems) -> None:
    """The role virtual_ip checks the certificate itself, as that needs the authorities of a controller."""
    if bool(tls.get("certificate")) != bool(tls.get("key")):
        problems.add("nova_ha_tls needs both certificate and key, or neither.")
    given = {"nova_ha_tls": tls} | {f"nova_ha_existing.{name}": relation for name, relation in existing.items()}
    for variable in (variable for variable in given if given[variable].get("ca")):
        with problems.collecting(f"{variable}.ca"):
            trusting(given[variable]["ca"])


def _ca_file(relation: str, existing: Data | None) -> str | None:
    """What the relation's certificate is checked against. Without one, it is reached without TLS."""
    if existing is None:
        return f"{TLS_DIRECTORY}/ca.pem"
    return f"{TLS_DIRECTORY}/{relation}-ca.pem" if existing.get("ca") else None


def _check_values(settings: Data, problems: Problems) -> None:
    if not re.fullmatch(r"[\w.-]+( [\w.-]+)*", str(settings["region"])):
        problems.add(f"nova_ha_region {settings['region']!r} may hold only letters, digits, spaces and . _ -")
    hosts = {f"nova_ha_hostnames.{key}": name for key, name in settings["hostnames"].items() if name}
    for variable, host in (hosts | {"nova_ha_console_proxy_address": settings["console_proxy_address"]}).items():
        if not re.fullmatch(_HOST, str(host)):
            problems.add(f"{variable} {host!r} is not a host name or an IPv4 address.")
    if not 0 <= float(settings["worker_multiplier"] or 0) < math.inf:
        problems.add("nova_ha_worker_multiplier is negative or not a number.")
    if int(settings["threads"]) < 2:
        problems.add("nova_ha_threads must be at least 2, so that a health check need not wait for a request.")
    for name in settings["provider_networks"]:
        # With br- before it, it names an interface.
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,12}", name) or name == "int":
            problems.add(f"nova_ha_provider_networks needs names of 1 to 12 letters, digits, _ and -, not {name!r}.")
    if settings["package_origin"] != "distro":
        check_origin(settings["package_origin"], problems)


def _scrapers(given: str | list[str], problems: Problems) -> list[str]:
    networks = []
    for text in given.replace(",", " ").split() if isinstance(given, str) else given:
        try:
            networks.append(IPv4Network(str(text)))
        except ValueError:
            problems.add(f"nova_ha_metrics_from: {text!r} is not an IPv4 address or a network such as 192.0.2.0/24.")
    return list(map(str, collapse_addresses(networks)))


def _workers(settings: Data, processors: int) -> int:
    multiplier = settings["worker_multiplier"]
    return min(2 * processors, 4) if multiplier in (None, "") else max(1, int(processors * float(multiplier)))


def _servers(name: str, relation: Data, problems: Problems) -> list[str]:
    given = [relation["server"]] if name == "database" else relation["servers"]
    given = [server.strip() for server in (given.split(",") if isinstance(given, str) else map(str, given))]
    if not given:
        problems.add(f"nova_ha_existing.{name}.servers is empty.")
    for server in given:
        if not re.fullmatch(rf"{_HOST}(:\d{{1,5}})?", server) or not 0 < int(server.partition(":")[2] or 1) < 2**16:
            # Not quoted: it may be a URL with a password.
            problems.add(f"nova_ha_existing.{name} takes servers as HOST or HOST:PORT, by name or IPv4 address.")
    return [server if ":" in server else f"{server}:{_PORTS[name]}" for server in given]


def _existing_urls(name: str, relation: Data, problems: Problems) -> dict[str, str | None]:
    """Without a URL a service is found in the catalog."""
    urls = {"internal": relation.get("url"), "public": relation.get("public_url") or relation.get("url")}
    for url in filter(None, urls.values()):
        if not re.fullmatch(r"https?://[^\s/]+\S*", url) or "@" in urlsplit(url).netloc:
            problems.add(f"nova_ha_existing.{name} takes URLs that start with http:// or https:// and hold no user.")
    return urls


def _console_url(settings: Data, scheme: str, public: str) -> str | None:
    if not (proxy := CONSOLES.get(settings["console_protocol"])):
        return None
    address = settings["console_proxy_address"]
    return f"{scheme}://{public if address == 'local' else address}:{proxy.port}{proxy.page}"
