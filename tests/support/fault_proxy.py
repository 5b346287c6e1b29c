"""A loopback proxy in front of the lab's real services that records requests and injects faults.

    with FaultProxy() as proxy:
        lost = proxy.add(after_forwarding(drop()), service="neutron", write=True, nth=1)
        ...  # Log in at proxy.auth_url; the catalog then leads every request through the proxy.
        assert lost.fired == 1

The conditions and actions are in faults.py.
"""

import json
import mmap
import re
import shutil
import socket
import ssl
import sys
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from functools import partial
from http.client import HTTPConnection, HTTPResponse
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from tempfile import SpooledTemporaryFile, TemporaryFile
from typing import IO, Any
from urllib.parse import parse_qs, urlencode

from tests.lab import layout
from tests.lab.services import SERVICES

from .faults import Action, NoAnswerError, Request, Response, Rule, edit_json

_BLOCK = 1 << 20
_LARGEST_IN_MEMORY = 16 << 20
_PER_CONNECTION = ("connection", "content-length", "expect", "host", "keep-alive", "transfer-encoding")
_SERVICE_AT = {layout.url(service): service for service in layout.APIS}
# The URL of a secret or container is its identity, which Barbican and Octavia must get back unchanged.
_LAB_URL = re.compile("(?:" + "|".join(map(re.escape, _SERVICE_AT)) + ")(?!/v1/(?:secrets|containers)/)")
_USED_PORTS: set[tuple[str, int]] = set()  # by any proxy of this process, each with its service


class _Unfinished(Response):
    """A response that the service itself broke off, as Swift does when a large object lacks a segment."""


class FaultProxy:
    """Services are named as their files in tests/lab/services are. An optional one is routed once it runs.

    `omit` leaves services out of the catalog, `refuse` gives them a closed port, and `tls` is a certificate
    file and a key file to serve every port with.
    """

    def __init__(
        self, omit: Collection[str] = (), refuse: Collection[str] = (), tls: tuple[Path, Path] | None = None
    ) -> None:
        _require_services(*omit, *refuse)
        self.requests: list[Request] = []
        self.rules: list[Rule] = []
        self._omit, self._refuse = omit, refuse
        self._lock = threading.Lock()
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER) if tls else None
        if self._tls and tls:
            self._tls.load_cert_chain(*tls)
        self._ports: dict[str, _Port] = {}

    def __enter__(self) -> "FaultProxy":
        self._ports = {service: self._new_port(service) for service in layout.APIS}
        for service, port in self._ports.items():
            if service not in self._refuse:
                port.open()
        return self

    def __exit__(self, *exception: object) -> None:
        """Waits for requests that the services are still working on, and raises what a rule raised."""
        for port in self._ports.values():
            port.close()
        for port in self._ports.values():
            if port.errors:
                raise port.errors[0]

    @property
    def auth_url(self) -> str:
        return f"{self.url('keystone')}/v3"

    @property
    def writes(self) -> list[Request]:
        return [request for request in self.requests if request.is_write]

    @property
    def logins(self) -> list[Request]:
        return [request for request in self.requests if request.is_login]

    def url(self, service: str) -> str:
        return f"{'https' if self._tls else 'http'}://{layout.ADDRESS}:{self._ports[service].server_address[1]}"

    def add(self, action: Action, **conditions: Any) -> Rule:
        """Add a Rule. A request meets the rules in the order they were added."""
        rule = Rule(action, **conditions)
        if rule.service:
            _require_services(rule.service)
        self.rules.append(rule)
        return rule

    def respond(self, request: Request) -> Response:
        self.requests.append(request)
        return self._apply(tuple(self.rules), request, request)

    def _new_port(self, service: str) -> "_Port":
        """Tests share a cache of tokens by URL, and an earlier proxy's token has a catalog that leads nowhere now."""
        while True:
            port = _Port(self, service, self._tls)
            if (place := (service, port.server_address[1])) not in _USED_PORTS:
                _USED_PORTS.add(place)
                return port
            port.server_close()

    def _apply(self, rules: tuple[Rule, ...], recorded: Request, request: Request) -> Response:
        for index, rule in enumerate(rules):
            with self._lock:
                claimed = rule.claims(request)
            if claimed:
                return rule.action(request, partial(self._apply, rules[index + 1 :], recorded))
        response = edit_json(self._trim_catalog)(request, self._send) if request.is_login else self._send(request)
        recorded.real_status = response.status
        return response

    def _send(self, request: Request) -> Response:
        headers = {name: value for name, value in request.headers.items() if name not in _PER_CONNECTION}
        body = request.data if request.json is None else json.dumps(request.json).encode()
        if request.data:
            headers["content-length"] = str(request.data.seek(0, 2))
            request.data.seek(0)
        target = f"{request.path}?{urlencode(request.query, doseq=True)}".rstrip("?")
        with closing(HTTPConnection(layout.ADDRESS, layout.PORTS[request.service], blocksize=_BLOCK)) as upstream:
            upstream.request(request.method, target, body, headers)
            reply = upstream.getresponse()
            # An object's content and metadata belong to the user, even where they hold one of the lab's addresses.
            is_stored = SERVICES[request.service].stores_bodies
            headers = {
                name.lower(): value if is_stored and name.lower() != "location" else self._through_proxy(value)
                for name, value in reply.getheaders()
            }
            if "json" in headers.get("content-type", "") and not is_stored:
                return Response(reply.status, headers, self._through_proxy(reply.read().decode()).encode())
            content = _download(reply)
            # The reply's length counts down to the bytes that were promised and never came.
            return (_Unfinished if reply.length else Response)(reply.status, headers, content)

    def _through_proxy(self, text: str) -> str:
        """Covers the catalog, version documents and next links alike."""
        return _LAB_URL.sub(lambda found: self.url(_SERVICE_AT[found[0]]), text)

    def _trim_catalog(self, document: Any) -> None:
        token = document["token"]
        if "catalog" in token:
            token["catalog"] = [service for service in token["catalog"] if service["name"] not in self._omit]


