# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Asks the APIs which of Nova's services and Neutron's agents report, with Nova's own login."""

from __future__ import annotations

import importlib
from typing import Any

from .host import Host, HostError

# It tells a hypervisor that a maintenance has disabled from one that an operator has, which stays so.
MAINTENANCE_REASON = "Under maintenance by plumbline.cloud"
_CONFIG = "/etc/nova/nova.conf"
_SECTION = "neutron"  # whose login is an administrator's
_SECONDS = 20


def read(host: Host) -> list[dict[str, Any]]:
    # Nova's packages bring these, and no other module needs them.
    try:
        config, loading, errors = (
            importlib.import_module(name)
            for name in ("oslo_config.cfg", "keystoneauth1.loading", "keystoneauth1.exceptions")
        )
    except ImportError as error:
        raise HostError(f"This Python lacks Nova's libraries: {error}") from None
    try:
        settings = config.ConfigOpts()
        settings([], default_config_files=[_CONFIG], default_config_dirs=[])
        loading.register_auth_conf_options(settings, _SECTION)
        loading.register_session_conf_options(settings, _SECTION)
        loading.register_adapter_conf_options(settings, _SECTION)
        login = loading.load_auth_from_conf_options(settings, _SECTION)
    except config.Error:
        # Its own message can quote a line with a password.
        raise HostError(f"{_CONFIG} cannot be parsed.") from None
    session = loading.load_session_from_conf_options(settings, _SECTION, auth=login, timeout=_SECONDS)

    def get(path: str, **options: Any) -> Any:
        adapter = loading.load_adapter_from_conf_options(
            settings, _SECTION, session=session, connect_retries=0, **options
        )
        return adapter.get(path).json()

    try:
        services = get("/os-services", service_type="compute", endpoint_override=None)["services"]
        agents = get("/v2.0/agents", service_type="network")["agents"]
    except errors.ClientException as error:
        raise HostError(f"the APIs do not answer Nova's login: {error}") from None
    return [
        *(_reporter(one, one["state"] == "up", one["status"] == "enabled") for one in services),
        *(_reporter(one, one["alive"], one["admin_state_up"]) for one in agents),
    ]


def _reporter(record: dict[str, Any], is_up: bool, is_enabled: bool) -> dict[str, Any]:
    return {
        "name": record["binary"],
        "host": record["host"],
        "up": bool(is_up),
        "enabled": bool(is_enabled),
        "in_maintenance": record.get("disabled_reason") == MAINTENANCE_REASON,
    }
