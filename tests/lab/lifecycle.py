"""Bring the lab up and down, in the order that its parts depend on each other."""

import shutil
from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from . import identity, processes
from .admin import Admin
from .configuration import write_clouds, write_ini
from .install import install
from .layout import (
    ADDRESS,
    BIN,
    CLOUDS_YAML,
    DATA,
    DNS_FAULTS,
    HOME,
    LB_DELAY,
    LB_FAULTS,
    LOG,
    PORT_BASE,
    PORT_BASE_FILE,
    PORTS,
    RUN,
    SHIMS,
    access_log,
    remembered_port_base,
)
from .processes import names_of
from .servers import MYSQL, RABBITMQ, SERVERS
from .service import Service
from .services import CORE, MEMBER_ROLES, OPTIONAL, SERVICES
from .steps import LabError, locked, once, say, side_by_side, wait_for, write

# Raise this when a core service's settings change. `up` then restarts a lab that runs with the earlier ones.
_SETTINGS_VERSION = 4
_DONE = DATA / "done"
_READY = RUN / "ready"  # Holds the version of the settings that the lab was started with.


def sole_command() -> AbstractContextManager[None]:
    return locked(HOME / "lock")


def up(*optional: str) -> None:
    """Install what is missing and start what is not running, with the optional services that are named."""
    wanted = _optional_services(optional)
    if remembered_port_base() not in (None, PORT_BASE):
        raise LabError(
            f"this lab's ports start at {remembered_port_base()}, not {PORT_BASE}. "
            "Unset PLUMBLINE_LAB_PORT_BASE, or run `make lab-reset` for an empty cloud on the new ports."
        )
    if _has_earlier_settings():
        say("the lab was started with earlier settings; restarting it and keeping its contents")
        down()
    if not is_ready():
        _start_core()
    _withdraw_dead_services()
    _start_optional(wanted)
    say(f"up, with the clouds lab and lab-admin: export OS_CLIENT_CONFIG_FILE={CLOUDS_YAML}")


def require(*optional: str) -> None:
    """For a test: start these optional services unless they run. It leaves the core alone, as other tests use it."""
    wanted = _optional_services(optional)
    if not all(map(is_running, wanted)):
        with sole_command():
            if not is_ready():
                raise LabError("the lab is not ready; run `make lab-up`")
            _start_optional(wanted)


def down(*optional: str) -> None:
    """Stop every process, or only the optional services that are named, and keep the cloud's contents."""
    if optional:
        for service in _optional_services(optional):
            _stop_optional(service)
    else:
        # The next `up` takes the optional services out of the catalog, as it must after a reboot too.
        for stamp in (_READY, *map(_ready_stamp, OPTIONAL)):
            stamp.unlink(missing_ok=True)
        # The pid files also name the processes of services that only another checkout knows.
        processes.stop(set(processes.recorded()) - set(names_of(*SERVERS)), grace_seconds=3)
        processes.stop(names_of(*SERVERS), grace_seconds=60)
    say("stopped")


def reset(*optional: str) -> None:
    """Discard the cloud's contents and logs, and start an empty one, with the optional services that are named."""
    _optional_services(optional)  # A mistyped name must fail before anything is discarded.
    down()
    for folder in (DATA, LOG, LB_FAULTS, DNS_FAULTS):
        shutil.rmtree(folder, ignore_errors=True)
    LB_DELAY.unlink(missing_ok=True)
    up(*optional)


def status() -> None:
    """List the processes, and fail unless the lab is ready."""
    total = 0
    for service in (*SERVERS, *CORE, *OPTIONAL):
        stopped = "off" if service.optional and not _listed_stamp(service).exists() else "DOWN"
        for name in service.processes():
            state = "up" if processes.is_up(name) else stopped
            memory = processes.resident_bytes(name) >> 20
            address = f"{ADDRESS}:{PORTS[name]}" if name in PORTS else ""
            print(f"{name:18}{state:5}{processes.pid_of(name) or '-':>8}{memory:6} MiB  {address}".rstrip())
            total += memory
    print(f"{'total':31}{total:6} MiB")
    if not is_ready() or _dead_services():
        raise LabError("not ready; run `make lab-up`")


def is_ready() -> bool:
    return _READY.exists() and not _has_earlier_settings() and all(map(processes.is_up, names_of(*SERVERS, *CORE)))


def is_running(optional: Service) -> bool:
    """Whether an optional service has finished starting, is in the catalog and still has all of its processes."""
    return _ready_stamp(optional).exists() and all(map(processes.pid_of, names_of(optional)))


def _has_earlier_settings() -> bool:
    return _READY.exists() and int(_READY.read_text() or 0) < _SETTINGS_VERSION


def _ready_stamp(service: Service) -> Path:
    return RUN / f"ready-{service.name}"


def _listed_stamp(service: Service) -> Path:
    """This file exists whenever an optional service may be in the catalog, so a plain `up` need not ask Keystone."""
    return DATA / "listed" / service.name


def _optional_services(names: Sequence[str]) -> list[Service]:
    known = [service.name for service in OPTIONAL]
    if unknown := [name for name in names if name not in known]:
        raise LabError(f"the lab has no optional service {', '.join(unknown)}; it has {', '.join(known)}")
    return [service for service in OPTIONAL if service.name in names]


