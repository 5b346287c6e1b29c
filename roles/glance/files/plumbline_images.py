# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What Glance's replicated store and the server of each host's copies share: the settings, the disk and the peers.

A file is named after its image and its upload, and never changes. So two files of one name have the same data.
"""

from __future__ import annotations

import errno
import json
import os
import re
import shutil
import ssl
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from http.client import HTTPException, HTTPResponse, HTTPSConnection
from pathlib import Path
from typing import BinaryIO

SETTINGS = Path("/etc/glance/replicas.json")
TLS = Path("/etc/plumbline/tls")
NAME = re.compile(r"(?P<image>[0-9A-Fa-f-]{32,36})(\.[0-9a-f]{32})?")
CHUNK_BYTES = 2**20
CONNECT_SECONDS, SILENCE_SECONDS = 3, 60
# What a dead, unreachable or refusing peer causes.
PEER_ERRORS = (OSError, HTTPException)


@dataclass(frozen=True)
class Settings:
    directory: Path
    address: str
    peers: list[str]
    port: int
    reserved_bytes: int
    database: str

    @classmethod
    def load(cls) -> Settings:
        given = json.loads(SETTINGS.read_text())
        directory = Path(given["directory"])
        return cls(
            directory,
            given["address"],
            given["peers"],
            int(given["port"]),
            reserve(given["reserved_gb"], shutil.disk_usage(directory).total),
            given["database"],
        )

    @property
    def copies_needed(self) -> int:
        """A majority of the controllers."""
        return (len(self.peers) + 1) // 2 + 1

    def within_reserve(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """The chunks, for as long as writing them leaves the reserve free."""
        for chunk in chunks:
            if shutil.disk_usage(self.directory).free - len(chunk) < self.reserved_bytes:
                raise OSError(errno.ENOSPC, f"{self.directory} is down to its reserve")
            yield chunk

    def ask(self, peer: str, method: str, path: str, body: BinaryIO | None = None) -> HTTPResponse:
        context = tls_context(ssl.PROTOCOL_TLS_CLIENT)
        connection = HTTPSConnection(peer, self.port, timeout=CONNECT_SECONDS, context=context, blocksize=CHUNK_BYTES)
        connection.connect()
        connection.sock.settimeout(SILENCE_SECONDS)
        headers = {"Content-Length": str(os.fstat(body.fileno()).st_size)} if body else {}
        connection.request(method, f"/{path}", body, headers)
        return connection.getresponse()


def reserve(given_gb: int | str | None, total_bytes: int) -> int:
    """By default a tenth of the file system, from 2 to 20 GiB."""
    return min(max(total_bytes // 10, 2 * 2**30), 20 * 2**30) if given_gb is None else int(given_gb) * 2**30


def tls_context(side: int) -> ssl.SSLContext:
    context = ssl.SSLContext(side)
    context.verify_mode = ssl.CERT_REQUIRED
    context.load_verify_locations(TLS / "ca.pem")
    context.load_cert_chain(TLS / "host.pem", TLS / "host.key")
    return context


def exactly(source: BinaryIO, size: int) -> Iterator[bytes]:
    """That many bytes. A connection that ends early must not pass for the end of the data."""
    while size:
        if not (chunk := source.read(min(size, CHUNK_BYTES))):
            raise ConnectionError(f"the data ended {size} bytes early")
        size -= len(chunk)
        yield chunk


def flush(path: Path) -> None:
    """Put a file or a directory's entries on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
