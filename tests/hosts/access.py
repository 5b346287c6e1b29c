"""Reaching the hosts: an ssh that enters the set's namespace, and an inventory that uses it."""

import json
import shlex
import subprocess
from pathlib import Path

from .commands import run
from .layout import BARE_IMAGE, HOST_NUMBERS, Host, HostSet
from .network import namespace_file


def write_ssh(hosts: HostSet) -> None:
    hosts.directory.mkdir(parents=True, exist_ok=True)
    if not hosts.key.exists():
        run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", hosts.key)
    known_hosts, config = hosts.directory / "known_hosts", hosts.directory / "ssh_config"
    known_hosts.write_text("* " + (BARE_IMAGE / "etc/ssh/ssh_host_ed25519_key.pub").read_text())
    config.write_text(
        "".join(f"Host {name}\n  HostName {Host(hosts, name).address('public')}\n" for name in HOST_NUMBERS)
        + f"""Host *
  User root
  IdentityFile "{hosts.key}"
  IdentitiesOnly yes
  UserKnownHostsFile "{known_hosts}"
  BatchMode yes
  ConnectTimeout 10
  ServerAliveInterval 10
  ControlMaster auto
  ControlPersist 10m
  ControlPath /run/{hosts.namespace}-%n-%r.ssh
"""
    )
    command = shlex.join(["nsenter", f"--net={namespace_file(hosts.namespace)}", "ssh", "-F", str(config)])
    hosts.ssh.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    hosts.ssh.chmod(0o755)


def write_inventory(hosts: HostSet) -> None:
    connection = {
        "ansible_ssh_executable": str(hosts.ssh),
        "ansible_ssh_args": "-o Compression=no",
        "ansible_ssh_transfer_method": "piped",
        "ansible_pipelining": True,
        "ansible_python_interpreter": "/usr/bin/python3",
    }
    inventory = {"test_hosts": {"hosts": {host.name: {} for host in hosts.existing()}, "vars": connection}}
    hosts.inventory.write_text(json.dumps(inventory, indent=2) + "\n")


def answers(host: Host) -> bool:
    return _ssh(host, host.name, "true")


def hang_up(host: Host) -> None:
    for connection in Path("/run").glob(f"{host.namespace}-*.ssh"):
        _ssh(host, "-S", str(connection), "-O", "exit", host.name)


def _ssh(host: Host, *arguments: str) -> bool:
    quiet = subprocess.DEVNULL
    return not subprocess.call([host.set.ssh, *arguments], stdin=quiet, stdout=quiet, stderr=quiet)
