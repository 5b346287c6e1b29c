"""One row of the scenario suite."""

import importlib
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

PUBLIC_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAINdamAGCsQq31Uv+08lkBzoO4XLz2qYjJa8CGmj3B1Ea"  # RFC 8032's first
OTHER_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAID1AF8PoQ4lakrcKp00bfrycmCzPLsSWjMDNVfEq9GYM"  # and its second


def network(name, cidr):
    """Entries for a network with one subnet, both with this name."""
    return [{"network": {"name": name}}, {"subnet": {"name": name, "network": name, "cidr": cidr}}]


@dataclass(frozen=True)
class Scenario:
    """In options, "PROJECT" stands for the name of the scenario's own project, and "CAPITAL_ID" for its id."""

    kind: str
    key: dict  # the options that identify the resource
    options: dict  # what else it is created with
    bad: tuple[dict, str]  # options that must be refused, and a part of the message
    drift: Callable  # given an SDK connection and the creation's result, changes the resource out of band
    drifted: list | None  # the fields that then differ, or None if the resource is gone
    given: list = field(default_factory=list)  # entries that exist beforehand
    update: dict = field(default_factory=dict)  # options that change in place
    replace: dict = field(default_factory=dict)  # options that cannot
    fuller: dict = field(default_factory=dict)  # options without which a part of the result is empty
    info: tuple[str, dict] | None = None  # the query module, and the options with which it finds exactly this one
    admin: bool = False
    first_action: str = "create"  # "update" for what every project has from the start
    services: tuple = ()  # the fixtures of the lab's optional services that it needs


def scenarios_by_service():
    """The rows of each file in tests/integration/scenarios/."""
    files = sorted(Path(__file__).parents[1].glob("integration/scenarios/*.py"))
    return {file.stem: importlib.import_module(f"tests.integration.scenarios.{file.stem}").SCENARIOS for file in files}


def filled(options, project):
    return json.loads(json.dumps(options).replace("CAPITAL_ID", project.id.upper()).replace("PROJECT", project.name))


def undone(entries):
    """The tasks that delete what these entries made."""
    return [{kind: options | {"state": "absent"}} for entry in entries[::-1] for kind, options in entry.items()]
