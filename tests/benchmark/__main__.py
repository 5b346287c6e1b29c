"""The benchmark's command line. Progress goes to standard error and the report to standard output."""

import argparse
import os
import signal
import sys
from collections.abc import Collection
from contextlib import ExitStack, redirect_stdout
from pathlib import Path

from tests.lab.layout import LB_DELAY
from tests.lab.lifecycle import is_ready
from tests.lab.steps import LabError, say

from .cases import CASES, ON_THE_STAND_IN, Benchmark
from .contenders import CONTENDERS, OURS, prepare
from .report import Result, render
from .workspace import BenchmarkError


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m tests.benchmark",
        description="Measure on an otherwise idle lab. Fails if a run fails or a target is missed.",
        epilog="cases:\n" + "\n".join(f"  {name:17}{case.__doc__}" for name, case in CASES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("cases", nargs="*", metavar="CASE", help="default: all")
    parser.add_argument("--only", action="append", choices=CONTENDERS, help="run this contender only; may be repeated")
    parser.add_argument("--earlier", type=Path, metavar="VENV", help="of a checkout to compare many-networks with")
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - set(CASES):
        parser.error(f"unknown case {', '.join(sorted(unknown))}; choose from {', '.join(CASES)}")
    return arguments


def _run(names: Collection[str], benchmark: Benchmark) -> dict[str, Result]:
    results = {}
    for name, case in CASES.items():
        if name in names:
            say(f"{name}: {case.__doc__}")
            try:
                results[name] = case(benchmark)
            except BenchmarkError as error:
                say(f"{name} failed: {error}")
    return results


def main() -> int:
    arguments = _arguments()
    names, contenders = arguments.cases or list(CASES), arguments.only or CONTENDERS
    if ON_THE_STAND_IN.keys() >= set(names):
        contenders = [OURS]
    elif not is_ready():
        raise LabError("the lab is not running; run `make lab-up`")
    if LB_DELAY.exists():
        say(f"warning: {LB_DELAY} exists, and any delay in it slows every load balancer change")
    with ExitStack() as cleanup:
        with redirect_stdout(sys.stderr):
            versions = [prepare(contender) for contender in contenders]
            results = _run(names, Benchmark(contenders, cleanup, arguments.earlier and arguments.earlier.resolve()))
        failed = [name for name in names if name not in results]
        facts = [*versions, f"{os.cpu_count()} cores, shared with the lab", *(f"**{name} failed**" for name in failed)]
        print(render(results), "\n".join(f"- {fact}" for fact in facts), sep="\n\n", flush=True)
        print("removing the projects", file=sys.stderr)
    return int(bool(failed) or not all(target.is_met for result in results.values() for target in result.targets))


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that a terminated run removes its projects too.
    try:
        sys.exit(main())
    except LabError as error:
        sys.exit(f"benchmark: {error}")
