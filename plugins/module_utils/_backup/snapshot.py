# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Makes a backup in a directory of this controller, for the timer and for the playbooks alike."""

from __future__ import annotations

import fcntl
import json
import os
import platform
import shutil
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from . import database, layout, places
from .layout import BackupError

# Each service's unit, whose file shows that it is deployed, and its databases.
DATABASES = {
    "keystone-api": ["keystone"],
    "placement-api": ["placement"],
    "glance-api": ["glance"],
    "neutron-api": ["neutron"],
    "nova-api": ["nova_api", "nova", "nova_cell0"],
}
STAGED, OVERWRITTEN = "staged-", "overwritten-"
_DRAFT = ".draft"
_AUTHORITY, _CREDENTIAL_KEY = Path("/etc/plumbline/authority.json"), Path("/etc/keystone/credential-keys/0")
# Not the token keys. They follow from a secret, and with their seed an old backup could issue tokens for ever.
_KEYS = {layout.AUTHORITY: _AUTHORITY, "keys/credential-key": _CREDENTIAL_KEY}
# A host fetches an image that it lacks within about ten seconds.
_REPLICA_SECONDS = 30
_ABANDONED_SECONDS = 3 * 86400


class Image(NamedTuple):
    size: int
    sha512: str | None
    is_deleted: bool


