from tests.support.api import Api


def _federation(reader):
    def named(path):
        rows = reader.get("keystone", f"/OS-FEDERATION/{path}", as_admin=True) if reader.admin_sdk else []
        return [row | {"name": row["id"]} for row in rows if reader.project.name in row["id"]]

    yield from (("federation_mapping", row) for row in named("mappings"))
    for provider in named("identity_providers"):
        yield "federation_idp", provider
        below = f"{provider['id']}/protocols"
        for row in reader.get("keystone", f"/OS-FEDERATION/identity_providers/{below}", as_admin=True):
            yield "keystone_federation_protocol", row | {"id": f"{below}/{row['id']}", "name": row["id"]}


def read(reader):
    for kind, path in {"project": "/projects", "identity_role": "/roles", "identity_domain": "/domains"}.items():
        yield from ((kind, row) for row in reader.named_after_project("keystone", path))
    for group in reader.named_after_project("keystone", "/groups"):
        members = [user["id"] for user in reader.get("keystone", f"/groups/{group['id']}/users", as_admin=True)]
        yield "identity_group", group
        yield from (("group_assignment", {"id": f"{group['id']}/users/{one}"}) for one in members)
    credentials = reader.get("keystone", f"/users/{reader.project.sdk.current_user_id}/application_credentials")
    yield from (("application_credential", row) for row in credentials)
    yield from _federation(reader)
    for user in reader.named_after_project("keystone", "/users"):
        yield "identity_user", user
        for grant in reader.get("keystone", f"/role_assignments?user.id={user['id']}", as_admin=True):
            yield "role_assignment", {"id": grant["links"]["assignment"].partition("/v3/")[2]}
    for service in reader.named_after_project("keystone", "/services"):
        yield "catalog_service", service
        endpoints = reader.get("keystone", f"/endpoints?service_id={service['id']}", as_admin=True)
        yield from (("endpoint", row) for row in endpoints)


API = Api(
    "identity",
    read,
    prefix="/v3",
    reach={
        "identity_user": {"ignore_lockout_failure_attempts": "options"},
        "identity_group": {"members": "group_assignment.*"},
    },
    resent={"federation_mapping": ("rules", "schema_version")},
    spread={("project", "extra_specs"): ""},
)
