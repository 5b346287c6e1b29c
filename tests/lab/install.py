"""Install the lab's software: OpenStack from PyPI, MySQL and RabbitMQ from conda-forge."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from .layout import BIN, INFRA, SOFTWARE, VENV
from .steps import LabError, locked, once, side_by_side

REQUIREMENTS = Path(__file__).resolve().parents[2] / "requirements/lab.txt"
SERVERS = ("mysql-server=9.6", "rabbitmq-server=4.2.5")
STAMPS = SOFTWARE / "installed"


def install() -> None:
    """Install the software without starting it."""
    if sys.platform != "linux":
        raise LabError("the lab runs on Linux only; use a Linux virtual machine or container")
    if not shutil.which("openssl"):
        raise LabError("the lab needs the openssl command; install your system's `openssl` package")
    servers = partial(conda_create, INFRA, SERVERS)
    steps = [
        partial(once, STAMPS / "servers", "installing MySQL and RabbitMQ", servers, " ".join(SERVERS)),
        partial(once, STAMPS / "openstack", "installing OpenStack", _install_openstack, REQUIREMENTS.read_text()),
    ]
    with locked(STAMPS / "lock"):  # Another profile may be starting too.
        side_by_side(steps)


def conda_create(prefix: Path, packages: Sequence[str]) -> None:
    """Make a new environment of conda-forge packages with whichever conda client is at hand."""
    client = shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda")
    if not client:
        raise LabError(
            f"{' and '.join(packages)} come from conda-forge, but micromamba, mamba and conda are not on PATH.\n"
            "Install micromamba (one file, no root needed) and run this again:\n"
            "https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
        )
    shutil.rmtree(prefix, ignore_errors=True)
    _run(
        client, "create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "-c", "conda-forge", *packages
    )


def uv(*arguments: str | Path) -> None:
    program = shutil.which("uv", path=Path(sys.executable).parent) or shutil.which("uv")
    if not program:
        raise LabError("uv is missing; run `make setup` and use .venv/bin/python")
    _run(program, "--quiet", *arguments)


def _install_openstack() -> None:
    # A finished environment is added to and not replaced, because the running services import from it.
    if not ((STAMPS / "openstack").exists() and (BIN / "python").exists()):
        default = sys.executable if sys.version_info >= (3, 11) else ">=3.11"
        uv("venv", "--clear", "--no-project", "--python", os.environ.get("PLUMBLINE_LAB_PYTHON") or default, VENV)
    uv("pip", "install", "--python", BIN / "python", "--requirements", REQUIREMENTS)


def _run(*command: str | Path) -> None:
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    if result.returncode:
        raise LabError(f"`{' '.join(map(str, command))}` failed:\n{result.stdout}{result.stderr}")
