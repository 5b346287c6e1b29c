"""What a file in services/ can say about its service, and the helpers that several of those files use."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from .admin import Admin
from .layout import BIN, DATA, ETC, HOME, PORTS, REGION, SHIMS, access_log, claim_port
from .profiles import PROFILE
from .steps import wait_for

Command = list[str | Path | int]


@dataclass(frozen=True)
class Project:
    name: str
    id: str
    cloud: dict[str, Any]  # Its entry for a clouds.yaml.
    sdk: Any  # An openstacksdk connection as the project's user.


class Service:
    """The lab calls configure, setup, processes, can_work and seed in that order, and then lists the service."""

    name: ClassVar[str]
    # Each listening process and its port's offset from the first port. The API has the name of the service.
    # An offset must never change, because the catalog of an existing lab holds the port.
    ports: ClassVar[Mapping[str, int]]
    optional = False  # Whether the service starts only when a test or a command names it.
    catalog: ClassVar[Mapping[str, str]] = {}  # Each service type, and the path of its endpoint.
    region: str | None = REGION  # None leaves the service out of this profile.
    databases: tuple[str, ...] = ()  # The lab creates these empty before it runs the setup commands.
    member_roles: tuple[str, ...] = ()  # Roles that an ordinary user needs besides `member`.
    needs_running: tuple[str, ...] = ()  # Services, besides Keystone, that must answer before this one starts.
    uses: tuple[str, ...] = ()  # Services whose resources cannot be deleted until this one's are gone.
    drivers: ClassVar[Mapping[str, str]] = {}  # Each entry point group, and the shim's class that is `lab` in it.
    variables: ClassVar[Mapping[str, object]] = {}  # Environment variables for its processes.
    stores_bodies = False  # Whether bodies are the user's own bytes, which the fault proxy must not rewrite.

    def __init_subclass__(cls) -> None:
        for name, offset in cls.ports.items():
            claim_port(name, offset)

    @property
    def catalog_name(self) -> str:
        """The regions of one service share its entry in the catalog."""
        return self.name

    def configure(self) -> None:
        """Write the configuration files. This runs before every start."""

    def setup(self) -> list[Command]:
        """Commands that run once for a new cloud, such as the one that creates the schema."""
        return []

    def processes(self) -> dict[str, Command]:
        raise NotImplementedError

    def can_work(self, admin: Admin) -> bool:
        """Whether the service is ready, for one that needs more than its open ports."""
        return True

    def seed(self, admin: Admin) -> None:
        """Add what a new cloud holds. An interrupted run is repeated, so this must accept what is already there."""

    def empty(self, project: Project, admin: Any) -> None:
        """Delete a test project's resources. `admin` is an openstacksdk connection."""

    def environment(self) -> dict[str, str]:
        """Takes nothing from the caller, whose OS_* and proxy variables would send a service elsewhere."""
        variables = {
            "PATH": f"{BIN}:/usr/bin:/bin",
            "HOME": DATA,
            "LANG": "C.UTF-8",
            "PLUMBLINE_LAB_HOME": HOME,
            "PYTHONPATH": SHIMS,  # Holds sitecustomize.py, which keeps every socket on loopback.
            "PYTHONUNBUFFERED": 1,
            "OPENBLAS_NUM_THREADS": 1,
            "MALLOC_ARENA_MAX": 2,
            "LAB_HIGHEST_MICROVERSION": PROFILE.highest_microversions.get(self.name, ""),
            f"OS_{self.catalog_name.upper()}_CONFIG_DIR": ETC,
            **self.variables,
        }
        return {variable: str(value) for variable, value in variables.items()}

    def api(self, module: str) -> Command:
        """The command that serves the WSGI application of this module on the service's port."""
        return [BIN / "python", SHIMS / "lab_wsgi.py", module, PORTS[self.name], access_log(self.name)]


def configured(program: str, configuration: str) -> Command:
    return [BIN / program, *config_file(configuration)]


def config_file(name: str) -> Command:
    return ["--config-file", ETC / f"{name}.conf"]


def delete_all(listing: Callable[[], Iterable[Any]], delete: Callable[[Any], object]) -> None:
    """Delete what is listed, and wait until the listing is empty."""
    found = list(listing())
    if found:
        with ThreadPoolExecutor(max_workers=4) as pool:
            list(pool.map(delete, found))
        # Only the first page is read, as the row that ends it may be gone before the next is asked for.
        wait_for(f"each {type(found[0]).__name__} to go", lambda: next(iter(listing()), None) is None)
