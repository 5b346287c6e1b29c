from tests.support.api import Api


def read(reader):
    for zone in reader.get("designate", "/zones"):
        yield "dns_zone", zone
        rows = reader.get("designate", f"/zones/{zone['id']}/recordsets?limit=1000")
        yield from (("recordset", row) for row in rows if row["type"] not in ("SOA", "NS"))


API = Api(
    "dns",
    read,
    prefix="/v2",
    derived={
        "dns_zone": "serial version action status",
        "recordset": "version",
    },
)
