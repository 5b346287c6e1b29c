# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Serves this host's copies of the images to the other controllers, and keeps them in line with Glance's database."""

from __future__ import annotations

import hashlib
import json
import shutil
import ssl
import threading
import time
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from typing import Any, NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit
from uuid import uuid4

from plumbline_images import NAME, PEER_ERRORS, SILENCE_SECONDS, Settings, exactly, flush, tls_context

STATUS = Path("/run/glance-replicas/status.json")
REPAIR_SECONDS = 10
# No upload pauses for this long.
ABANDONED_SECONDS = 86400
DRAFT = ".draft-"


class Wanted(NamedTuple):
    location: Path
    size: int
    algorithm: str | None
    digest: str | None


def is_garbage(name: str, age: float, statuses: Mapping[str, str], stored: Container[str]) -> bool:
    """For a file that no image uses. `stored` are the images that use some other file.

    The file of an unknown or queued image stays, as the database may be an older one.
    """
    if name.startswith(DRAFT):
        return age > ABANDONED_SECONDS
    if not (match := NAME.fullmatch(name)):
        return False
    return statuses.get(match["image"]) == "deleted" or (match["image"] in stored and age > ABANDONED_SECONDS)


def checked(chunks: Iterable[bytes], wanted: Wanted) -> Iterator[bytes]:
    digest = hashlib.new(wanted.algorithm or "sha512")
    for chunk in chunks:
        digest.update(chunk)
        yield chunk
    if wanted.digest not in (None, digest.hexdigest()):
        raise OSError("its data does not have the image's hash")


def store(settings: Settings, name: str, chunks: Iterable[bytes]) -> None:
    draft = settings.directory / f"{DRAFT}{uuid4().hex}"
    try:
        with draft.open("xb") as file:
            file.writelines(settings.within_reserve(chunks))
        flush(draft)
        draft.replace(settings.directory / name)
        flush(settings.directory)
    finally:
        draft.unlink(missing_ok=True)


