# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Logging in, once a run: tasks share their token through the run's cache."""

from __future__ import annotations

import copy
import hashlib
import json
import os
import threading
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ..._engine.applying.locks import locked
from ..._engine.errors import ServiceError, Timeout, Transient, quoted
from ..._engine.polling import Deadline
from ..._engine.retry import retrying
from ..._engine.run_cache import RunCache
from ..._http.failures import Attempt, causes_of
from ..._http.timeouts import bounded, read_timeout
from . import failures, sdk

_RENEW_WITHIN = 120  # seconds before a token expires; services go on using it after they have answered
_REFUSAL_STANDS = 30  # seconds in which no task tries refused credentials again, as that could lock the account
_REVOCATION_LASTS = 1  # Keystone counts whole seconds, so a revocation also voids tokens issued just after it
_CATALOG_EDITION = "catalog edition"
_OAUTH_REFUSALS = ("invalid_grant", "invalid_client", "unauthorized_client")  # which come with status 400


@contextmanager
def outdating_tokens(cache: RunCache) -> Iterator[None]:
    """Around a change to the catalog. No later task of the run uses a token from before it."""
    try:
        yield
    finally:
        cache.put(_CATALOG_EDITION, uuid.uuid4().hex)


def _fingerprint(config: Mapping[str, Any]) -> str:
    """Of all that decides who logs in, and to what.

    keystoneauth1's own id leaves out the system scope, and its federated plugins have none.
    """
    parts = [config.get("auth_type"), config.get("auth"), config.get("cert"), os.environ.get("KRB5CCNAME")]
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


class Login:
    def __init__(self, region: Any, cache: RunCache, api_timeout: float) -> None:
        self._settings, self._api_timeout = region.config.get("auth", {}), api_timeout
        self._session = copy.copy(region.get_session())
        self._auth = self._session.auth
        self._session.auth = None  # or a 401 during version discovery would start a login inside the login
        self._has_token = isinstance(self._auth, sdk.BaseIdentityPlugin)
        self._cache, login = cache, _fingerprint(region.config)
        self._token_key, self._refusal_key = f"token {login} {cache.get(_CATALOG_EDITION)}", f"refusal {login}"
        self._lock = threading.Lock()
        self._refusal: ServiceError | None = None
        self._heeds_expiry = True
        if self._has_token:
            self._auth.reauthenticate = False  # renewal happens here, under the retry policy
            self._attempt = Attempt(f"Keystone (identity) at {self._auth.auth_url}")

    def access(self, deadline: Deadline, refused: Any = None) -> Any:
        """A token other than `refused`, with its catalog; None for plugins that use no Keystone token."""
        if not self._has_token:
            return None
        with self._lock:
            if self._refusal:
                raise self._refusal
            if not self._usable(refused):
                try:
                    with locked([self._token_key] if self._cache.is_shared else [], deadline):
                        self._renew(deadline, refused)
                except Timeout:
                    raise ServiceError(
                        f"{self._attempt.title} did not finish another task's login in {deadline.seconds:g} s."
                    ) from None
            return self._auth.auth_ref

    def _usable(self, refused: Any) -> bool:
        access = self._auth.auth_ref
        if access is None or (self._heeds_expiry and access.will_expire_soon(_RENEW_WITHIN)):
            return False
        return refused is None or access.auth_token != refused.auth_token

    def _renew(self, deadline: Deadline, refused: Any) -> None:
        if state := self._cache.get(self._token_key):
            self._auth.set_auth_state(state)
        if self._usable(refused):
            return
        until, message = json.loads(self._cache.get(self._refusal_key) or '[0, ""]')
        if time.time() < until:
            raise ServiceError(message)
        if refused:
            time.sleep(_REVOCATION_LASTS)
        self._auth.auth_ref = retrying(lambda: self._log_in(deadline), Transient, deadline)
        self._cache.put(self._token_key, self._auth.get_auth_state())
        # With very short tokens or a wrong clock, every request would log in. A 401 then says when it is time.
        self._heeds_expiry = not self._auth.auth_ref.will_expire_soon(_RENEW_WITHIN)

    def _log_in(self, deadline: Deadline) -> Any:
        self._session.timeout = read_timeout(deadline, self._api_timeout)
        try:
            return bounded(lambda: self._auth.get_auth_ref(self._session), deadline)
        except (sdk.auth_errors.ClientException, TimeoutError) as error:
            raise self._failure(error) from None
        except (KeyError, ValueError):  # federated plugins do not check what they are sent
            raise failures.garbled(
                f"The login to {self._attempt.title} got an answer without a token. Check the URLs in `auth`.",
                self._attempt,
            ) from None

    def _failure(self, error: Exception) -> ServiceError:
        # Version discovery wraps what went wrong in errors of its own.
        wrappers = (sdk.auth_errors.DiscoveryFailure, sdk.auth_errors.MissingAuthPlugin)
        chain = [one for one in causes_of(error) if isinstance(one, sdk.auth_errors.ClientException)]
        cause = next((one for one in chain if not isinstance(one, wrappers)), error)
        response, attempt = getattr(cause, "response", None), self._failed_attempt(cause)
        if isinstance(cause, (sdk.auth_errors.ConnectionError, TimeoutError)):
            return failures.silence(cause, attempt)
        if isinstance(cause, sdk.auth_errors.DiscoveryFailure):
            return failures.garbled(
                f"{self._attempt.title} does not answer as Keystone does. Check `auth_url`.", self._attempt
            )
        if response is None:
            return ServiceError(f"Cannot log in to {self._attempt.title}: {error}")
        if response.ok:
            return failures.unreadable(response, attempt)
        failure = failures.refusal(response, attempt)
        if isinstance(failure, Transient):
            return failure
        refusals = (401, 403, 404) if attempt is self._attempt else (401, 403)  # Keystone says 404 of an expired token
        is_refusal = failure.status in refusals or any(code in response.text for code in _OAUTH_REFUSALS)
        if cause is not error or not is_refusal:
            return ServiceError(f"Cannot log in. {failure}")
        self._refusal = ServiceError(
            f"The credentials {self._whose()} were refused. {failure} Check them, the project and the domains. "
            f"To keep the account from being locked, this run does not try them again for {_REFUSAL_STANDS} s."
        )
        self._cache.put(self._refusal_key, json.dumps([time.time() + _REFUSAL_STANDS, str(self._refusal)]))
        return self._refusal

    def _failed_attempt(self, error: BaseException) -> Attempt:
        """A federated login asks the identity provider before it asks Keystone."""
        carriers = (getattr(one, name, None) for one in causes_of(error) for name in ("response", "request"))
        url = str(next(filter(None, (getattr(one, "url", None) for one in carriers)), "")).partition("?")[0]
        if url and self._settings.get("identity_provider") and not url.startswith(self._auth.auth_url.rstrip("/")):
            return Attempt(f"The identity provider at {url}")
        return self._attempt

    def _whose(self) -> str:
        given = self._settings
        if credential := given.get("application_credential_name") or given.get("application_credential_id"):
            return f"of application credential {quoted(credential)}"
        user, project = (
            given.get("username") or given.get("user_id"),
            given.get("project_name") or given.get("project_id"),
        )
        client = given.get("client_id")
        who = f"of user {quoted(user)}" if user else f"of client {quoted(client)}" if client else "(a token)"
        return who + (f" for project {quoted(project)}" if project else "")
