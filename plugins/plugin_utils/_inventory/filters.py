# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. `server_filters` as Nova's query. Nova ignores a filter that it will not apply, and lists every server."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...module_utils._engine.errors import InvalidInput, quoted
from ...module_utils._engine.schema.values import IS_EMPTY, is_empty, suggestion
from ...module_utils._openstack.api.cloud import OpenStack
from ...module_utils._openstack.compute.service import NOVA

METADATA = "metadata"  # Nova has no such filter

_NOVA_NAMES = {  # of the filters that openstacksdk spells differently
    "access_ipv4": "access_ip_v4",
    "access_ipv6": "access_ip_v6",
    "any_tags": "tags-any",
    "changes_before": "changes-before",
    "changes_since": "changes-since",
    "compute_host": "host",
    "deleted_only": "deleted",
    "has_config_drive": "config_drive",
    "id": "uuid",
    "ipv4_address": "ip",
    "ipv6_address": "ip6",
    "is_soft_deleted": "soft_deleted",
    "not_any_tags": "not-tags-any",
    "not_tags": "not-tags",
}
_TAGS = ("tags", "tags-any", "not-tags", "not-tags-any")
_PROJECT = ("project_id", "tenant_id")
_FOR_EVERYONE = (
    *_TAGS,
    "all_tenants",
    "changes-since",
    "flavor",
    "image",
    "ip",
    "ip6",
    "name",
    "reservation_id",
    "status",
)
_PAGING = ("limit", "sort_dir", "sort_key")
_SINCE = {"changes-before": "2.66", "locked": "2.73"}
_FOR_MEMBERS_SINCE = {"hostname": "2.90"} | dict.fromkeys(
    (
        *("availability_zone", "config_drive", "created_at", "key_name", "launched_at", "power_state", "progress"),
        *("task_state", "terminated_at", "user_id", "vm_state"),
    ),
    "2.83",
)
_FOR_ADMINS = (
    *("access_ip_v4", "access_ip_v6", "auto_disk_config", "deleted", "description", "display_description"),
    *("display_name", "host", "image_ref", "kernel_id", "launch_index", "locked_by", "node", "ramdisk_id"),
    *("root_device_name", "soft_deleted", "uuid"),
)
_KNOWN = sorted(
    {METADATA, *_NOVA_NAMES, *_PROJECT, *_FOR_EVERYONE, *_PAGING, *_SINCE, *_FOR_MEMBERS_SINCE, *_FOR_ADMINS}
)


def check(filters: Mapping[str, Any]) -> None:
    """What can be told without asking a cloud."""
    for name, value in filters.items():
        if name not in _KNOWN:
            raise InvalidInput(f"Nova has no filter {quoted(name)}.{suggestion(str(name), _KNOWN)}")
        if is_empty(value) or value == []:
            raise InvalidInput(f"{name} {IS_EMPTY}")
    if not isinstance(filters.get(METADATA, {}), Mapping):
        raise InvalidInput(f"{METADATA} must be a mapping.")


def as_query(cloud: OpenStack, filters: Mapping[str, Any], *, all_projects: bool) -> dict[str, Any]:
    """Refuses a filter that this Nova would ignore for this user."""
    query = {}
    for given, value in filters.items():
        name = _NOVA_NAMES.get(given, given)
        if name in _PROJECT and not all_projects and value != cloud.token_project:
            raise InvalidInput(f"Nova ignores {given} without `all_projects: true`.")
        if need := _unmet_need(cloud, name):
            raise InvalidInput(
                f"Nova would ignore {given} and list every server, as that filter needs {need}. "
                "Put a condition under `groups` instead."
            )
        if name != METADATA:
            query[name] = ",".join(map(str, value)) if name in _TAGS and isinstance(value, list) else value
    return query


def _unmet_need(cloud: OpenStack, name: str) -> str:
    if name in _SINCE and not cloud.speaks(NOVA, _SINCE[name]):
        return f"microversion {_SINCE[name]}"
    if cloud.is_admin is not False:
        return ""
    if name in _FOR_MEMBERS_SINCE and not cloud.speaks(NOVA, _FOR_MEMBERS_SINCE[name]):
        return f"the role `admin` or microversion {_FOR_MEMBERS_SINCE[name]}"
    return "the role `admin`" if name in _FOR_ADMINS else ""
