from tests.lab.services.designate import call_designate
from tests.support.scenario import Scenario

ZONE = {"name": "PROJECT.test.", "email": "dns@example.org"}


def change_records(sdk, made):
    path = f"/zones/{made['recordset']['zone_id']}/recordsets/{made['id']}"
    call_designate(sdk, "PUT", path, records=["192.0.2.9"])


SCENARIOS = [
    Scenario(
        "dns_zone",
        key={"name": "PROJECT.Test"},
        options={"email": "dns@example.org", "type": "primary", "ttl": 600, "description": "The shop"},
        bad=({"email": "nobody"}, "is not an address"),
        drift=lambda sdk, made: call_designate(sdk, "PATCH", f"/zones/{made['id']}", ttl=60),
        drifted=["ttl"],
        update={"email": "hostmaster@example.org", "ttl": 300, "description": ""},
        info=("dns_zone_info", {"name": "PROJECT.test", "type": "primary", "ttl": 600}),
        services=("designate",),
    ),
    Scenario(
        "recordset",
        given=[{"dns_zone": ZONE}],
        key={"zone": "PROJECT.test", "name": "www", "recordset_type": "a"},
        options={"records": ["192.0.2.2", "192.0.2.1"], "description": "The shop"},
        bad=({"records": ["2001:db8::1"]}, "is not an IPv4 address"),
        drift=change_records,
        drifted=["records"],
        update={"records": [], "ttl": 0, "description": ""},
        services=("designate",),
    ),
]
