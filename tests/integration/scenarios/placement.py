from tests.support.scenario import Scenario

SCENARIOS = [
    Scenario(
        "trait",
        admin=True,
        key={"id": "CUSTOM_CAPITAL_ID"},
        options={},
        bad=({"id": "GOLD"}, "starts with CUSTOM_"),
        drift=lambda sdk, made: sdk.placement.delete_trait(made["id"], ignore_missing=False),
        drifted=None,
    ),
]
