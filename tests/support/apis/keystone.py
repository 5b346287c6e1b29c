from tests.support.api import Api


def read(reader):
    for kind, path in {"project": "/projects", "identity_role": "/roles"}.items():
        yield from ((kind, row) for row in reader.named_after_project("keystone", path))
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
    },
    spread={("project", "extra_specs"): ""},
)
