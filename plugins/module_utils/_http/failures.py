# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which HTTP faults are worth another attempt, and whether a write may have worked. The same for every cloud."""

from __future__ import annotations

import html
import math
import re
import ssl
import time
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from typing import Any, NamedTuple

from .._engine.errors import NO_ANSWER, Retryable, ServiceError, Transient, Uncertain

_LONGEST_WORDS = 600
_BROKEN_TLS = (ssl.SSLEOFError, ssl.SSLSyscallError, ssl.SSLZeroReturnError)


class Attempt(NamedTuple):
    """What was sent."""

    title: str  # names the service, method and URL
    writes: bool = False
    repeatable: bool = True  # sending it twice does no harm


class Policy(NamedTuple):
    most_attempts: float  # limited for faults that rarely clear, so that they do not use up the whole timeout
    uncertain_for: float  # the seconds for which a write may still take effect


TURNED_AWAY = Policy(math.inf, uncertain_for=0)
UNREACHABLE = Policy(6, uncertain_for=0)
BROKEN = Policy(6, uncertain_for=2)
CUT_OFF = Policy(6, uncertain_for=10)
SILENT = Policy(math.inf, uncertain_for=30)
_BY_STATUS = {
    408: TURNED_AWAY,
    429: TURNED_AWAY,
    502: Policy(math.inf, uncertain_for=10),
    503: Policy(math.inf, uncertain_for=2),
    504: SILENT,
}


def policy_for(status: int) -> Policy | None:
    """None for a refusal that another attempt would meet again."""
    return _BY_STATUS.get(status) or (BROKEN if status >= 500 and status not in (501, 505) else None)


def retryable(message: str, attempt: Attempt, policy: Policy, pause: float = 0, **details: Any) -> Retryable:
    uncertain_for = policy.uncertain_for if attempt.writes else 0
    message += f" It asks to wait {pause:.0f} s." if pause >= 1 else ""
    error = (Uncertain if uncertain_for and not attempt.repeatable else Transient)(message, **details)
    error.most_attempts, error.uncertain_for, error.retry_after = policy.most_attempts, uncertain_for, pause
    return error


def silence(
    error: BaseException,
    attempt: Attempt,
    *,
    unconnected: type[BaseException],
    timed_out: type[BaseException],
    tls_options: str,
    was_up: bool,
) -> ServiceError:
    """The error for a request that got no answer. A service that `was_up` is probably restarting.

    `unconnected` is the HTTP library's error for any failure to connect, after which nothing was sent.
    """
    causes, title = causes_of(error), attempt.title
    cause = str(causes[-1]).rstrip(".")

    def is_caused_by(*types: type) -> bool:
        return any(isinstance(one, types) for one in causes)

    if is_caused_by(ssl.SSLCertVerificationError) or "doesn't match" in cause:
        return ServiceError(f"{title} has an untrusted certificate: {cause}. Give its CA with `ca_cert`.")
    if is_caused_by(ssl.SSLError) and not is_caused_by(*_BROKEN_TLS, TimeoutError):
        return ServiceError(f"{title} failed at TLS: {cause}. Check {tls_options}.")
    if is_caused_by(unconnected):
        return retryable(f"{title} cannot be reached: {cause}.", attempt, TURNED_AWAY if was_up else UNREACHABLE)
    if is_caused_by(TimeoutError, timed_out):
        return retryable(f"{title} did not answer in time.", attempt, SILENT, code=NO_ANSWER)
    return retryable(f"{title} dropped the connection: {short(cause)}.", attempt, CUT_OFF)


def causes_of(error: BaseException) -> list[BaseException]:
    """The chain down to the socket's own error."""
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and not isinstance(cause, ServiceError):
        chain.append(cause)
    return chain


def plain(page: str) -> str:
    return short(html.unescape(re.sub(r"<[^<>]*>", " ", page[:20_000])))


def short(text: str) -> str:
    return " ".join(text[:20_000].split())[:_LONGEST_WORDS]


def retry_after(headers: Any) -> float:
    """A date counts from the server's own clock, which may differ from ours."""
    wanted = headers.get("Retry-After", "0")
    with suppress(ValueError):
        return max(0.0, float(wanted))
    then, now = parsedate_tz(wanted), parsedate_tz(headers.get("Date", ""))
    return max(0.0, mktime_tz(then) - (mktime_tz(now) if now else time.time())) if then else 0
