"""The failover benchmark's command line. It must run on the hosts' networks: see `make benchmark-ha`."""

import argparse
import sys
from itertools import product

from ..controller import guests
from ..controller.deployment import Deployment
from ..hosts import machine
from ..hosts.commands import HostsError
from .report import Outage
from .trials import FAULTS, INTERVAL, ROLES, Trials


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m tests.failover", description="Measure each fault of each role.")
    parser.add_argument("--faults", nargs="*", choices=FAULTS, default=list(FAULTS))
    parser.add_argument("--roles", nargs="+", choices=ROLES, default=ROLES)
    parser.add_argument("--no-boot", action="store_true", help="Ask for no server during an outage.")
    parser.add_argument("--no-restart", action="store_true", help="Leave out the rolling restart.")
    return parser


def _measure(given: argparse.Namespace) -> list[str]:
    cloud = Deployment()
    machine.at_once(machine.boot, cloud.controllers)
    trials, misses = Trials(cloud, guests.deploy(cloud), boots=not given.no_boot), list[str]()
    print(f"GET /servers/detail every {INTERVAL} s at the public virtual IP.\n\n{Outage.HEADER}")
    for fault, role in product(given.faults, given.roles):
        outage = trials.outage(fault, role)
        print(outage.markdown(), flush=True)
        misses += outage.misses()
    if not given.no_restart:
        restart = trials.restart()
        print(f"\n{restart.markdown()}")
        misses += restart.misses()
    return misses


def main() -> None:
    try:
        misses = _measure(_parser().parse_args())
    except (HostsError, OSError) as error:
        sys.exit(f"failover: {error}")
    if misses:
        sys.exit("\n".join(["", "Missed:", *(f"- {miss}" for miss in misses)]))


if __name__ == "__main__":
    main()
