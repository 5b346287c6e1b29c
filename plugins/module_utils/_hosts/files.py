# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Makes files match their description, each in one step and with a diff that hides secrets."""

from __future__ import annotations

import grp
import os
import pwd
import stat
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._engine.files import atomic_write
from .host import Host, HostError
from .masking import masked_diff


@dataclass(frozen=True)
class File:
    path: str
    content: str | None = None
    state: str = "file"
    target: str | None = None
    owner: str = "root"
    group: str = "root"
    mode: str | None = None
    secret: bool = False
    validate: Sequence[str] | None = None


def converge_all(host: Host, files: Sequence[Mapping[str, Any]]) -> None:
    for file in files:
        converge(host, File(**file))


def converge(host: Host, file: File) -> None:
    path = Path(file.path)
    if file.state == "absent":
        if os.path.lexists(path) and host.change(f"remove {path}"):
            path.unlink()
    elif file.state == "link":
        _link(host, path, Path(str(file.target)))
    elif file.state == "directory":
        if not path.is_dir() and host.change(f"create {path}"):
            _make_directory(path)
        _set_access(host, path, file, int(file.mode or "755", 8))
    else:
        _write(host, path, file)


def aside(path: Path) -> Path:
    """Where to keep what is at the path, before it is given up."""
    return path.with_name(f"{path.name}.until-{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}")


def _link(host: Host, path: Path, target: Path) -> None:
    if path.is_symlink() and path.readlink() == target:
        return
    if path.exists() and not path.is_symlink():
        raise HostError(f"{path} has to be a link to {target}, but is a file. Move it away.")
    if host.change(f"link {path} to {target}"):
        _make_directory(path.parent)
        path.unlink(missing_ok=True)
        path.symlink_to(target)


def _write(host: Host, path: Path, file: File) -> None:
    content, mode = file.content or "", int(file.mode or ("600" if file.secret else "644"), 8)
    before = path.read_bytes() if path.exists() else None
    if before == content.encode():
        _set_access(host, path, file, mode)
        return
    diff = None if file.secret else masked_diff(str(path), (before or b"").decode(errors="replace"), content)
    if host.change(f"write {path}", diff):
        _make_directory(path.parent)
        with atomic_write(path, 0o600) as draft:
            draft.write(content.encode())
            draft.flush()
            os.fchown(draft.fileno(), *_ids(file))
            os.fchmod(draft.fileno(), mode)
            if file.validate:
                host.run(*file.validate, draft.name)


def _set_access(host: Host, path: Path, file: File, mode: int) -> None:
    if not path.exists():  # in check mode
        return
    found = path.stat()
    try:
        matches = (found.st_uid, found.st_gid, stat.S_IMODE(found.st_mode)) == (*_ids(file), mode)
    except HostError:
        matches = False  # in check mode the user may be yet to come
    if not matches and host.change(f"give {path} to {file.owner}:{file.group} with mode {mode:04o}"):
        os.chown(path, *_ids(file))
        path.chmod(mode)


def _ids(file: File) -> tuple[int, int]:
    try:
        return pwd.getpwnam(file.owner).pw_uid, grp.getgrnam(file.group).gr_gid
    except KeyError:
        raise HostError(f"{file.path} is for {file.owner}:{file.group}, which this host does not know.") from None


def _make_directory(path: Path) -> None:
    """Whatever the umask is, services must be able to pass through."""
    if not path.is_dir():
        _make_directory(path.parent)
        path.mkdir()
        path.chmod(0o755)
