"""Rules for the fault proxy: which requests to pick, and what to do with them.

An action takes the request and a function that forwards it to the later rules and then to the real service.
It returns the response for the client. Any function of that shape is an action, so actions compose.
"""

import itertools
import json
import re
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from email.utils import formatdate
from typing import IO, Any


@dataclass
class Request:
    service: str
    method: str
    path: str
    query: dict[str, list[str]]
    headers: dict[str, str] = field(repr=False)  # Names are in lower case.
    json: Any = None
    data: IO[bytes] | None = field(default=None, repr=False)  # A body that is not JSON, until it is answered.
    status: int | None = None  # What the client got; None if it got no answer.
    real_status: int | None = None  # What the service said; None if it was not asked.

    @property
    def is_login(self) -> bool:
        return self.method == "POST" and self.path == "/v3/auth/tokens"

    @property
    def is_write(self) -> bool:
        """Leases are left out, as the clock renews them, and rosters, as a run succeeds whatever becomes of those."""
        is_bookkeeping = self.is_login or self.is_lease or "/tags/plumbline.roster." in self.path
        return self.method not in ("GET", "HEAD", "OPTIONS") and not is_bookkeeping and not self.is_preview

    @property
    def is_preview(self) -> bool:
        """Heat takes a dry run by POST, PUT or PATCH, and stores nothing."""
        return self.service == "heat" and self.path.endswith("/preview")

    @property
    def is_lease(self) -> bool:
        return "/tags/plumbline.lease." in self.path


@dataclass(frozen=True)
class Response:
    status: int
    headers: Mapping[str, str]  # Names are in lower case.
    body: bytes
    is_cut_off: bool = False
    seconds_a_byte: float = 0

    @property
    def is_json(self) -> bool:
        return bool(self.body) and "json" in self.headers.get("content-type", "")


_NOVA_VERSION = "x-openstack-nova-api-version"

Forward = Callable[[Request], Response]
Action = Callable[[Request, Forward], Response]


class NoAnswerError(Exception):
    """Raised by an action to leave the client without a response."""

    def __init__(self, keep_open: bool) -> None:
        super().__init__()
        self.keep_open = keep_open


@dataclass
class Rule:
    """Fires on every request that meets all the given conditions, unless `nth` or `times` narrows that."""

    action: Action
    service: str | None = None
    method: str | None = None
    path: str = ""  # A regular expression, searched for in the path without its query.
    write: bool = False  # Only requests that change something; a login does not.
    when: Callable[[Request], object] | None = None
    nth: int | None = None  # Fire on this match, counting from 1.
    times: int | None = None  # Fire on this many matches in a row, from the first or the nth.
    matched: int = field(default=0, init=False)
    fired: int = field(default=0, init=False)

    def claims(self, request: Request) -> bool:
        if not self._matches(request):
            return False
        self.matched += 1
        limit = 1 if self.nth and self.times is None else self.times
        if self.matched < (self.nth or 1) or self.fired == limit:
            return False
        self.fired += 1
        return True

    def _matches(self, request: Request) -> bool:
        return bool(
            self.service in (None, request.service)
            and self.method in (None, request.method)
            and re.search(self.path, request.path)
            and (request.is_write or not self.write)
            and (self.when is None or self.when(request))
        )


def answer(status: int, body: object = "", headers: Mapping[str, str] | None = None) -> Action:
    """Answer in the service's place. A string is sent as HTML and anything else as JSON."""
    content_type, text = ("text/html", body) if isinstance(body, str) else ("application/json", json.dumps(body))
    given = {name.lower(): value for name, value in (headers or {}).items()}
    response = Response(status, {"content-type": content_type, **given}, text.encode())
    return lambda request, forward: response


def drop() -> Action:
    """Close the connection without an answer."""
    return _no_answer(keep_open=False)


def hang() -> Action:
    """Say nothing until the client gives up or the proxy closes."""
    return _no_answer(keep_open=True)


def after_forwarding(action: Action) -> Action:
    """Let the service do the work first: `after_forwarding(answer(500))`, `after_forwarding(drop())`."""

    def act(request: Request, forward: Forward) -> Response:
        response = forward(request)
        return action(request, lambda again: response)

    return act


def call(callback: Callable[[Request], object]) -> Action:
    """Call back and carry on: to kill the client, say, or to change the cloud behind its back."""

    def act(request: Request, forward: Forward) -> Response:
        callback(request)
        return forward(request)

    return act


def delay(seconds: float) -> Action:
    return call(lambda request: time.sleep(seconds))


