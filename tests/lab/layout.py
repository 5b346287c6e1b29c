"""Where the lab keeps its files and where its services listen. Tests import their settings from here."""

import os
from pathlib import Path

from .profiles import PROFILE, STANDARD

# The profiles share what is installed here.
SOFTWARE = Path(os.environ.get("PLUMBLINE_LAB_HOME") or "~/.cache/plumbline-lab").expanduser().resolve()
INFRA = SOFTWARE / "infra"
VENV = SOFTWARE / "venv"
BIN = VENV / "bin"
SHIPPED = VENV / "etc"  # The configuration files that come with the services.

HOME = SOFTWARE if PROFILE is STANDARD else SOFTWARE / PROFILE.name
CLOUDS_YAML = HOME / "clouds.yaml"
LB_DELAY = HOME / "lb_delay"
LB_FAULTS = HOME / "lb_faults"
DNS_FAULTS = HOME / "dns_faults"
DATA = HOME / "data"
ETC = HOME / "etc"
LOG = HOME / "log"
RUN = HOME / "run"
SHIMS = HOME / "shims"
PORT_BASE_FILE = DATA / "port_base"

ADDRESS = "127.0.0.1"
PASSWORD = "lab-password"  # Guards nothing: every service listens on loopback only.
REGION = PROFILE.region

# Each service adds itself to these two when its file is loaded. They include the optional services.
APIS: list[str] = []
PORTS: dict[str, int] = {}
_ROOM_FOR_PORTS = 100

ZONES = PROFILE.zones
DEFAULT_ZONE = next(iter(ZONES))
COMPUTES = tuple(host for hosts in ZONES.values() for host in hosts)


def remembered_port_base() -> int | None:
    """The first port of the existing cloud, whose catalog and cell mappings hold it."""
    return int(PORT_BASE_FILE.read_text()) if PORT_BASE_FILE.exists() else None


def _port_base() -> int:
    wanted = os.environ.get("PLUMBLINE_LAB_PORT_BASE") or str(remembered_port_base() or PROFILE.port_base)
    highest = 65536 - _ROOM_FOR_PORTS
    if not (wanted.isdecimal() and 1024 <= int(wanted) <= highest):
        raise SystemExit(f"PLUMBLINE_LAB_PORT_BASE must be a number from 1024 to {highest}, not {wanted!r}")
    return int(wanted)


PORT_BASE = _port_base()


def claim_port(name: str, offset: int) -> None:
    for other, port in PORTS.items():
        if port == PORT_BASE + offset:
            raise ValueError(f"{name} and {other} both ask for the port at offset {offset}")
    PORTS[name] = PORT_BASE + offset


def url(service_name: str) -> str:
    """The root of one of the APIS, with no version and no trailing slash."""
    return f"http://{ADDRESS}:{PORTS[service_name]}"


def access_log(service_name: str) -> Path:
    """One line a request: epoch, method, URI, status, milliseconds to the first byte, "user agent"."""
    return LOG / f"{service_name}.access.log"
