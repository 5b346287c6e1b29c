"""What the lab keeps in Keystone for the other services: users, roles and catalog entries."""

from .admin import Admin
from .layout import PASSWORD, url
from .profiles import PROFILE
from .service import Service
from .services import MEMBER_ROLES


def add_users(admin: Admin) -> None:
    users = [("service", "default", ("admin", "service")), ("demo", "default", MEMBER_ROLES)]
    if PROFILE.operator_domain:
        users.append(("operator", admin.ensure_identity("domain", name=PROFILE.operator_domain), ("admin",)))
    for name, domain, roles in users:
        project = admin.ensure_identity("project", ["name", "domain_id"], name=name, domain_id=domain)
        user = admin.ensure_identity("user", ["name", "domain_id"], name=name, domain_id=domain, password=PASSWORD)
        for role_name in roles:
            role = admin.ensure_identity("role", name=role_name)
            admin.send("PUT", "keystone", f"/v3/projects/{project}/users/{user}/roles/{role}")
    for role_name in PROFILE.withheld_roles:
        admin.ensure_identity("role", name=role_name)


def add_to_catalog(admin: Admin, service: Service) -> None:
    admin.ensure_identity("region", ["id"], id=service.region)
    for service_type, path in service.catalog.items():
        listed_as = {"name": service.catalog_name, "type": service_type}
        # The entry is disabled at first, so that a test that logs in meanwhile never sees it without its endpoints.
        entry = admin.ensure_identity("service", ["name", "type"], enabled=False, **listed_as)
        for interface in ("public", "internal"):
            endpoint = {"service_id": entry, "interface": interface, "region_id": service.region}
            admin.ensure_identity("endpoint", list(endpoint), url=url(service.name) + path, **endpoint)
        admin.send("PATCH", "keystone", f"/v3/services/{entry}", json={"service": {"enabled": True}})


def remove_from_catalog(admin: Admin, service: Service) -> None:
    for entry in admin.get("keystone", f"/v3/services?name={service.name}")["services"]:
        admin.send("DELETE", "keystone", f"/v3/services/{entry['id']}")
