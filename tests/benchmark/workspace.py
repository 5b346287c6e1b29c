"""A fresh project and folder in which commands are run and measured."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.lab.layout import APIS, access_log
from tests.lab.projects import temporary_project
from tests.lab.service import Project

_STOPWATCH = Path(__file__).with_name("stopwatch.py")
# The services call each other too. Their user agents name their program or a client library that no contender uses.
_SERVICE_AGENT = re.compile(r'"[^"]*(lab_wsgi|nova-|cinder-|octavia-|keystonemiddleware|python-\w+client)[^"]*"$')
_FOREIGN_VARIABLE = re.compile(r"(OS|ANSIBLE|TF)_.*|.*_proxy", re.IGNORECASE)


class BenchmarkError(Exception):
    """A run failed or did not do the job, so its figures mean nothing."""


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    peak_mib: float  # The resident size of the largest process.
    requests: int
    logins: int
    output: str


@dataclass(frozen=True)
class Workspace:
    project: Project
    folder: Path

    def write(self, name: str, content: object) -> Path:
        """Save as JSON, which Ansible and the SDK read as YAML."""
        path = self.folder / name
        path.write_text(json.dumps(content, indent=1))
        return path

    def measure(self, command: Sequence[str | Path], variables: Mapping[str, str]) -> Run:
        offsets = {log: log.stat().st_size for log in map(access_log, APIS) if log.exists()}
        run = measure(self.folder, self.project.cloud, command, variables)
        requests = list(_client_requests(offsets))
        return replace(run, requests=len(requests), logins=sum(" POST /v3/auth/tokens" in line for line in requests))


def measure(
    folder: Path, cloud: object, command: Sequence[str | Path], variables: Mapping[str, str], status: int = 0
) -> Run:
    """Run a command that must exit with this status. Counting its requests is left to the caller."""
    figures, clouds = folder / "figures", folder / "clouds.yaml"
    inherited = {name: value for name, value in os.environ.items() if not _FOREIGN_VARIABLE.fullmatch(name)}
    clouds.write_text(json.dumps({"clouds": {"benchmark": cloud}}))
    result = subprocess.run(
        [sys.executable, _STOPWATCH, figures, *command],
        env={**inherited, "OS_CLIENT_CONFIG_FILE": str(clouds), "OS_CLOUD": "benchmark", **variables},
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode != status:
        ending = f"{result.stdout[-2000:]}{result.stderr[-2000:]}"
        raise BenchmarkError(f"{Path(command[0]).name} exited with {result.returncode}:\n{ending}")
    seconds, cpu_seconds, peak_kib = map(float, figures.read_text().split())
    return Run(seconds, cpu_seconds, peak_kib / 1024, 0, 0, result.stdout)


@contextmanager
def new_workspace() -> Iterator[Workspace]:
    with temporary_project("benchmark") as project, TemporaryDirectory(prefix="plumbline-benchmark-") as folder:
        yield Workspace(project, Path(folder))


def _client_requests(offsets: Mapping[Path, int]) -> Iterator[str]:
    for log, offset in offsets.items():
        with log.open("rb") as lines:
            lines.seek(offset)
            yield from (line for line in lines.read().decode().splitlines() if not _SERVICE_AGENT.search(line))