@contextmanager
def exclusively() -> Iterator[None]:
    """One copy or load at a time. That of an interrupted playbook may still be running."""
    places.COPIES.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor = os.open(places.COPIES, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def deployed_databases() -> list[str]:
    """Refuses a host that cannot give a whole copy, which would in time push the whole ones out."""
    _refuse_while_restoring()
    if not database.is_in_step():
        raise BackupError("This host's database is not in step with its cluster, so it has older data.")
    units = [unit for unit in DATABASES if Path(f"/etc/systemd/system/{unit}.service").exists()]
    if "nova-api" not in units:
        raise BackupError("This host is not fully deployed.")
    wanted = [name for unit in units for name in DATABASES[unit]]
    if lost := sorted(set(wanted) - database.with_tables()):
        raise BackupError(f"The database {lost[0]} is missing or empty, so no copy is made. Restore an earlier one.")
    return wanted


def take(prefix: str, databases: Sequence[str], image_directory: Path) -> Path:
    """Call it exclusively. The directory gets its name only once it is whole. A staged one includes the images."""
    while (target := places.COPIES / f"{prefix}{time.strftime(places.TIME_FORMAT, time.gmtime())}").exists():
        time.sleep(1)
    draft = places.COPIES / _DRAFT
    discard(draft)
    draft.mkdir(mode=0o700)
    (draft / "keys").mkdir(mode=0o700)
    try:
        if prefix == STAGED and "glance" in databases:
            # Links cost no space, and keep the data of an image that is deleted before it has been fetched.
            (draft / "images").symlink_to(image_directory / f".{target.name}")
            (draft / "images").resolve().mkdir(mode=0o700)
            _link([file.name for file in image_directory.iterdir()], image_directory, draft / "images")
        _fill(draft, target.name.removeprefix(prefix), databases, image_directory, is_rescue=prefix == OVERWRITTEN)
        _refuse_while_restoring()
        draft.rename(target)
        layout.flush(places.COPIES)
    finally:
        discard(draft)
    return target


def discard(directory: Path) -> None:
    if (links := directory / "images").is_symlink() and links.exists():
        shutil.rmtree(links.resolve())
    if directory.exists():
        shutil.rmtree(directory)


def expired(directory: Path, keep: int, now: float) -> list[Path]:
    """What the timer removes. What a restore has kept is for the operator to remove."""
    return places.timed_copies(directory)[:-keep] + abandoned(directory, now)


def abandoned(directory: Path, now: float) -> list[Path]:
    """Staged backups that an interrupted run has left. A younger one may be another run's."""
    return [path for path in directory.glob(f"{STAGED}*") if now - path.stat().st_mtime > _ABANDONED_SECONDS]


def release() -> dict[str, str | None]:
    """The versions that decide whether a database's schema fits a host."""
    query = ["dpkg-query", "--show", "--showformat=${source:Upstream-Version}", "python3-nova"]
    nova = subprocess.run(query, capture_output=True, text=True, check=False).stdout
    return {"debian": platform.freedesktop_os_release().get("VERSION_ID"), "nova": nova.partition(".")[0] or None}


def _refuse_while_restoring() -> None:
    if places.RESTORING.exists():
        raise BackupError("A restore is unfinished, so the databases may be half loaded. Run it again first.")


def _fill(draft: Path, name: str, databases: Sequence[str], image_directory: Path, *, is_rescue: bool) -> None:
    started = time.time()
    # What a restore is about to overwrite may lack any database or table.
    lacking = sorted(set(databases) - database.with_tables()) if is_rescue else []
    databases = [name for name in databases if name not in lacking]
    urls: dict[str, Image] = {}
    servers: dict[str, Any] = {}
    hypervisors: list[str] = []
    # First, as the dump shows the moment of its start, however long it takes.
    with suppress(*([BackupError] if is_rescue else [])):
        listed = database.rows("uuid, host, display_name", "nova.instances WHERE deleted = 0")
        servers = {uuid: {"host": host, "name": label} for uuid, host, label in listed}
        hypervisors = [
            host for (host,) in database.rows("host", "nova.services WHERE deleted = 0 AND topic = 'compute'")
        ]
    database.dump(databases, draft / layout.DUMP)
    with suppress(*([BackupError] if is_rescue else [])):
        urls = _images(time.time() - started) if "glance" in databases else {}
    images = {Path(url).name: image for url, image in urls.items() if url.startswith("file://")}
    has_images = (draft / "images").exists()
    missing = _complete_links(images, image_directory, draft / "images") if has_images else []
    images = {
        file: image for file, image in images.items() if not image.is_deleted or (draft / "images" / file).exists()
    }
    for key, source in _KEYS.items():
        if source.exists():
            layout.write_private(draft / key, source.read_bytes())
    authority = json.loads(_AUTHORITY.read_bytes())["certificate"].encode() if _AUTHORITY.exists() else None
    manifest = {
        "time": name,
        "host": platform.node(),
        "cloud": authority and layout.fingerprint(authority),
        "credential_key": layout.fingerprint(_CREDENTIAL_KEY.read_bytes()) if _CREDENTIAL_KEY.exists() else None,
        "release": release(),
        "databases": databases,
        "missing_databases": lacking,
        "image_directory": str(image_directory),
        "images": {file: {"size": image.size, "sha512": image.sha512} for file, image in images.items()},
        "missing_images": missing,
        "images_elsewhere": sum(not (url.startswith("file://") or image.is_deleted) for url, image in urls.items()),
        "servers": servers,
        "hypervisors": hypervisors,
    }
    # With Glance's own hashes, a copy that has rotted on this host's disk does not pass.
    layout.seal(draft, manifest, {layout.IMAGES + file: image.sha512 for file, image in images.items() if image.sha512})


def _images(seconds: float) -> dict[str, Image]:
    """By URL. Those that were deleted since the dump began may still be active in it."""
    recent = f"l.deleted_at >= UTC_TIMESTAMP() - INTERVAL {int(seconds) + 10} SECOND"
    found = database.rows(
        "l.value, i.size, IF(i.os_hash_algo = 'sha512', i.os_hash_value, NULL), i.deleted OR l.deleted",
        f"glance.images i JOIN glance.image_locations l ON l.image_id = i.id WHERE l.deleted = 0 OR {recent}",
    )
    return {url: Image(size or 0, sha512, bool(is_deleted)) for url, size, sha512, is_deleted in found}


def _complete_links(images: Mapping[str, Image], store: Path, links: Path) -> list[str]:
    """Link just these images, and return those whose data this host lacks."""
    for file in (file for file in links.iterdir() if file.name not in images):
        file.unlink()
    deadline = time.monotonic() + _REPLICA_SECONDS
    while True:
        _link(list(images), store, links)
        missing = sorted(name for name, image in images.items() if not (image.is_deleted or (links / name).exists()))
        if not missing or time.monotonic() > deadline:
            return missing
        time.sleep(1)


def _link(names: Sequence[str], store: Path, links: Path) -> None:
    for name in (name for name in names if layout.FILE_NAME.fullmatch(name) and (store / name).is_file()):
        with suppress(FileExistsError, FileNotFoundError):
            os.link(store / name, links / name)
