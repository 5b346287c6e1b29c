# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The filters of the control plane's roles. Each is documented in the YAML file of its name."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..plugin_utils._nova_ha.backup_source import nova_ha_backup_source
from ..plugin_utils._nova_ha.balancing import balanced_services
from ..plugin_utils._nova_ha.clients import nova_ha_clients, nova_ha_database_users
from ..plugin_utils._nova_ha.config_file import to_oslo_config
from ..plugin_utils._nova_ha.firewall import nova_ha_firewall
from ..plugin_utils._nova_ha.layout import nova_ha_layout
from ..plugin_utils._nova_ha.overrides import oslo_overrides
from ..plugin_utils._nova_ha.problems import on_plain_values
from ..plugin_utils._nova_ha.registration import nova_ha_registration
from ..plugin_utils._nova_ha.replacement import nova_ha_lost_images, nova_ha_replacement
from ..plugin_utils._nova_ha.secrets import fernet_key

_FILTERS: tuple[Callable[..., Any], ...] = (
    balanced_services,
    fernet_key,
    nova_ha_backup_source,
    nova_ha_clients,
    nova_ha_database_users,
    nova_ha_firewall,
    nova_ha_layout,
    nova_ha_lost_images,
    nova_ha_registration,
    nova_ha_replacement,
    oslo_overrides,
    to_oslo_config,
)


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {function.__name__: on_plain_values(function) for function in _FILTERS}