def _download(reply: HTTPResponse) -> bytes | memoryview:
    """A large body goes to a temporary file, and the result is a view of that file that acts like bytes."""
    start = reply.read(_LARGEST_IN_MEMORY)
    if len(start) < _LARGEST_IN_MEMORY:
        return start
    with TemporaryFile() as spool:
        spool.write(start)
        shutil.copyfileobj(reply, spool, _BLOCK)
        spool.flush()
        return memoryview(mmap.mmap(spool.fileno(), 0, access=mmap.ACCESS_READ))


def _require_services(*names: str) -> None:
    if unknown := set(names) - set(layout.APIS):
        raise ValueError(f"the lab has no service {', '.join(sorted(unknown))}; it has {', '.join(layout.APIS)}")


class _Port(ThreadingTCPServer):
    """One service's port. Until it is opened it is reserved and refuses connections."""

    request_queue_size = 128

    def __init__(self, proxy: FaultProxy, service: str, tls: ssl.SSLContext | None) -> None:
        super().__init__((layout.ADDRESS, 0), _Handler, bind_and_activate=False)
        self.server_bind()
        self.proxy, self.service = proxy, service
        self.errors: list[BaseException] = []
        self._tls = tls
        self._connections: list[socket.socket] = []
        self._listener = threading.Thread(target=self.serve_forever, daemon=True)

    def open(self) -> None:
        self.server_activate()
        self._listener.start()

    def close(self) -> None:
        if self._listener.is_alive():
            self.socket.shutdown(socket.SHUT_RDWR)  # Wakes the listener, which would otherwise finish its poll.
            self.shutdown()
        for connection in self._connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        self.server_close()

    def get_request(self) -> tuple[socket.socket, Any]:
        connection, address = super().get_request()
        if self._tls:  # The handshake is left to the connection's own thread.
            connection = self._tls.wrap_socket(connection, server_side=True, do_handshake_on_connect=False)
        self._connections.append(connection)
        return connection, address

    def handle_error(self, request: Any, client_address: Any) -> None:
        error = sys.exc_info()[1]
        # A client that is killed or distrusts the certificate is part of the test.
        if error and not isinstance(error, ConnectionError | ssl.SSLError):
            self.errors.append(error)


class _Handler(BaseHTTPRequestHandler):
    server: _Port
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self) -> None:
        with SpooledTemporaryFile(max_size=_BLOCK) as body:
            request = self._read(body)
            try:
                response = self.server.proxy.respond(request)
            except NoAnswerError as silence:
                self.close_connection = True
                if silence.keep_open:
                    self.rfile.read()
                return
        request.status = response.status
        self._answer(response)

    def _answer(self, response: Response) -> None:
        self.send_response_only(response.status)
        for name, value in response.headers.items():
            if name not in _PER_CONNECTION:
                self.send_header(name, value)
        length = str(len(response.body))
        if self.command == "HEAD" or isinstance(response, _Unfinished):
            length = response.headers.get("content-length", length)
        if isinstance(response, _Unfinished):
            self.close_connection = True
        self.send_header("content-length", length)
        self.end_headers()
        if response.is_cut_off:
            self.close_connection = True
            self.wfile.write(response.body[: len(response.body) // 2])
        elif response.seconds_a_byte:
            for byte in response.body:
                self.wfile.write(bytes([byte]))
                time.sleep(response.seconds_a_byte)
        elif self.command != "HEAD":
            self.wfile.write(response.body)

    # The base class chooses these names.
    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_COPY = do_OPTIONS = relay  # noqa: N815

    def _read(self, body: IO[bytes]) -> Request:
        path, _separator, query = self.path.partition("?")
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.server.service, self.command, path, parse_qs(query, keep_blank_values=True), headers)
        for block in self._chunks() if "transfer-encoding" in headers else self._blocks(self._content_length()):
            body.write(block)
        if body.tell() and "json" in headers.get("content-type", "") and not SERVICES[request.service].stores_bodies:
            body.seek(0)
            request.json = json.load(body)
        elif body.tell():
            request.data = body
        return request

    def _content_length(self) -> int:
        return int(self.headers.get("content-length", 0))

    def _chunks(self) -> Iterator[bytes]:
        size = None
        while size != 0:
            line = self.rfile.readline()
            if not line:
                raise ConnectionAbortedError
            size = int(line, 16)
            yield from self._blocks(size)
            self.rfile.readline()

    def _blocks(self, remaining: int) -> Iterator[bytes]:
        while remaining:
            block = self.rfile.read(min(remaining, _BLOCK))
            if not block:
                raise ConnectionAbortedError
            remaining -= len(block)
            yield block
