import secrets

from tests.lab.services.ironic import call_ironic
from tests.support.api import LIFE, Api

# A trait is in upper case, so a template cannot be named after its test's project.
TEMPLATE = f"CUSTOM_TEST_{secrets.token_hex(4).upper()}"


def read(reader):
    def rows(kind, path):
        (found,) = call_ironic("GET", path).values()
        return [(kind, row | {"id": row["uuid"]}) for row in found]

    for kind, node in rows("baremetal_node", f"/nodes/detail?owner={reader.project.id}"):
        yield kind, node
        yield from rows("baremetal_port", f"/ports/detail?node={node['id']}")
        yield from rows("baremetal_port_group", f"/portgroups/detail?node={node['id']}")
    templates = rows("baremetal_deploy_template", "/deploy_templates?detail=true")
    yield from ((kind, row) for kind, row in templates if row["name"] == TEMPLATE)


API = Api(
    "baremetal",
    read,
    reach={
        "baremetal_node": {
            LIFE: "baremetal_port.+",
            "nics": "baremetal_port.+",
            "driver_passwords": "driver_info",
            "provision_state": "states",
        },
    },
    derived={"baremetal_node": "provision_updated_at reservation driver_internal_info boot_mode secure_boot"},
)
