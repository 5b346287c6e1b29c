# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Sends requests: microversions, token renewal and the retry policy.

Requests go through keystoneauth1's session and not the SDK's proxies, which follow next links to hosts that may be
unreachable, ignore Retry-After, cannot tell a refused write from a lost answer, and repeat discovery in every task.
"""

from __future__ import annotations

import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn, cast

from ..._engine.errors import NotFound, ServiceError, Transient
from ..._engine.polling import Deadline
from ..._engine.retry import retrying
from ..._engine.run_cache import RunCache
from ..._http.failures import Attempt
from ..._http.throttle import Throttle
from ..._http.timeouts import bounded, read_timeout
from . import failures, sdk
from .endpoints import VERSION_IN_PATH, Endpoints
from .login import Login
from .reservations import Reservations
from .service import Service, version_order

_UPLOAD_TIMEOUT = 30  # buffers hide the progress of an upload, so it can look silent for this long
_CONNECTIONS = 64
_CHUNK = 1 << 18
_AS_STORED = {"Accept-Encoding": "identity"}
READS = ("GET", "HEAD")

log = logging.getLogger("plumbline")


@dataclass(frozen=True)
class Request:
    service: Service
    method: str
    url: str
    json: Any = None
    params: Mapping[str, Any] = field(default_factory=dict)
    headers: Mapping[str, str] = field(default_factory=dict)
    stream: Callable[[], Any] | None = None  # opens a raw body, anew for each attempt
    sink: Callable[[Iterator[bytes]], None] | None = None  # takes a raw answer, from its start in each attempt
    repeatable: bool = True  # sending it twice does no harm
    is_notice: bool = False  # it only posts or withdraws a notice, so it is no change that a task reports
    is_login: bool = False  # it tries the credentials in its body, so it carries no token and changes nothing
    is_dry_run: bool = False  # the service only tells what it would do, whatever the verb
    is_dispensable: bool = False  # the run can do without the answer, so it gets one attempt

    @property
    def attempt(self) -> Attempt:
        writes = self.method not in READS and not (self.is_login or self.is_dry_run)
        return Attempt(f"{self.service} at {self.method} {self.url}", writes, self.repeatable)


class Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]  # names match in any letter case
    body: Any  # the JSON, or an empty mapping if there is none


class _Body(dict[str, Any]):
    """A body in which a missing key is the answer's fault, and so no reason to crash or to write blindly again."""

    def __init__(self, body: Mapping[str, Any], flaw: Callable[[], ServiceError]) -> None:
        super().__init__(body)
        self._flaw = flaw

    def __missing__(self, key: str) -> NoReturn:
        raise self._flaw()


