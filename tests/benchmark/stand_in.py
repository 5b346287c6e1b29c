"""A read-only cloud on loopback, for sizes that would take the lab hours to build. It refuses every write."""

import json
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

Row = dict[str, Any]
Holdings = Mapping[str, list[Row]]  # by the path of each collection, such as "networks" or "pools/ID/members"

PROJECT_ID = "5ca1e" + "0" * 27
_PAGE = 1000
_VERSIONS = {"identity": "v3", "network": "v2.0", "compute": "v2.1", "volumev3": "v3", "image": "v2"}
_VERSIONS |= {"load-balancer": "v2"}
_MICROVERSIONS = {"compute": "2.95", "volumev3": "3.70"}
_PLURALS = {"os-keypairs": "keypairs", "os-server-groups": "server_groups", "types": "volume_types"}
_EXTENSIONS = ("router", "security-group", "port-security", "standard-attr-tag")


class StandIn(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, holdings: Holdings) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests: list[str] = []
        self._holdings = holdings
        self._by_id = {f"{path}/{row['id']}": row for path, rows in holdings.items() for row in rows}

    @property
    def cloud(self) -> dict[str, Any]:
        """Its entry for a clouds.yaml."""
        auth = {"auth_url": f"{self.url}/identity/v3", "user_id": "user", "password": "unchecked"}
        return {"auth_type": "v3password", "auth": auth | {"project_id": PROJECT_ID}, "region_name": "one"}

    @property
    def logins(self) -> int:
        return sum(request.endswith("/auth/tokens") for request in self.requests)

    def token(self) -> Row:
        place, domain = (
            {"interface": "public", "region": "one", "region_id": "one"},
            {"id": "default", "name": "default"},
        )
        catalog = [
            {"id": kind, "type": kind, "name": kind, "endpoints": [place | {"url": f"{self.url}/{kind}/{version}"}]}
            for kind, version in _VERSIONS.items()
        ]
        return {
            "expires_at": "2999-01-01T00:00:00Z",
            "methods": ["password"],
            "user": {"id": "user", "name": "user", "domain": domain},
            "project": {"id": PROJECT_ID, "name": "scale", "domain": domain},
            "roles": [{"id": "member", "name": "member"}],
            "catalog": catalog,
        }

    def answer(self, url: str) -> Row | None:
        parts = urlsplit(url)
        service, *segments = parts.path.strip("/").split("/")
        segments = [one for one in segments[1:] if one not in ("lbaas", "detail")]
        if not segments:
            return {"version": {"id": _VERSIONS[service], "version": _MICROVERSIONS.get(service, "")}}
        if segments == ["extensions"]:
            return {"extensions": [{"alias": alias} for alias in _EXTENSIONS]}
        if len(segments) % 2:
            return self._page("/".join(segments), dict(parse_qsl(parts.query)))
        row = self._by_id.get("/".join(segments))
        return row if service == "image" else row and {_plural(segments[-2])[:-1]: row}

    def _page(self, path: str, query: Mapping[str, str]) -> Row:
        rows = self._holdings.get(path, [])
        for name in (query.keys() - {"visibility"}).intersection(rows[0] if rows else ()):
            rows = [row for row in rows if str(row[name]).lower() == query[name].lower().removeprefix("eq:")]
        plural, start = _plural(path.rpartition("/")[2]), int(query.get("marker", 0))
        links = [{"rel": "next", "href": f"?marker={start + _PAGE}"}] if start + _PAGE < len(rows) else []
        return {plural: rows[start : start + _PAGE], f"{plural}_links": links}


def _plural(segment: str) -> str:
    return _PLURALS.get(segment, segment.replace("-", "_"))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: StandIn

    def do_GET(self) -> None:
        body = self.server.answer(self.path)
        self._send(200 if body else 404, body or {"message": "not found"})

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        is_login = self.path.endswith("/auth/tokens")
        self._send(*((201, {"token": self.server.token()}) if is_login else (405, {"message": "read-only"})))

    def _send(self, status: int, body: Row) -> None:
        self.server.requests.append(f"{self.command} {self.path}")
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("X-Subject-Token", "token")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments: Any, **options: Any) -> None:
        """`requests` is the log."""


@contextmanager
def serving(holdings: Holdings) -> Iterator[StandIn]:
    with StandIn(holdings) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
