"""What the lab keeps in Keystone for the other services: users, roles and catalog entries."""

from .admin import Admin
from .layout import PASSWORD, REGION, url
from .service import Service
from .services import MEMBER_ROLES


def add_users(admin: Admin) -> None:
    for name, roles in (("service", ("admin", "service")), ("demo", MEMBER_ROLES)):
        project = admin.ensure_identity("project", name=name, domain_id="default")
        user = admin.ensure_identity("user", name=name, domain_id="default", password=PASSWORD)
        for role_name in roles:
            role = admin.ensure_identity("role", name=role_name)
            admin.send("PUT", "keystone", f"/v3/projects/{project}/users/{user}/roles/{role}")


def add_to_catalog(admin: Admin, service: Service) -> None:
    for service_type, path in service.catalog.items():
        # The entry is disabled at first, so that a test that logs in meanwhile never sees it without its endpoints.
        entry = admin.ensure_identity("service", ["name", "type"], name=service.name, type=service_type, enabled=False)
        for interface in ("public", "internal"):
            endpoint = {"service_id": entry, "interface": interface, "region_id": REGION}
            admin.ensure_identity("endpoint", ["service_id", "interface"], url=url(service.name) + path, **endpoint)
        admin.send("PATCH", "keystone", f"/v3/services/{entry}", json={"service": {"enabled": True}})


def remove_from_catalog(admin: Admin, service: Service) -> None:
    for entry in admin.get("keystone", f"/v3/services?name={service.name}")["services"]:
        admin.send("DELETE", "keystone", f"/v3/services/{entry['id']}")
