# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Vendors' profiles. The SDK fetches some over HTTP, in each process and with no second attempt."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any

from ..._engine.errors import ServiceError, Transient, quoted
from ..._engine.polling import Deadline
from ..._engine.retry import retrying
from ..._engine.run_cache import RunCache
from ..._http.failures import BROKEN, UNREACHABLE, Attempt, causes_of, policy_for, retryable, short
from ..._http.timeouts import bounded
from . import sdk

_REFUSAL = re.compile(r"could not be fetched: ((\d+).*)")


def settings_of(name: str, expand: Callable[[], dict[str, Any]], cache: RunCache, deadline: Deadline) -> dict[str, Any]:
    """What `expand` makes of a profile, which the tasks of a run share."""
    key, attempt = f"profile {name}", Attempt(f"The profile {quoted(name)} cannot be fetched")

    def fetch() -> dict[str, Any]:
        try:
            return bounded(expand, deadline)
        except sdk.SDKException as error:
            if not (refusal := _REFUSAL.search(str(error))):
                raise
            cause, policy = f"its server answered {refusal[1]}", policy_for(int(refusal[2]))
        except (AttributeError, LookupError, TypeError, ValueError):
            cause, policy = "the answer is no profile", BROKEN
        except OSError as error:
            cause, policy = short(str(causes_of(error)[-1])) or "its server did not answer in time", UNREACHABLE
        message = f"{attempt.title}: {cause.rstrip('. ')}."
        raise retryable(message, attempt, policy) if policy else ServiceError(message)

    if (text := cache.get(key)) is None:
        try:
            cache.put(key, text := json.dumps(retrying(fetch, Transient, deadline)))
        except ServiceError as error:
            raise ServiceError(f"{error} A profile of that name in clouds-public.yaml needs no fetching.") from None
    return dict(json.loads(text))
