from tests.lab.projects import admin_connection
from tests.lab.services.manila import call_manila
from tests.support.api import LIFE, Api


def read(reader):
    sdk = reader.project.sdk
    for share in call_manila(sdk, "GET", "/shares/detail")["shares"]:
        yield "share", share
        rules = call_manila(sdk, "GET", f"/share-access-rules?share_id={share['id']}")["access_list"]
        yield from (("share_access", rule | {"share_id": share["id"]}) for rule in rules)
    yield from (("share_network", row) for row in call_manila(sdk, "GET", "/share-networks/detail")["share_networks"])
    types = call_manila(admin_connection(), "GET", "/types?is_public=all")["share_types"] if reader.admin_sdk else []
    yield from (("share_type", row) for row in types if reader.project.name in row["name"])


API = Api(
    "sharev2",
    read,
    prefix="/v2",
    reach={
        "share": {"size": "extend shrink", "name": "display_name", "description": "display_description"},
        "share_access": {LIFE: "share.deny_access"},
        "share_type": {"driver_handles_share_servers": "extra_specs required_extra_specs"},
    },
    derived={"share": "access_rules_status status progress", "share_access": "state"},
)
