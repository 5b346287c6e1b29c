"""A cloud on loopback, for sizes that would take the lab hours to build. It refuses every write but a deletion."""

import json
import threading
from collections.abc import Mapping, Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, ClassVar, Self
from urllib.parse import parse_qsl, urlsplit

Row = dict[str, Any]
# By the path of each collection, such as "networks" or "pools/ID/members". Where two services have one path, the
# catalog's type of all but the best known comes first, as in "baremetal/ports".
Holdings = Mapping[str, list[Row]]

PROJECT_ID = "5ca1e" + "0" * 27
_PAGE = 1000
_MICROVERSIONS = {"compute": "2.95", "volumev3": "3.70", "baremetal": "1.88", "shared-file-system": "2.88"}
_PREFIXES = ("lbaas", "qos", "OS-FEDERATION")
_PLURALS = {"types": "volume_types", "shared-file-system/types": "share_types", "share-access-rules": "access_list"}
_PLURALS |= {"os-availability-zone": "availabilityZoneInfo"}


class StandIn(ThreadingHTTPServer):
    request_queue_size = 128
    role = "member"
    services: ClassVar[Mapping[str, str]] = {
        "identity": "v3",
        "network": "v2.0",
        "compute": "v2.1",
        "volumev3": "v3",
        "image": "v2",
        "load-balancer": "v2",
    }
    extensions: Sequence[str] = ("router", "security-group", "port-security", "standard-attr-tag")

    def __init__(self, holdings: Holdings) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests: list[str] = []
        self.answer_sizes: list[int] = []
        self.deleted: set[str] = set()  # ids. Nothing goes along with these.
        self._holdings = holdings
        self._by_id = {f"{path}/{row['id']}": row for path, rows in holdings.items() for row in rows}

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.shutdown()
        self.server_close()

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
            for kind, version in self.services.items()
        ]
        return {
            "expires_at": "2999-01-01T00:00:00Z",
            "methods": ["password"],
            "user": {"id": "user", "name": "user", "domain": domain},
            "project": {"id": PROJECT_ID, "name": "scale", "domain": domain},
            "roles": [{"id": self.role, "name": self.role}],
            "catalog": catalog,
        }

    def answer(self, url: str) -> Any:
        """The body for a GET, or None for a 404."""
        parts = urlsplit(url)
        service, *segments = parts.path.strip("/").split("/")
        segments = [one for one in segments[1:] if one not in (*_PREFIXES, "detail")]
        if not segments:
            return {"version": {"id": self.services[service], "version": _MICROVERSIONS.get(service, "")}}
        if segments == ["extensions"]:
            return {"extensions": [{"alias": alias} for alias in self.extensions]}
        path = "/".join([service, *segments] if f"{service}/{segments[0]}" in self._holdings else segments)
        if len(segments) % 2:
            return self._page(path, dict(parse_qsl(parts.query)))
        row = None if segments[-1] in self.deleted else self._by_id.get(path)
        return row if service == "image" else row and {_plural(path.rpartition("/")[0])[:-1]: row}

    def _page(self, path: str, query: Mapping[str, str]) -> Row:
        rows = [row for row in self._holdings.get(path, []) if row["id"] not in self.deleted]
        for name in (query.keys() - {"visibility"}).intersection(rows[0] if rows else ()):
            rows = [
                row for row in rows if str(row[name]).lower() == query[name].lower().removeprefix("eq:").strip("^$")
            ]
        ids, plural = [row["id"] for row in rows], _plural(path)
        start = ids.index(query["marker"]) + 1 if query.get("marker") in ids else int(query.get("offset", 0))
        page = rows[start : start + _PAGE]
        links = [{"rel": "next", "href": f"?marker={page[-1]['id']}"}] if start + _PAGE < len(rows) else []
        return {plural: page, f"{plural}_links": links, "total": len(rows)}


def _plural(path: str) -> str:
    return _PLURALS.get(path, path.rpartition("/")[2].removeprefix("os-").replace("-", "_"))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: StandIn

    def do_GET(self) -> None:
        body = self.server.answer(self.path)
        self._send(*((404, {"message": "not found"}) if body is None else (200, body)))

    def do_HEAD(self) -> None:
        """Only Swift's containers are read so."""
        self._send(204, None, {"X-Container-Object-Count": "0"})

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        is_login = self.path.endswith("/auth/tokens")
        self._send(*((201, {"token": self.server.token()}) if is_login else (403, {"message": "read-only"})))

    def do_PUT(self) -> None:
        self.do_POST()

    def do_DELETE(self) -> None:
        self.server.deleted.add(urlsplit(self.path).path.rpartition("/")[2])
        self._send(204, None)

    def _send(self, status: int, body: Any, headers: Mapping[str, str] | None = None) -> None:
        self.server.requests.append(f"{self.command} {self.path}")
        data = b"" if body is None else json.dumps(body).encode()
        self.server.answer_sizes.append(len(data))
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        for name, value in {"X-Subject-Token": "token", "X-OpenStack-Request-Id": "req", **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments: Any, **options: Any) -> None:
        """`requests` is the log."""
