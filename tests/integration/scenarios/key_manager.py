from tests.support.scenario import Scenario

SECRETS = [{"secret": {"name": name, "payload": f"the {name} one"}} for name in ("first", "second")]


def change_metadata(sdk, made):
    """Barbican answers 500 where this write deadlocks with one to another secret, of whichever project."""
    url, body = f"{made['secret']['secret_ref']}/metadata", {"metadata": {"team": "blog", "by": "hand"}}
    sdk.session.put(url, json=body, status_code_retries=5, retriable_status_codes=[500])


SCENARIOS = [
    Scenario(
        "secret",
        key={"name": "db 100%+_\\é"},
        options={"payload": "correct horse", "secret_type": "passphrase", "metadata": {"Team": "shop"}},
        bad=({"expiration": "soon"}, "must be a time"),
        drift=change_metadata,
        drifted=["metadata"],
        update={"metadata": {}},
        replace={"payload": "battery staple"},
        info=("secret_info", {"name": "db*"}),
        services=("barbican",),
    ),
    Scenario(
        "secret_container",
        given=SECRETS,
        key={"name": "both"},
        options={"secrets": [{"name": "password", "secret": "first"}]},
        bad=({"type": "rsa"}, "requires public_key, private_key"),
        drift=lambda sdk, made: sdk.session.delete(made["container"]["container_ref"]),
        drifted=None,
        replace={"secrets": [{"name": "password", "secret": "second"}]},
        info=("secret_container_info", {"name": "both"}),
        services=("barbican",),
    ),
]
