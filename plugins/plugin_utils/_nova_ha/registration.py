# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The users and catalog entries of the deployed services, as arguments for the topology module."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .services import SERVICES, user_name


def nova_ha_registration(layout: Mapping[str, Any], secrets: Mapping[str, str]) -> dict[str, Any]:
    keystone = layout["existing"].get("keystone", {})
    project, domain = keystone.get("service_project", "service"), keystone.get("service_domain", "Default")
    resources: list[dict[str, Any]] = [
        {"project": {"name": project, "domain": domain}},
        {"identity_role": {"name": "service"}},
    ]
    # Keystone registers itself as it is bootstrapped.
    for name in (name for name in SERVICES if name in layout["ours"] and name != "keystone"):
        user = user_name(layout, name)
        password = {"password": secrets[name], "update_password": "always", "ignore_lockout_failure_attempts": True}
        resources.append({"identity_user": {"name": user, "domain": domain, **password}})
        resources += [
            {"role_assignment": {"user": user, "role": role, "project": project, "domain": domain}}
            for role in ("admin", "service")
        ]
        resources.append({"catalog_service": {"name": name, "service_type": SERVICES[name].type}})
        resources += [
            {"endpoint": {"service": name, "endpoint_interface": interface, "url": url, "region": layout["region"]}}
            for interface, url in layout["urls"][name].items()
        ]
    admin_domain = keystone.get("admin_domain", "Default")
    url = layout["urls"]["keystone"]["internal"]
    auth = {
        "auth_url": url,
        "username": keystone.get("admin_user", "admin"),
        "password": secrets["admin"],
        "project_name": keystone.get("admin_project", "admin"),
        "user_domain_name": admin_domain,
        "project_domain_name": admin_domain,
    }
    # A topology keeps its lease in Neutron, which may not answer until it has the login or the URL registered here.
    cloud = {"auth": auth, "interface": "internal", "identity_endpoint_override": url, "has_network": False}
    return {"cloud": cloud | ({"cacert": layout["ca_file"]} if layout["ca_file"] else {}), "resources": resources}
