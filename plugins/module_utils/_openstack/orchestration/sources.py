# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Reads a task's template and environments, and every file that those name."""

from __future__ import annotations

import base64
import codecs
import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from ..._engine.errors import Failure, InvalidInput, concerning, quoted
from ..._engine.marks import fingerprint
from ..._engine.polling import Deadline
from ..api import sdk
from .documents import (
    DEFAULTS,
    MOST_BYTES,
    PARAMETERS,
    REGISTRY,
    SINKS,
    Document,
    as_template,
    calls,
    is_template,
    names_template,
    parse,
    registry_with_files,
    with_files,
)

_REMOTE = re.compile(r"https?://", re.IGNORECASE)
_SECTIONS = {PARAMETERS: dict, DEFAULTS: dict, REGISTRY: dict, SINKS: list, "parameter_merge_strategies": dict}
_DEEPEST = 30


class Sources(NamedTuple):
    """None stands for an option that the task leaves out."""

    template: Document | None
    environment: Document | None  # all of them merged, without their parameters
    parameters: Document | None  # those of the environments, and over them the task's own
    files: dict[str, str]
    keeps_other_parameters: bool = False


def load(
    template: str | None, environments: Sequence[str] | None, parameters: Document | None, deadline: Deadline
) -> Sources:
    root = _location(template) if template else ""
    loader = _Loader(Path(root).parent if root and not _REMOTE.match(root) else Path.cwd(), deadline)
    with concerning("template"):
        document = loader.template(root) if root else None
    merged: Document = {}
    with concerning("environment"):
        for name in environments or ():
            merged = _merged(merged, loader.environment(_location(name)))
    given = merged.pop(PARAMETERS, {}) | (parameters or {})
    return Sources(
        document,
        None
        if environments is None
        else {name: merged[name] for name in (REGISTRY, DEFAULTS, SINKS) if name in merged},
        None if environments is None and parameters is None else {k: v for k, v in given.items() if v is not None},
        loader.files,
    )


def _merged(earlier: Document, later: Document) -> Document:
    both = (key for key, item in later.items() if isinstance(item, dict) and isinstance(earlier.get(key), dict))
    return earlier | later | {key: _merged(earlier[key], later[key]) for key in both}


def _location(name: str, named_in: str = "") -> str:
    """An absolute path or a URL."""
    if _REMOTE.match(named_in):
        if not _REMOTE.match(url := urljoin(named_in, name)):
            raise InvalidInput(f"a remote file must not name the local file {quoted(name)}.")
        return url
    if _REMOTE.match(name):
        return name
    if name.startswith("file:"):
        name = unquote(urlsplit(name).path)
    return os.path.normpath(Path(named_in).parent / name if named_in else Path(name).expanduser().absolute())


def _title(location: str) -> str:
    """Without a URL's password and query."""
    if not _REMOTE.match(location):
        return location
    return re.sub(r"(?<=//)[^/]*@", "", re.split(r"[?#]", location)[0], count=1)


class _Loader:
    def __init__(self, folder: Path, deadline: Deadline) -> None:
        self._folder, self._deadline = folder, deadline
        self._open: list[str] = []
        self._texts: set[str] = set()  # the names that `get_file` is given
        self.files: dict[str, str] = {}

    def template(self, location: str) -> Document:
        with concerning(_title(location)):
            document = self._document(location)
            if not is_template(document):
                raise InvalidInput("is no template, as it has no heat_template_version.")
            return self._with_included(document, location)

    def environment(self, location: str) -> Document:
        with concerning(_title(location)):
            document = {name: part for name, part in self._document(location).items() if part is not None}
            for name, part in document.items():
                if name not in _SECTIONS:
                    raise InvalidInput(f"has a section that is none of {', '.join(_SECTIONS)}.")
                if not isinstance(part, _SECTIONS[name]):
                    raise InvalidInput(f"{name} must be a {'list' if name == SINKS else 'mapping'}.")

            def include(name: str, base_url: str) -> str:
                return self._include(f"{base_url.rstrip('/')}/{name}" if base_url else name, location)

            return document | {REGISTRY: registry_with_files(document.get(REGISTRY, {}), include)}

    def _with_included(self, template: Document, location: str) -> Document:
        if location in self._open or len(self._open) > _DEEPEST:
            raise InvalidInput(f"includes itself, or is nested in more than {_DEEPEST} other templates.")
        self._open.append(location)
        self._texts.update(str(arguments[0]) for arguments in calls(template, "get_file"))
        included: Document = with_files(template, lambda name: self._include(name, location))
        self._open.pop()
        return included

    def _include(self, name: str, named_in: str) -> str:
        """Returns the file's name in Heat, which is the same wherever the folder is checked out."""
        location = _location(name, named_in)
        if _REMOTE.match(location):
            key = _title(location) + (f"#{fingerprint(location)}" if "?" in location else "")
        else:
            key = os.path.relpath(location, self._folder)
        if key not in self.files:
            with concerning(_title(location)):
                self.files[key] = self._content(location, as_text=name in self._texts)
        return key

    def _content(self, location: str, *, as_text: bool) -> str:
        data = self._read(location)
        try:
            text = _decoded(data) if names_template(location) else data.decode()
        except UnicodeDecodeError:
            return base64.b64encode(data).decode()  # as Heat's own client sends a binary file
        # A broken nested template must fail here, as Heat's error would quote its text.
        is_meant_as_one = names_template(location) and "heat_template_version" in text
        template = parse(text) if is_meant_as_one and not as_text else as_template(text)
        return json.dumps(self._with_included(template, location)) if template else text

    def _document(self, location: str) -> Document:
        try:
            return parse(_decoded(self._read(location)))
        except UnicodeDecodeError:
            raise InvalidInput("is not UTF-8 text. Save it as UTF-8.") from None

    def _read(self, location: str) -> bytes:
        data = self._download(location) if _REMOTE.match(location) else _read_file(Path(location))
        if len(data) > MOST_BYTES:
            raise InvalidInput(f"is larger than the limit of {MOST_BYTES} bytes.")
        return data

    def _download(self, url: str) -> bytes:
        """The cloud's token stays out of it, and the library's own errors would repeat the whole URL."""
        data = b""
        try:
            with sdk.requests.get(url, stream=True, timeout=max(1, self._deadline.remaining)) as answer:
                if not answer.ok:
                    raise Failure(f"cannot be fetched: the server answered {answer.status_code}.")
                for chunk in answer.iter_content(1 << 18):
                    if len(data := data + chunk) > MOST_BYTES:
                        break
        except sdk.requests.RequestException as error:
            raise Failure(f"cannot be fetched: {type(error).__name__}.") from None
        return data


def _read_file(file: Path) -> bytes:
    try:
        if file.exists() and not file.is_file():  # opening a pipe would block
            raise InvalidInput("is not a regular file.")
        with file.open("rb") as stream:
            return stream.read(MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InvalidInput(f"cannot be read: {getattr(error, 'strerror', error)}.") from None


def _decoded(data: bytes) -> str:
    return data.decode("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8")
