# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""How a service reaches its relations, tuned so that the death of a host costs it seconds."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, urlsplit

from .secrets import fernet_key
from .services import SERVICES, user_name

Data = Mapping[str, Any]

# The router cuts connections to a dead writer, and these are for whatever it does not notice. They are shorter than
# Nova's limit of 60 s for a cell, which cannot interrupt a thread's read.
_QUERY_TIMEOUTS = "&read_timeout=55&write_timeout=55"
_DATABASE = {
    "connection_recycle_time": 10,  # within the time that a writer allows for handing over
    "max_retries": -1,
    "retry_interval": 1,
    "db_max_retry_interval": 2,
}
_MEMCACHED_DEAD_SECONDS = 60
# How long a service goes on accepting a token after it was revoked.
_TOKEN_CACHE_SECONDS = 60
_DATABASE_SECTIONS = {"nova_api": "api_database", "nova_cell0": None, "placement": "placement_database"}


def nova_ha_clients(layout: Data, service: str, secrets: Mapping[str, str], host: str | None = None) -> dict[str, Any]:
    """Sections for the service's configuration file on the host."""
    urls = {name: _database_url(layout, service, name, secrets) for name in SERVICES[service].databases}
    clients: dict[str, Any] = {
        "databases": {name: {"connection": url + _QUERY_TIMEOUTS, **_DATABASE} for name, url in urls.items()},
        "schema_variables": _schema_variables(service, urls),
        "transport_url": _transport_url(layout, secrets["queue"]),
        "rabbit": _rabbit(layout),
        "cache": {
            "enabled": True,
            "backend": "oslo_cache.memcache_pool",
            "memcache_servers": ",".join(layout["servers"]["memcached"]),
            "memcache_socket_timeout": 0.3,
            "memcache_dead_retry": _MEMCACHED_DEAD_SECONDS,
            # A server that was left out for a while has missed invalidations.
            "memcache_pool_flush_on_reconnect": True,
        },
    }
    if service == "keystone":
        return clients
    login = _login(layout, user_name(layout, service), secrets[service])
    clients["login"] = login | {"timeout": 60}
    clients["cloud"] = _cloud(layout, login)
    clients["keystone"] = _endpoint(layout, None)
    # Not from the catalog that comes with a request's token, which is cached and can name a former scheme or address.
    clients["to"] = {
        name: _endpoint(layout, layout["urls"][name]["internal"]) for name in ("placement", "glance", "neutron")
    }
    clients["authtoken"] = login | {
        "www_authenticate_uri": layout["urls"]["keystone"]["public"],
        "region_name": layout["region"],
        "interface": "internal",
        "http_connect_timeout": 15,
        "service_token_roles_required": True,
        # Without it, a token with access rules is refused.
        "service_type": SERVICES[service].type,
        "memcached_servers": ",".join(_token_caches(layout, host)),
        "token_cache_time": _TOKEN_CACHE_SECONDS,
        # Whoever can reach memcached could otherwise read a token's details, or forge a valid one.
        "memcache_security_strategy": "ENCRYPT",
        "memcache_secret_key": fernet_key(f"token cache {secrets[service]}"),
        "memcache_pool_socket_timeout": 1,
        "memcache_pool_dead_retry": _MEMCACHED_DEAD_SECONDS,
        "memcache_pool_maxsize": 32,
    }
    return clients


def nova_ha_database_users(layout: Data, secrets: Mapping[str, str]) -> list[dict[str, Any]]:
    return [
        {"name": service, "password": secrets[f"{service}_database"], "databases": databases}
        for service, databases in layout["databases"].items()
    ]


def _database_url(layout: Data, user: str, database: str, secrets: Mapping[str, str]) -> str:
    password, (server,) = quote(secrets[f"{user}_database"], safe=""), layout["servers"]["database"]
    tls = f"&ssl_ca={authority}" if (authority := layout["ca_files"]["database"]) else ""
    return f"mysql+pymysql://{user}:{password}@{server}/{database}?charset=utf8&connect_timeout=3{tls}"


def _schema_variables(service: str, urls: Mapping[str, str]) -> dict[str, str]:
    """They outrank the file's URLs, whose timeouts would cut off a long migration that the server then finishes."""
    sections = {_DATABASE_SECTIONS.get(name, "database"): url for name, url in urls.items()}
    variables = {f"OS_{section.upper()}__CONNECTION": url for section, url in sections.items() if section}
    if service == "keystone":
        # Its db_sync fails on a % in the URL, so the quoted password goes beside it.
        password = urlsplit(urls[service]).password
        variables["OS_DATABASE__CONNECTION"] = urls[service].replace(f":{password}@", "@", 1)
        variables["OS_DATABASE__CONNECTION_PARAMETERS"] = f"password={password}"
    return variables


def _token_caches(layout: Data, host: str | None) -> list[str]:
    """Nothing invalidates these entries, so each controller can keep its own and never waits for a dead one."""
    own = None if "memcached" in layout["existing"] else layout["members"]["memcache"].get(host)
    return [f"{own}:{layout['ports']['memcached']}"] if own else list(layout["servers"]["memcached"])


def _transport_url(layout: Data, password: str) -> str:
    queue = layout["existing"].get("queue", {})
    login = f"{quote(queue.get('user', 'openstack'), safe='')}:{quote(password, safe='')}"
    servers = ",".join(f"{login}@{server}" for server in layout["servers"]["queue"])
    vhost = queue.get("vhost", "/")
    return f"rabbit://{servers}/{'' if vhost == '/' else quote(vhost, safe='')}"


def _rabbit(layout: Data) -> dict[str, Any]:
    quorum, authority = layout["existing"].get("queue", {}).get("quorum_queues", True), layout["ca_files"]["queue"]
    return {
        "ssl": bool(authority),
        # Only the issuer is checked. kombu would check every member's name against the first's, and never fail over.
        "ssl_ca_file": authority,
        # Queues are named after the host and the unit, so a restart takes them up again and leaves none behind.
        "use_queue_manager": True,
        "rabbit_quorum_queue": quorum,
        "rabbit_transient_quorum_queue": quorum,
        "heartbeat_timeout_threshold": 15,
        "kombu_reconnect_delay": 0.2,
        "rabbit_retry_backoff": 1,
        "rabbit_interval_max": 3,
    }


def _login(layout: Data, user: str, password: str) -> dict[str, Any]:
    keystone = layout["existing"].get("keystone", {})
    domain = keystone.get("service_domain", "Default")
    return {
        "auth_type": "password",
        "auth_url": layout["urls"]["keystone"]["internal"],
        "username": user,
        "password": password,
        "user_domain_name": domain,
        "project_name": keystone.get("service_project", "service"),
        "project_domain_name": domain,
        "cafile": layout["ca_file"],
    }


def _cloud(layout: Data, login: Data) -> dict[str, Any]:
    """For the option `cloud` of this collection's modules, which get the password apart."""
    names = ("auth_url", "username", "user_domain_name", "project_name", "project_domain_name")
    cloud = {"auth": {name: login[name] for name in names}, "interface": "internal", "region_name": layout["region"]}
    return cloud | ({"cacert": layout["ca_file"]} if layout["ca_file"] else {})


def _endpoint(layout: Data, url: str | None) -> dict[str, Any]:
    return {
        "region_name": layout["region"],
        "valid_interfaces": "internal,public",
        "endpoint_override": url,
        "cafile": layout["ca_file"],
        "timeout": 60,
        "connect_retries": 5,
    }
