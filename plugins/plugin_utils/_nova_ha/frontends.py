# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What HAProxy serves, in the form of virtual_ip_services."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .services import CONSOLES, HEALTH_PATH, METADATA_PORT, SERVICES


def frontends(
    services: list[str], settings: Mapping[str, Any], workers: Mapping[str, int], internal_vip: str
) -> list[dict[str, Any]]:
    # One thread stays free for the health check, which would otherwise fail on a host that is only busy.
    limits = {host: count * int(settings["threads"]) - 1 for host, count in workers.items()}
    api = {"check_path": HEALTH_PATH, "check_status": "200", "check_seconds": 2}
    api |= {"backend_limits": limits, "buffer_requests": True}
    served: dict[str, dict[str, Any]] = {f"{name}-api": api | {"port": SERVICES[name].port} for name in services}
    served["nova-metadata"] = api | {"port": METADATA_PORT, "addresses": [internal_vip]}
    if "keystone" in services:
        # It has twice the workers and no threads to spare. A check waits for one request at most.
        served["keystone-api"]["backend_limits"] = {host: count * 2 for host, count in workers.items()}
        # A worker can fail once more after the database's writer has changed, and Glance would call the token invalid.
        served["keystone-api"]["retry_errors"] = True
    if "glance" in services:
        # It answers an upload only when the other controllers have their copies.
        served["glance-api"]["timeout"] = 3600
        # An upload may pause, and Glance reads it only from a client with a token.
        served["glance-api"]["buffer_requests"] = False
    if proxy := CONSOLES.get(settings["console_protocol"]):
        # The proxy forks for each check.
        served["nova-console"] = {
            "port": proxy.port,
            "check_path": proxy.page,
            "check_status": "200",
            "check_seconds": 10,
        }
    return [{"name": name, **frontend} for name, frontend in served.items()]
