"""The test hosts' command line."""

import argparse
import os
import shutil
import sys
from collections.abc import Iterable

from . import access, image, machine, network
from .commands import HostsError
from .layout import BARE_IMAGE, CONTROLLERS, DEFAULT_SET, FULL_IMAGE, HOST_NUMBERS, HYPERVISORS, Host, HostSet

POWER = {
    "boot": (machine.boot, "Boot hosts and wait for ssh."),
    "stop": (machine.stop, "Shut hosts down in good order."),
    "crash": (machine.crash, "Cut hosts off and kill them."),
}


def up(hosts: HostSet, names: Iterable[str], bare: bool) -> None:
    image.build()
    access.write_ssh(hosts)
    network.create_bridges(hosts)
    chosen = [Host(hosts, name) for name in names]
    for host in chosen:
        machine.create(host, BARE_IMAGE if bare else FULL_IMAGE)
    access.write_inventory(hosts)
    machine.at_once(machine.boot, chosen)


def down(hosts: HostSet) -> None:
    machine.at_once(machine.crash, hosts.existing())
    network.delete(hosts.namespace)
    if hosts.directory.exists():
        shutil.rmtree(hosts.directory)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m tests.hosts", description="Debian 13 hosts in containers.")
    parser.add_argument("--set", default=DEFAULT_SET, help="Sets of hosts are independent. Default: %(default)s.")
    add = parser.add_subparsers(dest="command", required=True).add_parser
    add("image", help="Build the images without starting a host.")
    start = add("up", help="Create and boot the hosts that are missing.")
    start.add_argument("--bare", action="store_true", help="Leave installing the packages to the roles.")
    start.add_argument("--only", nargs="+", choices=HOST_NUMBERS, default=[*CONTROLLERS, *HYPERVISORS])
    add("down", help="Delete the hosts and their disks.")
    for name, (_action, summary) in POWER.items():
        add(name, help=summary).add_argument("hosts", nargs="+", choices=HOST_NUMBERS)
    add("inventory", help="Print the path of the Ansible inventory.")
    add("run", help="Run a command on the hosts' networks.").add_argument("words", nargs="+")
    ssh = add("ssh", help="Run a command on a host.")
    ssh.add_argument("host", choices=HOST_NUMBERS)
    ssh.add_argument("words", nargs=argparse.REMAINDER)
    return parser


def _dispatch(arguments: argparse.Namespace) -> None:
    hosts = HostSet(arguments.set)
    if os.geteuid():
        raise HostsError("containers and network namespaces need root")
    match arguments.command:
        case "image":
            image.build()
        case "up":
            up(hosts, arguments.only, arguments.bare)
        case "down":
            down(hosts)
        case _ if not hosts.inventory.exists():
            raise HostsError(f"there is no set {hosts.name}; run `up` first")
        case "inventory":
            print(hosts.inventory)
        case "run":
            os.execvp("nsenter", ["nsenter", f"--net={network.namespace_file(hosts.namespace)}", *arguments.words])
        case "ssh":
            os.execv(hosts.ssh, [hosts.ssh, arguments.host, *arguments.words])
        case command:
            if command == "boot":
                network.create_bridges(hosts)
            machine.at_once(POWER[command][0], [Host(hosts, name) for name in arguments.hosts])


def main() -> None:
    try:
        _dispatch(_parser().parse_args())
    except (HostsError, OSError) as error:
        sys.exit(f"hosts: {error}")


if __name__ == "__main__":
    main()
