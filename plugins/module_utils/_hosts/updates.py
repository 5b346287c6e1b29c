# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Applies Debian's updates without starting a service, and tells whether the host needs a reboot."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from .host import Host, HostError
from .packages import NO_QUESTIONS, apt_get, refresh_lists, starting_nothing

# It removes no package, and finishes an update that was cut short.
_UPGRADE = ("upgrade", "--with-new-pkgs", "--fix-broken")
_JOURNAL = Path("/var/lib/dpkg/updates")
_REQUEST = Path("/run/reboot-required")


class Update(NamedTuple):
    package: str
    before: str | None
    after: str

    def __str__(self) -> str:
        return f"update {self.package} from {self.before} to {self.after}" if self.before else f"install {self.package}"

    def changes_release(self, numbers: int) -> bool:
        """Whether it changes any of the version's first numbers."""
        return self.before is not None and _numbers(self.before)[:numbers] != _numbers(self.after)[:numbers]


def converge(host: Host, keep_release: Mapping[str, int]) -> dict[str, Any]:
    with _lists(host) as options:
        if (refreshed := refresh_lists(host, "--error-on=any", *options)).code:
            raise HostError(f"apt could not read its sources, so updates may be hidden: {refreshed.errors.strip()}")
        if _is_interrupted(host) and host.change("finish an interrupted update"):
            with starting_nothing():
                # If a dependency is yet to be unpacked this fails, and apt mends it below.
                host.attempt("dpkg", "--configure", "--pending", "--force-confold", variables=NO_QUESTIONS)
        simulation = host.run("apt-get", "--simulate", "--no-install-recommends", *options, *_UPGRADE)
    updates = parse_simulation(simulation)
    if kept := kept_back(simulation):
        host.module.warn(f"These are not updated, as they are on hold or another package would go: {', '.join(kept)}.")
    if major := [update for update in updates if update.changes_release(int(keep_release.get(update.package, 0)))]:
        raise HostError(
            f"apt would {major[0]}. That is another release, to which the hosts cannot move one at a time. Put the "
            "former package sources back."
        )
    for update in updates:
        host.change(str(update))
    if host.changes and not host.check_mode:
        apt_get(host, *_UPGRADE)
    return {"reboot_reasons": list(_reboot_reasons())}


def parse_simulation(output: str) -> list[Update]:
    found = re.findall(r"(?m)^Inst ([^\s:]+)\S* (?:\[(\S+)\] )?\((\S+)", output)
    return [Update(package, before or None, after) for package, before, after in found]


def kept_back(simulation: str) -> list[str]:
    found = re.search(r"(?m)^The following packages have been kept back:\n((?: .*\n)+)", simulation)
    return found[1].split() if found else []


def maps_replaced_code(maps: str) -> bool:
    """For the text of /proc/PID/maps."""
    return bool(re.search(r"(?m)^\S+ r-xp \S+ \S+ \S+ +/(usr|lib|bin|sbin)/.* \(deleted\)$", maps))


@contextmanager
def _lists(host: Host) -> Iterator[list[str]]:
    """apt's options for where it keeps its lists. Check mode needs fresh ones too, and leaves the host's alone."""
    if not host.check_mode:
        yield []
        return
    with tempfile.TemporaryDirectory() as directory:
        Path(directory).chmod(0o755)  # apt downloads as a user of its own
        Path(directory, "partial").mkdir()
        yield [f"-oDir::State::Lists={directory}", "-oDir::Cache::pkgcache=", "-oDir::Cache::srcpkgcache="]


def _is_interrupted(host: Host) -> bool:
    statuses = set(host.run("dpkg-query", "--show", "--showformat=${db:Status-Status}\n").split())
    return not statuses <= {"installed", "config-files", "not-installed"} or any(_JOURNAL.iterdir())


def _reboot_reasons() -> Iterator[str]:
    if _REQUEST.exists():
        yield f"{_REQUEST} exists"
    booted = int(re.findall(r"(?m)^btime (\d+)", Path("/proc/stat").read_text())[0])
    # Not by version, which would reboot a host every time if its boot loader prefers an older kernel.
    kernels = (file for pattern in ("vmlinuz-*", "initrd.img-*") for file in Path("/boot").glob(pattern))
    yield from (f"{file} is newer than the last boot" for file in sorted(kernels) if file.stat().st_ctime > booted)
    outdated = set()
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # it has ended
            if process.name != str(os.getpid()) and maps_replaced_code((process / "maps").read_text(errors="replace")):
                outdated.add((process / "comm").read_text(errors="replace").strip())
    if outdated:
        yield f"replaced code still runs in {', '.join(sorted(outdated))}"


def _numbers(version: str) -> list[str]:
    """The epoch counts as part of the first."""
    return re.findall(r"[\d:]+", version)
