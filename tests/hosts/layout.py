"""The test hosts' names, addresses and files."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from .commands import HostsError

HOME = Path(os.environ.get("PLUMBLINE_HOSTS_HOME") or "~/.cache/plumbline-hosts").expanduser().resolve()
DEFAULT_SET = os.environ.get("PLUMBLINE_HOSTS_SET") or "ha"
BARE_IMAGE = HOME / "image/bare"
FULL_IMAGE = HOME / "image/full"
DEBS = HOME / "image/debs"
GUEST = HOME / "image/guest"

# Every set has its own namespaces, so all use the same addresses.
NETWORKS = {"public": "10.77.0", "internal": "10.77.1", "tunnel": "10.77.2", "provider": "10.77.3"}
# Only hypervisors are plugged into these, and Open vSwitch takes the interfaces.
GUEST_NETWORKS = ("tunnel", "provider")
HOST_NUMBERS = {"ctl1": 11, "ctl2": 12, "ctl3": 13, "compute1": 21, "compute2": 22, "compute3": 23}
CONTROLLERS = ("ctl1", "ctl2", "ctl3")
HYPERVISORS = ("compute1", "compute2")
SPARE_HYPERVISOR = "compute3"  # Only a check that needs it starts it.


@dataclass(frozen=True)
class HostSet:
    name: str

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z0-9]{1,20}", self.name):
            raise HostsError(f"a set's name is 1 to 20 small letters and digits, not {self.name!r}")

    @property
    def directory(self) -> Path:
        return HOME / "sets" / self.name

    @property
    def namespace(self) -> str:
        """The network namespace of the bridges, from which the hosts can be reached."""
        return f"plumbline-{self.name}"

    @property
    def inventory(self) -> Path:
        return self.directory / "inventory.yml"

    @property
    def ssh(self) -> Path:
        return self.directory / "ssh"

    @property
    def key(self) -> Path:
        return self.directory / "key"

    def existing(self) -> list["Host"]:
        return [host for name in HOST_NUMBERS if (host := Host(self, name)).directory.exists()]


@dataclass(frozen=True)
class Host:
    set: HostSet
    name: str

    @property
    def directory(self) -> Path:
        return self.set.directory / self.name

    @property
    def namespace(self) -> str:
        return f"{self.set.namespace}-{self.name}"

    @property
    def networks(self) -> list[str]:
        return [network for network in NETWORKS if self.name not in CONTROLLERS or network not in GUEST_NETWORKS]

    def address(self, network: str) -> str:
        return f"{NETWORKS[network]}.{HOST_NUMBERS[self.name]}"
