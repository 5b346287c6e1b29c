# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""How a service reaches its relations, tuned so that the death of a host costs it seconds."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from .secrets import fernet_key
from .services import SERVICES, user_name

Data = Mapping[str, Any]

# The router cuts connections to a dead writer. The read timeout is for whatever it does not notice.
_DATABASE_QUERY = "charset=utf8&connect_timeout=3&read_timeout=120&write_timeout=120"
_DATABASE = {
    "connection_recycle_time": 10,  # within the time that a writer allows for handing over
    "max_retries": -1,
    "retry_interval": 1,
    "db_max_retry_interval": 2,
}
_MEMCACHED_DEAD_SECONDS = 60


def nova_ha_clients(layout: Data, service: str, secrets: Mapping[str, str]) -> dict[str, Any]:
    """Sections for the service's configuration file."""
    memcached = ",".join(layout["servers"]["memcached"])
    clients: dict[str, Any] = {
        "databases": {
            name: {"connection": _database_url(layout, service, name, secrets), **_DATABASE}
            for name in SERVICES[service].databases
        },
        "transport_url": _transport_url(layout, secrets["queue"]),
        "rabbit": _rabbit(layout["existing"].get("queue", {})),
        "cache": {
            "enabled": True,
            "backend": "oslo_cache.memcache_pool",
            "memcache_servers": memcached,
            "memcache_socket_timeout": 0.5,
            "memcache_dead_retry": _MEMCACHED_DEAD_SECONDS,
        },
    }
    if service == "keystone":
        return clients
    login = _login(layout, user_name(layout, service), secrets[service])
    clients["login"] = login | {"timeout": 60}
    clients["keystone"] = _endpoint(layout, None)
    clients["to"] = {
        name: _endpoint(layout, layout["urls"][name]["internal"] if name in layout["existing"] else None)
        for name in ("placement", "glance", "neutron")
    }
    clients["authtoken"] = login | {
        "www_authenticate_uri": layout["urls"]["keystone"]["public"],
        "region_name": layout["region"],
        "interface": "internal",
        "http_connect_timeout": 15,
        "service_token_roles_required": True,
        "memcached_servers": memcached,
        # Whoever can write to memcached could otherwise forge a valid token.
        "memcache_security_strategy": "MAC",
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
    return f"mysql+pymysql://{user}:{password}@{server}/{database}?{_DATABASE_QUERY}"


def _transport_url(layout: Data, password: str) -> str:
    queue = layout["existing"].get("queue", {})
    login = f"{quote(queue.get('user', 'openstack'), safe='')}:{quote(password, safe='')}"
    servers = ",".join(f"{login}@{server}" for server in layout["servers"]["queue"])
    vhost = queue.get("vhost", "/")
    return f"rabbit://{servers}/{'' if vhost == '/' else quote(vhost, safe='')}"


def _rabbit(queue: Data) -> dict[str, Any]:
    quorum = queue.get("quorum_queues", True)
    return {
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


def _endpoint(layout: Data, url: str | None) -> dict[str, Any]:
    return {
        "region_name": layout["region"],
        "valid_interfaces": "internal,public",
        "endpoint_override": url,
        "cafile": layout["ca_file"],
        "timeout": 60,
        "connect_retries": 5,
    }