def truncate() -> Action:
    """Promise the whole body, send half of it, and close the connection."""
    return lambda request, forward: replace(forward(request), is_cut_off=True)


def trickle(seconds_a_byte: float) -> Action:
    """Send the body so slowly that it takes very long, though the connection is never silent."""
    return lambda request, forward: replace(forward(request), seconds_a_byte=seconds_a_byte)


def in_flight(action: Action, until: Callable[[], object]) -> Action:
    """Act at once, as a gateway that gives up does, and forward the request when `until` returns."""

    def act(request: Request, forward: Forward) -> Response:
        threading.Thread(target=lambda: (until(), forward(request))).start()
        return action(request, forward)

    return act


def set_query(**parameters: object) -> Action:
    """Force query parameters, as in `set_query(limit=2)`."""
    forced = {name: [str(value)] for name, value in parameters.items()}
    return lambda request, forward: forward(replace(request, query=request.query | forced))


def edit_json(edit: Callable[[Any], object]) -> Action:
    """Pass the JSON of a response that is not an error to a function that changes it in place."""

    def act(request: Request, forward: Forward) -> Response:
        response = forward(request)
        if response.status >= 400 or not response.is_json:
            return response
        document = json.loads(response.body)
        edit(document or {})  # Neutron answers some writes with null
        return replace(response, body=json.dumps(document).encode())

    return act


def clock_ahead(seconds: Callable[[], float]) -> Action:
    """Make the service's clock look later, so that a killed run's lease has expired without a wait."""

    def act(request: Request, forward: Forward) -> Response:
        response = forward(request)
        return replace(response, headers={**response.headers, "date": formatdate(time.time() + seconds(), usegmt=True)})

    return act


def cap_microversion(highest: str) -> Action:
    """For Nova: advertise nothing newer than this microversion, and refuse requests for anything newer."""

    def advertise(document: Any) -> None:
        for version in document.get("versions") or [document["version"]]:
            if version["version"]:
                version["version"] = highest

    def act(request: Request, forward: Forward) -> Response:
        headers = request.headers
        asked = re.search(r"2\.(\d+)", headers.get("openstack-api-version") or headers.get(_NOVA_VERSION, ""))
        if asked and int(asked[1]) > int(highest.split(".")[1]):
            message = f"Version {asked[0]} is not supported by the API. Minimum is 2.1 and maximum is {highest}."
            return answer(406, {"computeFault": {"code": 406, "message": message}})(request, forward)
        is_discovery = request.path.rstrip("/") in ("", "/v2.1")
        return edit_json(advertise)(request, forward) if is_discovery else forward(request)

    return act


def hide_extension(alias: str, attribute: str = "", collections: tuple[str, ...] = ()) -> Action:
    """For Neutron: deny having an extension, and neither show nor accept the attribute and collections it brings."""

    def hide(document: Any) -> None:
        if "extensions" in document:
            document["extensions"] = [found for found in document["extensions"] if found["alias"] != alias]
        for resource in _resources_in(document):
            resource.pop(attribute, None)

    def act(request: Request, forward: Forward) -> Response:
        endings = (f"/extensions/{alias}", *([f"/{attribute}"] if attribute else []))
        if request.path.endswith(endings) or set(collections) & set(request.path.split("/")):
            error = {"type": "HTTPNotFound", "message": "The resource could not be found."}
            return answer(404, {"NeutronError": error})(request, forward)
        if any(attribute in resource for resource in _resources_in(request.json or {})):
            error = {"type": "HTTPBadRequest", "message": f"Unrecognized attribute(s) '{attribute}'"}
            return answer(400, {"NeutronError": error})(request, forward)
        return edit_json(hide)(request, forward)

    return act


def _resources_in(document: Any) -> list[Any]:
    rows = (row for part in document.values() for row in (part if isinstance(part, list) else [part]))
    return [row for row in rows if isinstance(row, dict)]


def _no_answer(keep_open: bool) -> Action:
    def act(request: Request, forward: Forward) -> Response:
        raise NoAnswerError(keep_open)

    return act


def novel():
    """A condition that holds for each distinct request the first time that it is sent."""
    seen = set()

    def is_new(request):
        path = re.sub(r"(plumbline\.lease).*", r"\1", request.path)  # each run's lease has a name of its own
        body = re.sub(r'"[0-9a-f]{28}"', "", json.dumps(request.json, sort_keys=True))  # a password's salted digest
        key = request.method, path, body
        return key not in seen and not seen.add(key)

    return is_new


def in_turn(*actions):
    turns = itertools.cycle(actions)

    def act(request, forward):
        return next(turns)(request, forward)

    return act
