# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The files of a playbook tree: finding, reading and replacing them without ever leaving it."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from functools import cache
from itertools import pairwise
from pathlib import Path

from ...module_utils._engine.errors import Failure, InvalidInput
from ...module_utils._engine.files import atomic_write
from .findings import Note
from .nodes import Unparsable, starts_of_lines
from .skim import ROLE_FOLDERS, Skim
from .source import Source

MOST_FILES = 100_000
MOST_BYTES = 2 * 1024 * 1024

_SUFFIXES = (".yml", ".yaml")
_TASK_FOLDERS = ("tasks", "handlers")
_DATA_FOLDERS = ("files", "templates", "vars", "defaults", "group_vars", "host_vars")
_SIGNS_OF_INSTALLING = ("MANIFEST.json", "meta/.galaxy_install_info", "pyvenv.cfg")
_TOOL_FOLDERS = (".git", ".hg", ".svn", ".ansible", ".cache", ".terraform")
_DEFAULTS_KEY = re.compile(rb"""module_defaults["']? *:""")
_THEIR_KEY = re.compile(
    rb"""^[-\t {"']*(group/(os|openstack\.cloud\.\w+)|openstack\.cloud\.\w+)["']? *:""", re.MULTILINE
)


class Tree:
    def __init__(self, path: Path, unread: set[Note]) -> None:
        self.top = Path(os.path.realpath(path))
        if not self.top.exists():
            raise InvalidInput(f"{path} does not exist. Name the directory that holds your playbooks and roles.")
        self.root = self.top if self.top.is_dir() else self.top.parent
        self._unread = unread
        self._installed: list[Path] = []
        self._sources: dict[Path, Source | None] = {}
        self._below: dict[Path, list[Path]] = {}
        self._holds_data = cache(self._is_data_folder)
        found = list(self._walk()) if self.top.is_dir() else [self.top]
        self._skim = Skim(_contents(found))
        self.files = [file for file in found if file == self.top or not self._is_hidden(file)]
        # Any file can be a playbook, as in `.ci/`. One with defaults must be read, or the roles that it runs lose them.
        unusual = (
            file for file in self._skim.mentioning if not file.suffix or (_is_yaml(file) and self._is_hidden(file))
        )
        self._with_defaults = [file for file in unusual if not self._is_data(file) and self._has(_DEFAULTS_KEY, file)]
        parents = {file.parent for file in self.files}
        folders = {folder for one in parents if not self._holds_data(one) for folder in (one, *one.parents)}
        self.roles = sorted({folder.parent for folder in folders if self._is_part(folder)})

    def label(self, path: Path) -> str:
        """Fit to print, whatever bytes the name has."""
        return os.fsencode(path.relative_to(self.root)).decode(errors="replace")

    def yaml_files(self) -> list[Path]:
        """Without those that only hold data."""
        if self.top != self.root:
            return self.files
        return [file for file in self.files if _is_yaml(file) and not self._is_data(file)] + self._with_defaults

    def is_inert(self, path: Path) -> bool:
        """Only what it inherits can make it matter."""
        return path in self._skim.inert

    def texts(self) -> Iterator[tuple[Path, list[tuple[int, str]]]]:
        """The text files of any type that may name either collection, as lines with the place where each starts."""
        for file in self._skim.mentioning:
            try:
                text = _head(file).decode("utf-8-sig", errors="replace")
            except OSError as error:
                self._cannot_read(error)
            else:
                yield file, [(start, text[start:end]) for start, end in pairwise(starts_of_lines(text))]

    def source_of(self, file: Path) -> Source | None:
        """If it has been parsed."""
        return self._sources.get(file)

    def holds(self, path: Path) -> bool:
        real = Path(os.path.realpath(path))
        return is_within(real, self.top) and not any(is_within(real, folder) for folder in self._installed)

    def below(self, folder: Path) -> list[Path]:
        """The files of a role's folder. Ansible also reads one that is just called `main`."""
        if folder not in self._below:
            found = sorted(folder.rglob("*")) if self.holds(folder) else []
            self._below[folder] = [one for one in found if _is_yaml(one) or one.name == "main"]
        return self._below[folder]

    def read(self, path: Path) -> Source | None:
        """None for what is missing, outside the tree or not YAML."""
        path = Path(os.path.realpath(path))
        if path not in self._sources:
            self._sources[path] = self._read(path) if self.holds(path) and os.path.isfile(path) else None  # noqa: PTH113
        return self._sources[path]

    def edited(self) -> list[Source]:
        return sorted((one for one in self._sources.values() if one and one.is_edited), key=lambda one: one.label)

    def note_passed_over(self) -> None:
        """A folder's name may mislead, so a file that was taken for data is listed if it looks like tasks."""
        for file in self._skim.mentioning:
            if (
                _is_yaml(file)
                and file not in self._sources
                and not self._is_hidden(file)
                and self._has(_THEIR_KEY, file)
            ):
                why = "It uses openstack.cloud, but lies in a folder for data. To move it, name it as the path."
                self._unread.add(Note(self.label(file), 1, why))

    def _has(self, pattern: re.Pattern[bytes], file: Path) -> bool:
        try:
            return self.holds(file) and file.is_file() and bool(pattern.search(_head(file)))
        except OSError:
            return False

    def _is_hidden(self, path: Path) -> bool:
        return any(part.startswith(".") for part in path.parts[len(self.root.parts) :])

    def _note_left_alone(self, path: Path, why: str) -> None:
        """Hidden folders are full of tools' own files, which would crowd the report."""
        if not self._is_hidden(path):
            self._unread.add(Note(self.label(path), 1, why))

    def _read(self, path: Path) -> Source | None:
        data = b""
        try:
            data = _head(path)
            if len(data) > MOST_BYTES:
                raise Unparsable(f"It is larger than the limit of {MOST_BYTES} bytes.")
            return Source(path, self.label(path), data)
        except OSError as error:
            self._cannot_read(error)
        except Unparsable as error:
            warning = " Tasks that move lose the `module_defaults` in it." if b"module_defaults" in data else ""
            self._unread.add(Note(self.label(path), error.line, f"{error}{warning}"))
        return None

    def _cannot_read(self, error: OSError) -> None:
        self._unread.add(Note(self.label(Path(error.filename)), 1, f"It cannot be read: {error.strerror}."))

    def _walk(self) -> Iterator[Path]:
        seen = 0
        for folder, folders, names in os.walk(self.top, onerror=self._cannot_read):
            seen += len(folders) + len(names)
            if seen > MOST_FILES:
                raise InvalidInput(f"{self.top} holds more than the limit of {MOST_FILES} files. Name a part of it.")
            folders[:] = [name for name in sorted(folders) if self._enters(Path(folder, name))]
            for file in (Path(folder, name) for name in sorted(names)):
                if not _is_yaml(file) or self._stays_inside(file):
                    yield file

    def _enters(self, folder: Path) -> bool:
        if folder.name in _TOOL_FOLDERS or not self._stays_inside(folder):
            return False
        is_collection = folder.parts[-3:] in [
            ("ansible_collections", one, "cloud") for one in ("openstack", "plumbline")
        ]
        if is_collection or any(os.path.lexists(folder / sign) for sign in _SIGNS_OF_INSTALLING):
            self._installed.append(folder)
            self._note_left_alone(folder, "It was installed from elsewhere. Migrate its source.")
            return False
        return True

    def _stays_inside(self, path: Path) -> bool:
        inside = not path.is_symlink() or is_within(Path(os.path.realpath(path)), self.top)
        if not inside:
            self._note_left_alone(path, "It is a link that leads out of the tree.")
        return inside

    def _is_part(self, folder: Path) -> bool:
        """Whether it makes its parent a role. A `tasks` folder beside a playbook has no main file."""
        if folder.name not in ROLE_FOLDERS or not folder.parent.is_relative_to(self.root):
            return False
        return folder.parent.parent.name == "roles" or any(folder.glob("main.y*ml"))

    def _is_data(self, file: Path) -> bool:
        return self._holds_data(file.parent)

    def _is_data_folder(self, path: Path) -> bool:
        """The first folder that tells decides: `tasks/files/` holds tasks, and `files/tasks/` does not."""
        for parent, name in pairwise([self.root.name, *path.parts[len(self.root.parts) :]]):
            if name in (*_TASK_FOLDERS, *_DATA_FOLDERS) and parent != "roles":
                return name in _DATA_FOLDERS
        return False