def _start_core() -> None:
    _READY.unlink(missing_ok=True)
    _prepare([*SERVERS, *CORE])
    write(PORT_BASE_FILE, f"{PORT_BASE}\n")
    write_clouds()
    processes.start(RABBITMQ)
    once(_DONE / "mysql", "creating MySQL's files", MYSQL.create_files)
    say("starting MySQL and RabbitMQ")
    processes.start(MYSQL)
    processes.wait_until_up("mysql")
    _set_up(CORE)
    processes.wait_until_up(*names_of(*SERVERS))

    early = {"keystone", *(name for service in CORE for name in service.needs_running)}
    _start([service for service in CORE if service.name in early])
    admin = Admin()
    once(_DONE / "users", "adding users", partial(identity.add_users, admin), " ".join(MEMBER_ROLES))
    # The core services look each other up while they start, so their entries come first.
    for service in CORE:
        if service.catalog:
            add = partial(identity.add_to_catalog, admin, service)
            once(_DONE / f"catalog-{service.name}", f"adding {service.name} to the catalog", add)
    _withdraw_dead_services()
    _start([service for service in CORE if service.name not in early])
    _finish(CORE, admin)
    write(_READY, str(_SETTINGS_VERSION))


def _start_optional(wanted: Sequence[Service]) -> None:
    missing = [service for service in wanted if not is_running(service)]
    if not missing:
        return
    for service in missing:
        _stop_optional(service)  # A crash or an interrupted start may have left a part of it.
        _start_optional([SERVICES[name] for name in service.needs_running if SERVICES[name].optional])
    missing = [service for service in missing if not is_running(service)]
    _prepare(missing)
    _set_up(missing)
    _start(missing)
    admin = Admin()
    _finish(missing, admin)
    # Audits and exports ask every service in the catalog, so a service enters it only now that it answers.
    for service in missing:
        write(_listed_stamp(service), "")
        identity.add_to_catalog(admin, service)
        _ready_stamp(service).touch()


def _stop_optional(service: Service) -> None:
    _ready_stamp(service).unlink(missing_ok=True)
    if _listed_stamp(service).exists() and processes.is_up("keystone"):
        identity.remove_from_catalog(Admin(), service)
        _listed_stamp(service).unlink()
    processes.stop(names_of(service), grace_seconds=3)


def _dead_services() -> list[Service]:
    return [service for service in OPTIONAL if _listed_stamp(service).exists() and not is_running(service)]


def _withdraw_dead_services() -> None:
    for service in _dead_services():
        say(f"taking {service.name} out of the catalog, as it is not running")
        _stop_optional(service)


def _prepare(services: Sequence[Service]) -> None:
    for name in names_of(*services):
        if name in PORTS and not processes.pid_of(name) and processes.is_listening(name):
            raise LabError(
                f"port {PORTS[name]}, wanted for {name}, is taken. "
                f"Free it, or set PLUMBLINE_LAB_PORT_BASE to the first of {len(PORTS)} free ports."
            )
    install()
    for folder in (DATA, LOG, RUN):
        folder.mkdir(exist_ok=True)
    for name in SERVICES:
        access_log(name).touch()  # The benchmark reads every service's log, whether or not the service runs.
    _copy_shims()
    for service in services:
        service.configure()


def _copy_shims() -> None:
    """Copy the shims, so that the lab outlives this checkout, and register the drivers among them."""
    shutil.copytree(Path(__file__).with_name("shims"), SHIMS, dirs_exist_ok=True)
    distribution = SHIMS / "lab_shims-1.0.dist-info"
    write(distribution / "METADATA", "Metadata-Version: 2.1\nName: lab-shims\nVersion: 1.0\n")
    drivers = {group: {"lab": driver} for service in SERVICES.values() for group, driver in service.drivers.items()}
    write_ini(distribution / "entry_points.txt", drivers)


def _set_up(services: Sequence[Service]) -> None:
    def set_up(service: Service) -> None:
        # The databases start empty each time, so that an interrupted setup can be repeated.
        if service.databases:
            processes.run(
                service, [BIN / "python", SHIMS / "lab_empty_databases.py", PORTS["mysql"], *service.databases]
            )
        for command in service.setup():
            processes.run(service, command)

    side_by_side(
        partial(once, _DONE / service.name, f"setting up {service.name}", partial(set_up, service))
        for service in services
    )


def _start(services: Sequence[Service]) -> None:
    say(f"starting {', '.join(service.name for service in services)}")
    processes.start(*services)
    processes.wait_until_up(*names_of(*services))


def _finish(services: Sequence[Service], admin: Admin) -> None:
    def can_work(service: Service) -> bool:
        processes.require_alive(*names_of(*SERVERS, *services))
        return service.can_work(admin)

    for service in services:
        wait_for(f"{service.name} to be ready for work", partial(can_work, service))

    for service in services:
        if type(service).seed is not Service.seed:
            once(_DONE / f"seed-{service.name}", f"seeding {service.name}", partial(service.seed, admin))
