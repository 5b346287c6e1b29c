from tests.support.replacement import Replacement

REPLACEMENTS = [
    Replacement(
        "application_credential",
        key={"name": "pipeline"},
        samples={
            "description": "The pipeline",
            "roles": [{"name": "reader"}],
            "expires_at": "2099-01-31T12:00:00",
            "unrestricted": True,
            "access_rules": [{"service": "compute", "method": "GET", "path": "/v2.1/servers"}],
        },
        unsampled={"secret": "It cannot be read back, so a replacement gets the given one or a new one."},
        change={"expires_at": "2099-02-28T12:00:00"},
        follows=("application_credential.id",),
    ),
]
