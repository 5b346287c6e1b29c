# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Installs Debian packages without starting their services."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from .host import Finished, Host, HostError, wait_until

NO_QUESTIONS = {"DEBIAN_FRONTEND": "noninteractive"}
_POLICY = Path("/usr/sbin/policy-rc.d")
_SAVED_POLICY = Path("/usr/sbin/policy-rc.d.before-plumbline")
_START_NOTHING = b"#!/bin/sh\n# Written by plumbline.cloud while it installs packages.\nexit 101\n"
_LOCK_SECONDS = 600


def installed(host: Host, names: Sequence[str]) -> set[str]:
    listed = host.attempt("dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package}\n", "--", *names)
    if listed.code > 1:
        raise HostError(f"dpkg-query failed: {listed.errors}")
    return {line.split()[1] for line in listed.output.splitlines() if line.startswith("installed ")}


def install(host: Host, names: Sequence[str]) -> None:
    if not host.check_mode:
        _restore_policy()
    missing = sorted(set(names) - installed(host, names)) if names else []
    if not missing or not host.change(f"install {', '.join(missing)}"):
        return
    refresh_lists(host)
    apt_get(host, "install", "--", *missing)


def refresh_lists(host: Host, *options: str) -> Finished:
    tries: list[Finished] = []

    def got_the_lock() -> bool:
        tries.append(host.attempt("apt-get", "update", *options))
        return "Could not get lock" not in tries[-1].errors

    # apt waits for dpkg's lock, but not for the one on its lists.
    wait_until(got_the_lock, _LOCK_SECONDS, pause=5)
    return tries[-1]


def apt_get(host: Host, *arguments: str) -> None:
    """It removes no package, keeps changed settings, and starts no service."""
    with starting_nothing():
        host.run(
            *("apt-get", "--yes", "--no-install-recommends", "--no-remove"),
            *(f"-oDPkg::Lock::Timeout={_LOCK_SECONDS}", "-oDPkg::Options::=--force-confold", *arguments),
            variables=NO_QUESTIONS,
        )
    # Packages could not reload it either, and it shuts out the users that they added, such as polkit's.
    host.attempt("systemctl", "try-reload-or-restart", "dbus")


@contextmanager
def starting_nothing() -> Iterator[None]:
    """A service must not listen with its packaged settings, even for a moment."""
    _restore_policy()
    if _POLICY.exists():
        _POLICY.rename(_SAVED_POLICY)
    try:
        _POLICY.write_bytes(_START_NOTHING)
        _POLICY.chmod(0o755)
        yield
    finally:
        _restore_policy()


def _restore_policy() -> None:
    """Also mends what an interrupted run left."""
    if _POLICY.exists() and _POLICY.read_bytes() == _START_NOTHING:
        _POLICY.unlink()
    if _SAVED_POLICY.exists():
        _SAVED_POLICY.rename(_POLICY)
