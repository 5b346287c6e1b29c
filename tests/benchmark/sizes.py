"""The cases that need no lab: playbooks of 1,000 and 10,000 entries on the stand-in, and input past the limits."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from tests.lab.steps import say

from .contenders import ansible_variables
from .report import Result, Target
from .shapes import SHAPES, TOPOLOGY, Part, entries, holdings
from .stand_in import StandIn
from .workspace import BenchmarkError, Run, measure

SMALL, LARGE = 1_000, 10_000
_MOST_GROWTH = 12
_MOST_MIB = 400
_REFUSAL_SECONDS, _REFUSAL_MIB = 15, 1024


@contextmanager
def _site(parts: list[Part]) -> Iterator[tuple[StandIn, Path]]:
    with StandIn(holdings(parts)) as cloud, TemporaryDirectory(prefix="plumbline-benchmark-") as folder:
        yield cloud, Path(folder)


def _playbook(name: str, folder: Path, resources: list[Any], venv: Path | None = None, **variables: Any) -> list[Any]:
    """The command. Objects that `resources` holds twice become YAML aliases."""
    with (folder / "stack.yml").open("w") as file:
        yaml.dump({"topology_name": TOPOLOGY, "topology_resources": resources} | variables, file, yaml.CSafeDumper)
    program = (venv / "bin" if venv else Path(sys.executable).parent) / "ansible-playbook"
    return [program, f"plumbline.cloud.{name}", "-e", "@stack.yml"]


def _audit(shape: str, size: int, venv: Path | None = None) -> Run:
    parts = list(SHAPES[shape](size))
    with _site(parts) as (cloud, folder):
        command = _playbook("audit", folder, entries(parts), venv, audit_fail_on_drift=False)
        run = measure(folder, cloud.cloud, command, ansible_variables(folder))
        status = json.loads((folder / "drift-report/drift.json").read_text())["status"]
    if status != ("drifted" if shape == "drifted" else "clean"):
        raise BenchmarkError(f"the audit of {size} {shape} ended as {status}")
    return replace(run, requests=len(cloud.requests), logins=cloud.logins)


def _plan(shape: str, size: int) -> Run:
    """The plan that creates all but what the entries share."""
    parts = list(SHAPES[shape](size))
    with _site([part for part in parts if part.is_shared]) as (cloud, folder):
        command = _playbook("plan", folder, entries(parts), plan_file="plan.json")
        run = measure(folder, cloud.cloud, command, ansible_variables(folder))
    if f" {len(entries(part for part in parts if not part.is_shared))} to create" not in run.output:
        raise BenchmarkError(f"the plan of {size} {shape} does not create them all:\n{run.output[-500:]}")
    return replace(run, requests=len(cloud.requests), logins=cloud.logins)


def _destruction(shape: str, size: int) -> Run:
    """The plan that destroys the stack."""
    parts = list(SHAPES[shape](size))
    with _site(parts) as (cloud, folder):
        command = _playbook("plan", folder, entries(parts), plan_file="plan.json", plan_destroy=True)
        run = measure(folder, cloud.cloud, command, ansible_variables(folder))
    if f" {len(entries(parts))} to delete" not in run.output:
        raise BenchmarkError(f"the plan to destroy {size} {shape} does not delete them all:\n{run.output[-500:]}")
    return replace(run, requests=len(cloud.requests), logins=cloud.logins)


def growth(shape: str, earlier: Path | None) -> Result:
    """`earlier` is the virtual environment of a checkout to compare the audit of networks with."""
    result = Result({})
    steps: dict[str, Callable[[str, int], Run]] = {"audit": _audit, "plan": _plan}
    if shape != "drifted":  # whose stray ports forbid it
        steps["destruction"] = _destruction
    for name, step in steps.items():
        small, large = step(shape, SMALL), step(shape, LARGE)
        say(f"  {name}: {small.seconds:.1f} s and {large.seconds:.1f} s")
        result.runs |= {f"{name} of {SMALL:,}": small, f"{name} of {LARGE:,}": large}
        result.targets += (
            Target(f"growth of the {name}'s time", large.seconds / small.seconds, _MOST_GROWTH, unit="x"),
            Target(f"growth of the {name}'s memory", large.peak_mib / small.peak_mib, _MOST_GROWTH, unit="x"),
        )
    ours = result.runs[f"audit of {LARGE:,}"]
    result.targets.append(Target("the audit's peak memory", ours.peak_mib, _MOST_MIB, unit=" MiB"))
    if earlier and shape == "networks":
        theirs = result.runs[f"earlier audit of {LARGE:,}"] = _audit(shape, LARGE, earlier)
        ratio = theirs.seconds / ours.seconds
        result.targets.append(Target("speed against the earlier checkout", ratio, 3, is_minimum=True, unit="x"))
    return result


def _nested(levels: int, width: int) -> Any:
    value: Any = "x"
    for _level in range(levels):
        value = [value] * width
    return value


def _past_the_limits() -> dict[str, tuple[list[Any], dict[str, Any], str]]:
    """By limit: the entries, further variables, and words of the refusal."""
    machine = {"name": "a", "image": "cirros", "flavor": "tiny"}
    return {
        "entries": ([{"network": {"name": f"n{number}"}} for number in range(10_001)], {}, "limit is 10000"),
        "values": ([{"network": {"name": "a", "tags": _nested(10, 10)}}], {}, "limit of 1000000 values"),
        "levels": ([{"network": {"name": "a", "tags": _nested(100, 1)}}], {}, "limit of 20 levels"),
        "items": ([{"subnet": {"name": "a", "dns_nameservers": ["::1"] * 10_001}}], {}, "limit is 10000"),
        "user data": ([{"server": machine | {"userdata": "x" * 2**20}}], {}, "limit is"),
        "public key": ([{"keypair": {"name": "a", "public_key": "ssh-rsa " + "A" * 2**20}}], {}, "16384"),
        "machines": ([{"machine_pool": {"name": "a", "replicas": 10**9}}], {}, "1000"),
        "plan file": ([], {"plan_file": "/dev/zero"}, "larger than the limit"),
    }


def limits() -> Result:
    result = Result({})
    for name, (resources, variables, words) in _past_the_limits().items():
        with _site([]) as (cloud, folder):
            # The cap and the timeout keep a failure of this case from taking the machine along.
            cap = ["timeout", "300", "prlimit", f"--data={_REFUSAL_MIB * 2**20}"]
            command = [*cap, *_playbook("deploy", folder, resources, **variables)]
            run = result.runs[name] = measure(folder, cloud.cloud, command, ansible_variables(folder), status=2)
        if words not in run.output:
            raise BenchmarkError(f"too many {name} were not refused for that:\n{run.output[-500:]}")
        result.targets.append(Target(f"time to refuse: {name}", run.seconds, _REFUSAL_SECONDS, unit=" s"))
    return result