def is_within(path: Path, folder: Path) -> bool:
    """`Path.is_relative_to`, which is too slow to call for every pair."""
    return path.parts[: len(folder.parts)] == folder.parts


def _is_yaml(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES


def _contents(files: list[Path]) -> Iterator[tuple[Path, bytes]]:
    """A link's target comes under its own name. YAML that cannot be read whole is left for parsing to report."""
    for file in files:
        with suppress(OSError):
            if stat.S_ISREG(file.lstat().st_mode) and (len(data := _head(file)) <= MOST_BYTES or not _is_yaml(file)):
                yield file, data


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MOST_BYTES + 1)


def replace_files(contents: Mapping[Source, bytes]) -> None:
    """All are written aside before any is replaced, as a task must not move without its defaults."""
    pending = {source: ExitStack() for source in contents}  # closing one replaces its file
    replaced = 0
    try:
        with ExitStack() as discarding:
            for source, data in contents.items():
                with discarding.enter_context(pending[source]).enter_context(atomic_write(source.path)) as file:
                    file.write(data)
            for source in contents:
                if source.path.read_bytes() != source.data:
                    raise Failure(f"{source.label} was edited meanwhile. No file was changed; run again.")
            for source in contents:
                pending[source].close()
                replaced += 1
    except OSError as error:
        outcome = f"{replaced} files were changed, and a rerun does the rest" if replaced else "No file was changed"
        raise Failure(f"Cannot replace {source.label}: {error.strerror}. {outcome}.") from None
