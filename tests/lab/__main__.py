"""The lab's command line."""

import argparse
import sys
from collections.abc import Callable
from contextlib import nullcontext

from .install import install
from .lifecycle import down, reset, sole_command, status, up
from .services import OPTIONAL
from .steps import LabError

COMMANDS: dict[str, Callable[..., None]] = {
    "install": install,
    "up": up,
    "down": down,
    "reset": reset,
    "status": status,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tests.lab", description="A real OpenStack on loopback.")
    parser.set_defaults(services=[])
    subparsers = parser.add_subparsers(dest="command", required=True)
    for name, function in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=function.__doc__)
        if function in (up, down, reset):
            subparser.add_argument("services", nargs="*", help=", ".join(service.name for service in OPTIONAL))
    arguments = parser.parse_args()
    command = COMMANDS[arguments.command]
    try:
        with nullcontext() if command is status else sole_command():
            command(*arguments.services)
    except (LabError, OSError) as error:
        sys.exit(f"lab: {error}")
    except KeyboardInterrupt:
        sys.exit("lab: interrupted; `make lab-up` carries on and `make lab-down` stops what has started")


if __name__ == "__main__":
    main()
