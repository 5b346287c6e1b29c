from tests.support.scenario import Scenario

OWN = "PROJECT-own"
DOMAIN, IDP, MAPPING = "PROJECT-domain", "PROJECT-idp", "PROJECT-mapping"
BY_NAME = {"local": [{"user": {"name": "{0}"}}], "remote": [{"type": "NAME"}, {"type": "MAIL"}]}
BY_MAIL = BY_NAME | {"remote": BY_NAME["remote"][::-1]}


def delete_credential(sdk, made):
    sdk.identity.delete_application_credential(sdk.current_user_id, made["id"])


SCENARIOS = [
    Scenario(
        "identity_domain",
        admin=True,
        key={"name": DOMAIN},
        options={"description": "first"},
        bad=({"name": "x" * 65}, "the limit is 64"),
        drift=lambda sdk, made: sdk.identity.update_domain(made["id"], description="other"),
        drifted=["description"],
        update={"description": "", "enabled": False},
        info=("identity_domain_info", {"name": DOMAIN, "filters": {"is_enabled": True}}),
    ),
    Scenario(
        "identity_group",
        admin=True,
        key={"name": OWN},
        options={"domain_id": "default", "description": "first"},
        bad=({"members": ["PROJECT-nobody"]}, "there is no identity_user"),
        drift=lambda sdk, made: sdk.identity.update_group(made["id"], description="other"),
        drifted=["description"],
        update={"description": "", "members": ["PROJECT"]},
        info=("identity_group_info", {"name": OWN, "domain": "Default"}),
    ),
    Scenario(
        "group_assignment",
        admin=True,
        given=[{"identity_group": {"name": OWN}}],
        key={"group": OWN, "user": "PROJECT"},
        options={"user_domain": "default"},
        bad=({"group": "PROJECT-other"}, "there is no identity_group"),
        drift=lambda sdk, made: sdk.identity.delete(f"/groups/{made['id']}"),
        drifted=None,
    ),
    Scenario(
        "application_credential",
        key={"name": "pipeline"},
        options={
            "description": "first",
            "roles": [{"name": "Member"}],
            "expires_at": "2099-01-31T13:00:00+01:00",
            "access_rules": [{"service": "compute", "method": "get", "path": "/v2.1/servers"}],
        },
        bad=({"expires_at": "2001-01-01"}, "has passed"),
        drift=delete_credential,
        drifted=None,
        replace={"roles": [{"name": "reader"}]},
    ),
    Scenario(
        "federation_idp",
        admin=True,
        given=[{"identity_domain": {"name": DOMAIN}}],
        key={"name": IDP},
        options={"domain_id": "default", "description": "first", "remote_ids": ["https://PROJECT.example.com"]},
        bad=({"name": "a/b"}, "must not contain '/'"),
        drift=lambda sdk, made: sdk.identity.update_identity_provider(made["id"], remote_ids=[]),
        drifted=["remote_ids"],
        update={"description": "", "enabled": True, "remote_ids": [], "authorization_ttl": 0},
        replace={"domain_id": DOMAIN},
        info=("federation_idp_info", {"id": IDP}),
    ),
    Scenario(
        "federation_mapping",
        admin=True,
        key={"name": MAPPING},
        options={"rules": [BY_NAME, BY_MAIL], "schema_version": 1.0},
        bad=({"rules": [{"local": []}]}, "missing required option: remote"),
        drift=lambda sdk, made: sdk.identity.update_mapping(made["id"], rules=[BY_MAIL, BY_NAME]),
        drifted=["rules"],
        update={"schema_version": "2.0"},
        info=("federation_mapping_info", {"name": MAPPING}),
    ),
    Scenario(
        "keystone_federation_protocol",
        admin=True,
        given=[
            {"federation_idp": {"name": IDP, "domain_id": "default"}},
            {"federation_mapping": {"name": MAPPING, "rules": [BY_NAME]}},
            {"federation_mapping": {"name": "PROJECT-second", "rules": [BY_MAIL]}},
        ],
        key={"name": "openid", "idp": IDP},
        options={"mapping": MAPPING},
        bad=({"mapping": "PROJECT-none"}, "there is no federation_mapping"),
        drift=lambda sdk, made: sdk.identity.delete(f"/OS-FEDERATION/identity_providers/{made['id']}"),
        drifted=None,
        update={"mapping": "PROJECT-second"},
    ),
]
