# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Every way in which a run can fail, each with a message fit to show to a user."""

from __future__ import annotations

import copy
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

_LONGEST_QUOTE = 80
_MOST_SHOWN = 10

NO_ANSWER = "no answer in time"  # the `code` of a ServiceError for a request that was given up
TOO_OLD = 406  # the `status` of a ServiceError for a service that lacks the version which a request needs


class Failure(Exception):
    """Ends a run with its message and no traceback."""


class InvalidInput(Failure):
    """The declaration is wrong, whatever the cloud holds."""


class Duplicate(InvalidInput):
    """Two entries mean one resource."""


class Unresolved(Failure):
    """A reference names nothing."""


class Ambiguous(Failure):
    """More than one resource matches."""


class Timeout(Failure):
    """The deadline passed during a wait."""


class Blocked(Failure):
    """The plan has blockers, or the cloud no longer is as the plan saw it. Nothing that they concern was written."""


class Postponed(Exception):
    """A step cannot run yet. It counts as skipped, and not as failed."""


class ServiceError(Failure):
    """A service refused a request or did not answer it."""

    # A gateway can give up on a write that the service is still working on. This is the number of seconds in which
    # such a write may still take effect, and 0 if the request certainly did nothing.
    uncertain_for: float = 0

    def __init__(self, message: str, *, status: int | None = None, code: str = "", words: str = "") -> None:
        super().__init__(message)
        self.status = status
        self.code = code  # the service's own name for the error, if it has one
        self.words = words  # the service's own text


class NotFound(ServiceError):
    """The service itself says that there is no such thing. Nothing else means "absent"."""


class NotOffered(ServiceError):
    """The cloud lacks a service that clouds may do without, so it holds nothing of that service."""


class NotInCatalog(ServiceError):
    """The cloud lacks a service that nearly all have. That may be a mistake, so nothing counts as absent."""


class Conflict(ServiceError):
    """The request clashes with what is there."""


class Retryable(ServiceError):
    """Another attempt may work."""

    retry_after: float = 0
    most_attempts: float = math.inf


class Transient(Retryable):
    """The same request can safely be sent again."""


class Uncertain(Retryable):
    """The write may have happened, so look before sending it again."""

    uncertain_for: float = 5


def quoted(value: object) -> str:
    """A value for a message, cut short so that huge input makes no huge error."""
    text = repr(str(value) if isinstance(value, str) else value)
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."


def joined(parts: Sequence[str], separator: str = ", ") -> str:
    """The first few parts as one text, and how many more there are."""
    rest = len(parts) - _MOST_SHOWN
    return separator.join([*parts[:_MOST_SHOWN], *([f"and {rest} more"] if rest > 0 else [])])


def explain(error: BaseException) -> str:
    if isinstance(error, Failure):
        return str(error)
    return f"unexpected {type(error).__name__}: {error}. This is a bug in plumbline.cloud; please report it."


@contextmanager
def concerning(subject: str) -> Iterator[None]:
    """Say in any failure what it is about."""
    try:
        yield
    except Failure as error:
        told = copy.copy(error)  # several threads may be holding the same failed read
        told.args = (f"{subject}: {error}",)
        raise told from error


@contextmanager
def unless_refused() -> Iterator[None]:
    """Leave the block if the cloud lacks what it reads, or does not show that to this user."""
    try:
        yield
    except ServiceError as error:
        if error.status not in (403, 404, TOO_OLD):
            raise


def origin(error: BaseException) -> BaseException:
    """The failure as it was first raised."""
    return origin(error.__cause__) if isinstance(error.__cause__, Failure) else error
