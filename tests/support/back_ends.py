"""Things that an operator's hosts would have, and that no API can create."""

import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests import lab
from tests.lab.layout import BIN, DATA, PORTS
from tests.lab.projects import admin_connection

DISKS = DATA / "cinder_disks"
_HELD_COPIES = DATA / "cinder_held_copies"


@contextmanager
def retired_compute_host(host):
    """A nova-compute service that tests can disable or delete without disturbing those that boot servers."""
    script = Path(lab.__file__).with_name("shims") / "lab_compute_service.py"
    subprocess.run([BIN / "python", "-I", script, str(PORTS["mysql"]), host], check=True)
    try:
        yield host
    finally:
        compute = admin_connection().compute
        for service in compute.services(host=host):
            compute.delete_service(service)


@contextmanager
def unmanaged_disk(name, size=1):
    """A disk on the lab's volume back end that Cinder does not know. Yields the pool that it is in."""
    DISKS.mkdir(exist_ok=True)
    (DISKS / name).write_text(str(size))
    try:
        pools = list(admin_connection().block_storage.backend_pools())
        yield pools[0].name
    finally:
        (DISKS / name).unlink(missing_ok=True)


@contextmanager
def slow_copy(volume_id):
    """Cinder's copy of this volume to an image does not end before the block does."""
    _HELD_COPIES.mkdir(exist_ok=True)
    (_HELD_COPIES / volume_id).touch()
    try:
        yield
    finally:
        (_HELD_COPIES / volume_id).unlink()
