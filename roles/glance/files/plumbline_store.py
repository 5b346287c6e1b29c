# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Glance's file store, with an upload that succeeds only once most controllers have the data on disk."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from http.client import HTTPResponse
from pathlib import Path
from typing import Any
from uuid import uuid4

from glance_store import exceptions
from glance_store._drivers import filesystem
from glance_store.common import utils
from plumbline_images import CHUNK_BYTES, PEER_ERRORS, Settings, exactly, flush

LOG = logging.getLogger(__name__)
# Glance looks for it in the module of the store.
StoreLocation = filesystem.StoreLocation


class Store(filesystem.Store):
    def configure_add(self) -> None:
        super().configure_add()
        self._settings = Settings.load()

    def get_schemes(self) -> tuple[str, ...]:
        """Glance also looks a store up by its type. Locations stay those of the file store."""
        return (*super().get_schemes(), "replicated")

    def add(
        self,
        image_id: str,
        image_file: Any,
        image_size: int,
        hashing_algo: str,
        context: Any = None,
        verifier: Any = None,
    ) -> Any:
        # What a failed upload left on a host that was down must not pass for the data of a later one.
        file = self._settings.directory / f"{image_id}.{uuid4().hex}"
        chunks = self._settings.within_reserve(utils.chunkreadable(image_file, CHUNK_BYTES))
        stored = super().add(file.name, chunks, image_size, hashing_algo, context=context, verifier=verifier)
        flush(file)
        flush(file.parent)
        with ThreadPoolExecutor() as pool:
            copies = 1 + sum(pool.map(partial(self._send, file), self._settings.peers))
        if copies < self._settings.copies_needed:
            self._remove(file)
            message = f"Only {copies} of the {self._settings.copies_needed} controllers that are needed took the image."
            raise exceptions.StorageWriteDenied(message=message)
        return stored

    def get(self, location: Any, offset: int = 0, chunk_size: int | None = None, context: Any = None) -> Any:
        if (file := self._file(location)).exists():
            location.store_location.path = str(file)
            return super().get(location, offset=offset, chunk_size=chunk_size, context=context)
        answer = self._from_a_peer("GET", f"{file.name}?{offset}")
        left = int(answer.headers["Content-Length"])
        return _closing(answer, exactly(answer, min(chunk_size or left, left))), chunk_size or left + offset

    def get_size(self, location: Any, context: Any = None) -> int:
        if (file := self._file(location)).exists():
            return file.stat().st_size
        with self._from_a_peer("HEAD", file.name) as answer:
            return int(answer.headers["Content-Length"])

    def delete(self, location: Any, context: Any = None) -> None:
        self._remove(self._file(location))

    def _file(self, location: Any) -> Path:
        """The location may name a former directory, from which the file has been moved since."""
        named = Path(location.store_location.path)
        return named if named.exists() else self._settings.directory / named.name

    def _send(self, file: Path, peer: str) -> bool:
        try:
            # On shared storage the peer has it already.
            with self._settings.ask(peer, "HEAD", file.name) as answer:
                if answer.status == HTTPStatus.OK:
                    return True
            with file.open("rb") as data, self._settings.ask(peer, "PUT", file.name, data) as answer:
                if answer.status != HTTPStatus.CREATED:
                    raise ConnectionError(answer.reason)
        except PEER_ERRORS as error:
            LOG.warning("%s did not take %s, and will fetch it later: %s", peer, file.name, error)
            return False
        return True

    def _from_a_peer(self, method: str, path: str) -> HTTPResponse:
        for peer in self._settings.peers:
            with suppress(*PEER_ERRORS):
                if (answer := self._settings.ask(peer, method, path)).status == HTTPStatus.OK:
                    return answer
                answer.close()
        # Not NotFound, which Glance would answer with 204 and an empty body.
        raise exceptions.RemoteServiceUnavailable

    def _remove(self, file: Path) -> None:
        """A peer that is down finds out from the database."""
        file.unlink(missing_ok=True)
        for peer in self._settings.peers:
            with suppress(*PEER_ERRORS):
                self._settings.ask(peer, "DELETE", file.name).close()


def _closing(answer: HTTPResponse, chunks: Iterable[bytes]) -> Iterator[bytes]:
    with answer:
        yield from chunks
