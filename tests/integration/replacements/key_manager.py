from tests.support.replacement import Replacement

_NAMES = ("certificate", "private_key", "private_key_passphrase", "intermediates", "public_key")

REPLACEMENTS = [
    Replacement(
        "secret",
        key={"name": "disk"},
        samples={
            "payload": "sixteen letters.",
            "secret_type": "symmetric",
            "payload_content_type": "application/octet-stream",
            "algorithm": "aes",
            "bit_length": 128,
            "mode": "xts",
            "expiration": "2099-01-01T01:00:00+01:00",
            "metadata": {"team": "shop"},
        },
        change={"payload": "sixteen, others."},
        services=("barbican",),
    ),
    Replacement(
        "secret_container",
        given=[{"secret": {"name": name, "payload": f"the {name}"}} for name in (*_NAMES, "one", "other")],
        key={"name": "all"},
        samples={"type": "generic", "secrets": [{"name": "one", "secret": "one"}]} | {name: name for name in _NAMES},
        change={"public_key": "other"},
        follows=("secret_container.secret_refs",),
        services=("barbican",),
    ),
]
