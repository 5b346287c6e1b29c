from tests.support.api import Api


def read(reader):
    for listed in reader.get("heat", f"/stacks?tenant={reader.project.id}"):
        path = f"/stacks/{listed['stack_name']}/{listed['id']}"
        stack = reader.get("heat", f"{path}?resolve_outputs=false")
        template, files, stored = (reader.request("heat", f"{path}/{part}").json() for part in _DEFINITION)
        environment = {name: stored[name] for name in ("resource_registry", "parameter_defaults", "event_sinks")}
        # In the form in which an update sends them.
        definition = dict(zip(_DEFINITION, (template, files, environment), strict=True))
        sent = {"parameters": stored["parameters"], "tags": ",".join(stack["tags"] or ())}
        yield "stack", stack | definition | sent | {"name": stack["stack_name"]}


_DEFINITION = ("template", "files", "environment")

API = Api(
    "orchestration",
    read,
    reach={"stack": {"template": "files description template_description", "environment": "files"}},
    derived={"stack": "updated_time stack_status stack_status_reason"},
    resent={"stack": (*_DEFINITION, "parameters", "tags", "disable_rollback")},
)
