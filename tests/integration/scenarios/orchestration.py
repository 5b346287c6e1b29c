from tests.lab.services.heat import call_heat, finished_stack
from tests.support.playbook import ROOT
from tests.support.scenario import Scenario


def change_parameter(sdk, made):
    call_heat(sdk, "PATCH", f"/stacks/greeter/{made['id']}", parameters={"times": "3"})
    finished_stack(sdk, "greeter")


SCENARIOS = [
    Scenario(
        "stack",
        key={"name": "greeter"},
        options={
            "template": str(ROOT / "tests/support/heat/greeting.yaml"),
            "parameters": {"name": "Zürich", "times": 2},
            "tags": "shop",
        },
        bad=({"parameters": {"nmae": "Bern"}}, "has no parameter 'nmae'. Did you mean 'name'?"),
        drift=change_parameter,
        drifted=["parameters"],
        update={"parameters": {"name": "Bern"}, "tags": []},
        info=("stack_info", {"name": "greeter", "status": "complete"}),
        services=("heat",),
    ),
]