class Client:
    def __init__(self, region: Any, cache: RunCache, on_write: Callable[[], None]) -> None:
        self._region, self._cache, self._on_write = region, cache, on_write
        region.insert_user_agent = lambda: None  # it would search the disk for the SDK's version, in every task
        region._service_type_manager = sdk.SERVICE_TYPES
        self._session = region.get_session()
        for scheme in ("http://", "https://"):
            self._session.session.mount(scheme, sdk.TCPKeepAliveAdapter(pool_maxsize=_CONNECTIONS))
        self._api_timeout = float(region.config.get("api_timeout") or 0)
        self._login = Login(region, cache, self._api_timeout)
        self._throttle = Throttle()
        self._reservations: dict[str, Reservations] = {}
        self._project_id: str | None = None
        self._endpoints: dict[str, str] = {}
        self._urls: dict[str, str | None] = {}
        self._answered: set[str] = set()
        self._facts: dict[str, str | ServiceError] = {}
        self._learning: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def close(self) -> None:
        self._session.session.close()

    def access(self, deadline: Deadline) -> Any:
        return self._login.access(deadline)

    def token_project(self, deadline: Deadline) -> str | None:
        """A renewed token has the same one, so each lookup need not queue for the login's lock."""
        if not self._project_id:
            access = self.access(deadline)
            configured = self._region.config.get("auth", {}).get("project_id")
            self._project_id = str(access.project_id or "") if access else configured
        return self._project_id

    # What the cloud offers.

    def endpoints(self, deadline: Deadline) -> Endpoints:
        return Endpoints(self._region, self.access(deadline))

    def endpoint(self, service: Service, deadline: Deadline) -> str:
        if service.type not in self._endpoints:
            self._endpoints[service.type] = self.endpoints(deadline).versioned_url(service)
        return self._endpoints[service.type]

    def url_of(self, service_type: str, deadline: Deadline) -> str | None:
        if service_type not in self._urls:  # keystoneauth1 copies the whole catalog for each question
            self._urls[service_type] = self.endpoints(deadline).url(service_type)
        return self._urls[service_type]

    def highest_microversion(self, service: Service, deadline: Deadline) -> str:
        def highest(document: Any) -> str:
            versions = document["versions"] if "versions" in document else [document["version"]]
            return str(max((one.get("version") or "0.0" for one in versions), key=version_order, default="0.0"))

        versioned = VERSION_IN_PATH.match(self.endpoint(service, deadline))
        return self._fact(Request(service, "GET", f"{versioned[0] if versioned else ''}/"), highest, deadline)

    def extensions(self, service: Service, deadline: Deadline) -> list[str]:
        request = Request(service, "GET", f"{self.endpoint(service, deadline)}/extensions")
        return self._fact(request, lambda body: " ".join(one["alias"] for one in body["extensions"]), deadline).split()

    def _fact(self, request: Request, extract: Callable[[Any], str], deadline: Deadline) -> str:
        """Something about a service that holds for the whole run. One thread asks, and all get its outcome."""
        with self._learning[request.url]:
            if request.url not in self._facts:
                try:
                    if (fact := self._cache.get(request.url)) is None:
                        self._cache.put(request.url, fact := extract(self.send(request, deadline).body))
                    self._facts[request.url] = fact
                except ServiceError as error:
                    self._facts[request.url] = ServiceError(str(error))  # a 404 here makes no resource absent
        if isinstance(known := self._facts[request.url], ServiceError):
            raise known
        return known

    # Sending.

    def send(self, request: Request, deadline: Deadline) -> Answer:
        uncertain_for = 0.0

        def attempt() -> Answer:
            nonlocal uncertain_for
            try:
                if request.method != "POST":
                    return self._attempt(request, deadline)
                reservations = self._reservations.setdefault(request.url, Reservations())
                return reservations.create(lambda: self._attempt(request, deadline))
            except Transient as error:
                uncertain_for = max(uncertain_for, error.uncertain_for)
                raise

        try:
            return attempt() if request.is_dispensable else retrying(attempt, Transient, deadline)
        except ServiceError as error:
            # A repeat may be refused precisely because the write whose answer was lost has worked.
            if uncertain_for:
                error.uncertain_for = uncertain_for
            if uncertain_for and isinstance(error, NotFound) and not request.is_notice:
                self._on_write()
            raise

    def _attempt(self, request: Request, deadline: Deadline) -> Answer:
        access = self.access(deadline)
        response = self._exchange(request, deadline)
        if response.status_code == 401 and access and not request.is_login:
            self._login.access(deadline, refused=access)
            response = self._exchange(request, deadline)
        if response.status_code in failures.OVERLOADED:
            self._throttle.slow_down()
        if response.status_code >= 400:
            raise failures.refusal(response, request.attempt)
        body = _download(response, request) if request.sink else _body(response, request)
        if request.attempt.writes and not request.is_notice:
            self._on_write()
        return Answer(response.status_code, _headers(response), body)

    def _exchange(self, request: Request, deadline: Deadline) -> Any:
        def call(silence: float) -> Any:
            return self._session.request(
                request.url,
                request.method,
                params=request.params,
                headers={"Accept": "application/json", **(_AS_STORED if request.sink else {}), **request.headers},
                timeout=silence,
                authenticated=False if request.is_login else None,
                allow_reauth=False,
                raise_exc=False,
                stream=request.sink is not None,
                log=False,  # bodies hold user data
                **({"data": request.stream()} if request.stream else {"json": request.json}),
            )

        try:
            if request.stream or request.sink:  # a transfer takes as long as it takes, and holds up no other request
                response = call(self._api_timeout or max(_UPLOAD_TIMEOUT, deadline.remaining))
            else:
                with self._throttle.slot():
                    response = bounded(lambda: call(read_timeout(deadline, self._api_timeout)), deadline)
        except (sdk.auth_errors.ConnectionError, TimeoutError) as error:
            log.info("%s %s no answer", request.method, request.url)
            raise failures.silence(error, request.attempt, was_up=request.service.type in self._answered) from None
        self._answered.add(request.service.type)
        request_id = response.headers.get("x-openstack-request-id", "")
        log.info("%s %s %s %s", request.method, response.url, response.status_code, request_id)
        return response


def _headers(response: Any) -> Mapping[str, str]:
    """Python stops parsing at a header whose name is not ASCII, and keeps the rest as the payload of the head."""
    head = getattr(getattr(response.raw, "_original_response", None), "msg", None)
    unparsed = vars(head).get("_payload") if head is not None else None  # `get_payload` would replace those bytes
    for line in unparsed.split("\r\n") if isinstance(unparsed, str) else ():
        name, colon, value = line.partition(":")
        if colon:
            response.headers[name] = value.strip(" \t")
    return cast(Mapping[str, str], response.headers)


def _body(response: Any, request: Request) -> Any:
    def flaw() -> ServiceError:
        return failures.unreadable(response, request.attempt)

    is_read = request.method == "GET"
    if not request.service.answers_in_json and not (is_read and response.content):
        return {}
    try:
        body = response.json() if response.content else None
    except ValueError:
        # Some services accept a write with a line of plain text.
        if is_read or response.status_code != 202 or "text/plain" not in response.headers.get("Content-Type", ""):
            raise flaw() from None
        body = None
    if is_read and not body and request.service.answers_in_json and response.status_code != 204:
        raise flaw()
    return _Body(body or {}, flaw) if body is None or isinstance(body, dict) else body


def _download(response: Any, request: Request) -> dict[str, Any]:
    with closing(response):
        try:
            # A Content-Encoding belongs to the stored data, whose size and hash are those of the encoded bytes.
            cast(Callable[[Iterator[bytes]], None], request.sink)(response.raw.stream(_CHUNK, decode_content=False))
        except sdk.urllib3.exceptions.HTTPError as error:
            raise failures.silence(error, request.attempt, was_up=True) from None
    return {}
