from tests.support.replacement import Replacement

REPLACEMENTS = [
    Replacement(
        "dns_zone",
        key={"name": "PROJECT.test"},
        samples={"email": "dns@example.org", "ttl": 600, "description": "The shop"},
        unsampled={"recordset": "A secondary zone takes its record sets from its masters."},
        change={"type": "SECONDARY", "masters": ["CLOSED_PORT"]},
        follows=("dns_zone.email", "dns_zone.ttl"),
        services=("designate",),
    ),
]
