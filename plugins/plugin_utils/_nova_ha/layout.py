# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Turns the settings and the hosts' facts into the addresses that the roles use, or refuses them."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from ansible.module_utils.parsing.convert_bool import boolean

from .frontends import frontends
from .networks import INTERFACES, assign_vips, own_addresses, parse_networks, parse_vips
from .origin import check_origin
from .problems import Problems
from .secrets import check_secrets, needed_secrets
from .services import CA_FILE, CONSOLES, RELATIONS, SERVICES
from .tls import check_tls

Data = Mapping[str, Any]

_HOST = r"[A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?"
_PORTS = {"database": 3306, "queue": 5672, "memcached": 11211}


def nova_ha_layout(settings: Data, controllers: Mapping[str, Data], computes: Mapping[str, Data]) -> dict[str, Any]:
    """The result holds no secret."""
    problems = Problems()
    existing = {name: _given(relation) for name, relation in _given(settings["existing"]).items()}
    ours = [name for name in RELATIONS if name not in existing]
    registers = boolean(existing.get("keystone", {}).get("register", True))
    needed = needed_secrets(ours, registers=registers, pacemaker=settings["vip_manager"] == "pacemaker")
    check_secrets(settings["secrets"], needed, problems)
    _check_hosts(controllers, computes, ours, problems)
    _check_values(settings, problems)
    servers = {name: _servers(name, existing[name], problems) for name in _PORTS if name in existing}
    known_urls = {name: _existing_urls(name, existing[name], problems) for name in SERVICES if name in existing}
    networks, given_vips = parse_networks(settings["networks"], problems), parse_vips(settings["vips"], problems)
    problems.refuse()

    vips = assign_vips(given_vips, networks, problems)
    addresses = {
        host: own_addresses(
            host,
            facts.get("all_ipv4_addresses", []),
            networks if host in controllers else {"internal": networks["internal"]},
            given_vips,
            problems,
        )
        for host, facts in {**computes, **controllers}.items()
    }
    problems.refuse()

    names = {interface: settings["hostnames"].get(interface) or str(vips[interface]) for interface in INTERFACES}
    check_tls(settings["tls"], names.values(), problems)
    problems.refuse()

    members = {purpose: {host: addresses[host][purpose] for host in controllers} for purpose in networks}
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
    workers = {host: _workers(settings, facts["processor_nproc"]) for host, facts in controllers.items()}
    ports = _PORTS | {name: int(port) for name, port in settings.get("ports", {}).items() if port}
    prefixed = dict.fromkeys(f"{vips[key]}/{networks[key].prefixlen}" for key in INTERFACES)
    return {
        "ours": [*ours, "nova"],
        "existing": existing,
        "registers": registers,
        "region": settings["region"],
        "members": members,
        "address": {host: own["internal"] for host, own in addresses.items()},
        "workers": workers,
        "vips": [{"address": address, "tls": tls} for address in prefixed],
        "frontends": frontends(services, settings, workers, str(vips["internal"])),
        "urls": urls | known_urls,
        "servers": {name: [f"{host}:{ports[name]}" for host in own] for name, own in own_servers.items()} | servers,
        "databases": {name: list(SERVICES[name].databases) for name in services},
        "console_url": _console_url(settings, scheme, names["public"]),
        "ca_file": CA_FILE if settings["tls"].get("ca") else None,
    }


def _given(values: Data) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def _check_hosts(controllers: Data, computes: Data, ours: list[str], problems: Problems) -> None:
    if not controllers:
        problems.add("There is no controller. Put the hosts in the group nova_controllers.")
    elif len(controllers) % 2 == 0 and {"database", "queue"} & set(ours):
        problems.add(
            f"{len(controllers)} controllers make an even database or queue cluster, which stops when half of it is "
            "lost. Use an odd number, or name an existing database and queue in nova_ha_existing."
        )
    seen: dict[str, str] = {}
    for host, facts in {**controllers, **computes}.items():
        if "distribution" not in facts:
            problems.add(f"{host} could not be reached, so its addresses are unknown.")
            continue
        if facts["distribution"] != "Debian" or facts.get("distribution_major_version") in ("10", "11", "12"):
            found = f"{facts['distribution']} {facts.get('distribution_major_version', '')}"
            problems.add(f"{host} runs {found}. The roles need Debian 13 or newer.")
        if (other := seen.setdefault(facts["nodename"], host)) != host:
            problems.add(f"{other} and {host} are both called {facts['nodename']}. Nova tells hosts apart by name.")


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
    if settings["package_origin"] != "distro":
        check_origin(settings["package_origin"], problems)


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
