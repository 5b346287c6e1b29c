# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Sends requests to Prism Central, at its pace and under the retry policy.

The official SDKs are not used, as they pin a urllib3 that openstacksdk's users have left behind.
"""

from __future__ import annotations

import json
import re
import ssl
import time
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from email.utils import parsedate
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urlencode, urlsplit
from urllib.request import getproxies, proxy_bypass

from .._engine.errors import ServiceError, Transient
from .._engine.polling import Deadline
from .._engine.retry import retrying
from .._engine.run_cache import RunCache
from .._http.failures import BROKEN, Attempt, retryable, silence
from .._http.timeouts import bounded, read_timeout
from .config import Config
from .failures import refusal
from .libraries import urllib3
from .pacing import Pace
from .session import Session

_CONNECTIONS = 64
# Requests a second, until an answer gives the real figures: the smallest Prism Central's, and its slowest API's.
_LEAST_OVERALL, _LEAST_FOR_ONE_API = 30, 2
_ID_IN_PATH = re.compile(r"[^/]*[0-9a-f]{8}-[0-9a-f-]{27}")


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    body: Any = None
    query: Mapping[str, Any] = field(default_factory=dict)
    etag: str = ""
    writes: bool = False
    is_notice: bool = False  # a write to the board, which changes nothing that the user asked for
    expects: str = ""  # a key without which a successful answer is not the API's
    # Prism Central carries out one write for one id, so a write whose answer was lost can be sent again.
    id: str = field(default_factory=lambda: str(uuid.uuid4()))

    @property
    def member(self) -> tuple[str, str] | None:
        """The collection and the id, if the path names one resource or an action on it."""
        collection, _slash, last = self.path.partition("/$actions/")[0].rpartition("/")
        return (collection, unquote(last)) if _ID_IN_PATH.fullmatch(last) else None


class Answer(NamedTuple):
    body: dict[str, Any]
    etag: str


class Client:
    def __init__(self, config: Config, cache: RunCache, on_write: Callable[[], None]) -> None:
        self._config, self._on_write = config, on_write
        self._pool, self._session = _pool(config), Session(config, cache)
        self._overall = Pace(_LEAST_OVERALL)
        self._paces: dict[tuple[str, str], Pace] = {}
        self.began = ""  # when Prism Central first answered, by its own clock
        self.latest_date = ""  # the Date header of its latest answer

    def close(self) -> None:
        self._pool.clear()

    def send(self, request: Request, deadline: Deadline) -> Answer:
        def attempt() -> Answer:
            try:
                return self._attempt(request, deadline)
            except ServiceError as error:
                if error.uncertain_for and not request.is_notice:
                    self._on_write()
                raise

        return retrying(attempt, Transient, deadline)

    def _attempt(self, request: Request, deadline: Deadline) -> Answer:
        attempt = Attempt(f"Prism Central at {request.method} {self._config.url}{request.path}", request.writes)
        credentials = self._session.headers()
        response = self._exchange(request, credentials, attempt, deadline)
        if self._session.has_ended(credentials, response.status):
            response = self._exchange(request, self._config.login, attempt, deadline)
        try:
            body = json.loads(response.data or "{}")
        except ValueError:
            body = None
        if response.status >= 300:
            raise refusal(response, body, attempt, request.id, of_member=request.member is not None)
        if not isinstance(body, dict) or (request.expects and request.expects not in body):
            raise retryable(f"{attempt.title} answered {response.status}, but not as the API does.", attempt, BROKEN)
        self._session.learn(response.headers.getlist("Set-Cookie"))
        if request.writes and not request.is_notice:
            self._on_write()
        return Answer(body, response.headers.get("ETag", ""))

    def _exchange(self, request: Request, credentials: Mapping[str, str], attempt: Attempt, deadline: Deadline) -> Any:
        query = f"?{urlencode(request.query, safe='$', quote_via=quote)}" if request.query else ""
        headers = {"Accept": "application/json", "NTNX-Request-Id": request.id, **credentials}
        headers |= {"If-Match": request.etag} if request.etag else {}
        headers |= {} if request.method == "GET" else {"Content-Type": "application/json"}

        def call() -> Any:
            return self._pool.request(
                request.method,
                self._config.url + request.path + query,
                body=None if request.body is None else json.dumps(request.body).encode(),
                headers=headers,
                timeout=read_timeout(deadline, self._config.api_timeout),
                retries=False,
                redirect=False,  # the login goes to no other host
            )

        pace = self._paces.setdefault((request.method, _ID_IN_PATH.sub("", request.path)), Pace(_LEAST_FOR_ONE_API))
        pace.take_turn()
        self._overall.take_turn()
        try:
            response = bounded(call, deadline)
        except (urllib3.exceptions.HTTPError, OSError) as error:
            raise silence(
                error,
                attempt,
                unconnected=urllib3.exceptions.ConnectTimeoutError,
                timed_out=urllib3.exceptions.TimeoutError,
                tls_options="`nutanix_host` and `nutanix_port`",
                was_up=bool(self.began),
            ) from None
        self.latest_date = response.headers.get("Date", "")
        self.began = self.began or _second(self.latest_date)
        self._overall.learn(response.headers.get("X-Ratelimit-Limit", ""))
        if response.status < 300:  # an API that announces no limit of its own has only the overall one
            pace.learn(response.headers.get("X-Api-Ratelimit-Limit", str(_LEAST_OVERALL)))
        return response


def _second(http_date: str) -> str:
    """In the form with which the API's times start, so that the two compare as text."""
    return time.strftime("%Y-%m-%dT%H:%M:%S", parsedate(http_date) or time.gmtime())


def _pool(config: Config) -> Any:
    settings: dict[str, Any] = {"ssl_context": config.tls, "cert_reqs": config.tls.verify_mode, "maxsize": _CONNECTIONS}
    if config.tls.verify_mode == ssl.CERT_NONE:
        urllib3.disable_warnings(urllib3.exceptions.InsecureRequestWarning)
    proxy = getproxies().get("https")
    if not proxy or proxy_bypass(urlsplit(config.url).netloc):
        return urllib3.PoolManager(**settings)
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    login = urllib3.make_headers(proxy_basic_auth=unquote(urllib3.util.parse_url(proxy).auth or "") or None)
    return urllib3.ProxyManager(proxy, proxy_headers=login, **settings)