class Server(ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True
    request_queue_size = 128

    def __init__(self, settings: Settings) -> None:
        self.settings, self._context = settings, tls_context(ssl.PROTOCOL_TLS_SERVER)
        super().__init__((settings.address, settings.port), Handler)

    def finish_request(self, request: Any, client_address: Any) -> None:
        request.settimeout(SILENCE_SECONDS)
        with suppress(OSError), self._context.wrap_socket(request, server_side=True) as secured:
            # Hypervisors have certificates from the same authority.
            if ("DNS", "controller") in (secured.getpeercert() or {}).get("subjectAltName", ()):
                super().finish_request(secured, client_address)


class Handler(BaseHTTPRequestHandler):
    server: Server

    def parse_request(self) -> bool:
        if not super().parse_request():
            return False
        name, _separator, offset = self.path[1:].partition("?")
        if not NAME.fullmatch(name) or not (offset or "0").isdigit():
            self.send_error(HTTPStatus.BAD_REQUEST)
            return False
        self.file, self.offset = self.server.settings.directory / name, int(offset or 0)
        return True

    def do_HEAD(self) -> None:
        if self.file.exists():
            self._answer(HTTPStatus.OK, max(0, self.file.stat().st_size - self.offset))
        else:
            self._answer(HTTPStatus.NOT_FOUND)

    def do_GET(self) -> None:
        self.do_HEAD()
        with self.file.open("rb") as data:
            data.seek(self.offset)
            shutil.copyfileobj(data, self.wfile)

    def do_PUT(self) -> None:
        try:
            store(self.server.settings, self.file.name, exactly(self.rfile, int(self.headers["Content-Length"])))
        except OSError as error:
            print(f"Could not take {self.file.name}: {error}")
            self._answer(HTTPStatus.INSUFFICIENT_STORAGE)
        else:
            self._answer(HTTPStatus.CREATED)

    def do_DELETE(self) -> None:
        self.file.unlink(missing_ok=True)
        self._answer(HTTPStatus.NO_CONTENT)

    def log_request(self, *_details: object) -> None:
        """Glance logs what fails."""

    def _answer(self, status: HTTPStatus, size: int = 0) -> None:
        self.send_response(status)
        self.send_header("Content-Length", str(size))
        self.end_headers()


def repair(settings: Settings, cursor: Any) -> list[str]:
    """Fetch what this host lacks, remove what no image uses, and return what is still missing."""
    # Listed first, so that a file which arrives meanwhile is not judged by an older state of the database.
    present = {file.name: file.stat() for file in settings.directory.iterdir() if file.is_file()}
    cursor.execute(
        "SELECT l.value, i.size, i.os_hash_algo, i.os_hash_value "
        "FROM images i JOIN image_locations l ON l.image_id = i.id "
        "WHERE i.deleted = 0 AND l.deleted = 0 AND l.value LIKE 'file://%'"
    )
    wanted = {Path(url).name: Wanted(Path(urlsplit(url).path), *details) for url, *details in cursor.fetchall()}
    unused = present.keys() - wanted.keys()
    cursor.execute("SELECT id, status FROM images WHERE id IN %s", [["", *(name.partition(".")[0] for name in unused)]])
    statuses, stored = dict(cursor.fetchall()), {name.partition(".")[0] for name in wanted}
    for name in unused:
        if is_garbage(name, time.time() - present[name].st_mtime, statuses, stored):
            (settings.directory / name).unlink(missing_ok=True)
            print(f"Removed {name}")
    lacking = [name for name in wanted if name not in present and NAME.fullmatch(name)]
    if lacking and STATUS.exists():  # its first appearance tells the role that a round has ended
        publish(lacking)  # fetching them can take hours
    return [name for name in lacking if not fetch(settings, name, wanted[name])]


def publish(missing: list[str]) -> None:
    STATUS.with_suffix(".draft").write_text(json.dumps({"checked": time.time(), "missing": missing}))
    STATUS.with_suffix(".draft").replace(STATUS)


def fetch(settings: Settings, name: str, wanted: Wanted) -> bool:
    if (settings.directory / name).exists():
        return True
    if shutil.disk_usage(settings.directory).free - wanted.size < settings.reserved_bytes:
        return False
    if move_from_former_directory(settings, name, wanted):
        return True
    for peer in settings.peers:
        try:
            with settings.ask(peer, "GET", name) as answer:
                if answer.status == HTTPStatus.OK:
                    store(settings, name, checked(exactly(answer, wanted.size), wanted))
                    print(f"Fetched {name} from {peer}")
                    return True
        except PEER_ERRORS as error:
            print(f"Could not fetch {name} from {peer}: {error}")
    return False


def move_from_former_directory(settings: Settings, name: str, wanted: Wanted) -> bool:
    """An image's location names the directory of the time of its upload."""
    try:
        with wanted.location.open("rb") as file:
            store(settings, name, checked(exactly(file, wanted.size), wanted))
    except FileNotFoundError:
        return False
    except OSError as error:
        print(f"Could not move {wanted.location}: {error}")
        return False
    # On shared storage, a peer may have put the file here since this host looked.
    if not wanted.location.parent.samefile(settings.directory):
        wanted.location.unlink(missing_ok=True)
    print(f"Moved {name} from {wanted.location.parent}")
    return True


def main() -> None:
    import pymysql  # only here, so that the rest can be tested without it

    settings = Settings.load()
    threading.Thread(target=Server(settings).serve_forever, daemon=True).start()
    url, reported = urlsplit(settings.database), []
    authority = parse_qs(url.query).get("ssl_ca")
    while True:
        try:
            with pymysql.connect(
                host=url.hostname,
                port=url.port,
                user=url.username,
                password=unquote(url.password or ""),
                database=url.path[1:],
                ssl={"ca": authority[0]} if authority else None,
                autocommit=True,
                read_timeout=SILENCE_SECONDS,
            ) as connection:
                missing = repair(settings, connection.cursor())
            if missing != reported:
                print(f"This host lacks: {', '.join(missing) or 'nothing'}")
            reported = missing
            publish(missing)
        except (pymysql.MySQLError, OSError) as error:
            print(f"Could not compare the copies with the database: {error}")
        time.sleep(REPAIR_SECONDS)


if __name__ == "__main__":
    main()
