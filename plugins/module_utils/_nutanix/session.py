# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The session that Prism Central opens at a login, which spares its identity service a login for each request."""

from __future__ import annotations

import json
import threading
from collections.abc import Iterable, Mapping

from .._engine.run_cache import RunCache
from .config import Config

_COOKIE = "Cookie"


class Session:
    """The tasks of one run share it."""

    def __init__(self, config: Config, cache: RunCache) -> None:
        self._login, self._cache = config.login, cache
        self._key = json.dumps(["session", config.url, config.login])
        self._cookies: dict[str, str] = json.loads(cache.get(self._key) or "{}")
        self._lock = threading.Lock()

    def headers(self) -> Mapping[str, str]:
        with self._lock:
            if not any(name.endswith("_SESSION") for name in self._cookies):
                return self._login
            return {_COOKIE: "; ".join(f"{name}={value}" for name, value in self._cookies.items())}

    def has_ended(self, sent: Mapping[str, str], status: int) -> bool:
        """Whether the request must be sent again with the login. A gateway may redirect to its login page."""
        if _COOKIE not in sent or status not in (302, 401):
            return False
        self._keep({})
        return True

    def learn(self, set_cookies: Iterable[str]) -> None:
        pairs = (one.partition(";")[0].strip().partition("=") for one in set_cookies)
        cookies = self._cookies | {name: value for name, _equals, value in pairs}
        self._keep({name: value for name, value in cookies.items() if value})

    def _keep(self, cookies: dict[str, str]) -> None:
        with self._lock:
            if cookies != self._cookies:
                self._cookies = cookies
                self._cache.put(self._key, json.dumps(cookies))
