# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A view of a cloud, as kinds use it: a store to read from, a deadline, and perhaps permission to write."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from .board import Board, Reading
from .errors import NO_ANSWER, ServiceError
from .polling import Deadline, SharedPoll, timed_out, wait_until
from .schema.references import Link
from .schema.values import Resource
from .store import Keys, Source, Store

if TYPE_CHECKING:
    from .kind import Kind
    from .registry import Registry

T = TypeVar("T")
SomeCloud = TypeVar("SomeCloud", bound="Cloud")

_SLOWEST_ANSWER = 30  # seconds that a busy service may take; a look that is given up sooner says nothing against it


class Cloud:
    """Each provider adds its requests to this, and calls `about_to_write` before any that is not a read."""

    # Names of kinds and fields. Reports put first what differs in them, and exports list kinds in this order.
    exposing: ClassVar[Set[str]] = frozenset()
    endangering: ClassVar[Set[str]] = frozenset()
    kind_order: ClassVar[Sequence[str]] = ()

    def __init__(self, kinds: Registry[Kind[Any]], timeout: float) -> None:
        self.kinds = kinds
        self.store = Store()
        self.deadline = Deadline(timeout)
        self.scope: Link | None = None
        self.writable = False
        self.check_mode = False  # no real run follows the plan
        # All views share what follows.
        self.warnings: list[str] = []
        self._warned: set[str] = set()
        self.secret_values: set[str] = set()  # those that no option declares secret, as they come from a file
        self.refused_kinds: dict[str, str] = {}  # the kinds that this user may not list, each with the reason
        self.polls: dict[Source, SharedPoll] = {}
        self.written = threading.Event()
        self.board: Board | None = None

    def _copy(self: SomeCloud) -> SomeCloud:
        """A plan makes a dozen views for each resource, and Python's own way to copy is several times slower."""
        view = object.__new__(type(self))
        vars(view).update(vars(self))
        return view

    @property
    def account(self) -> str:
        """Tells this cloud and project from any other."""
        raise NotImplementedError

    @property
    def has_project(self) -> bool:
        """False for credentials of the whole system, and for a service that runs without any."""
        return True

    @property
    def token_project(self) -> str | None:
        """The id of the credentials' project, on a cloud where an entry can name another."""
        return None

    @property
    def user_id(self) -> str:
        """Empty where resources never belong to a user."""
        return ""

    @property
    def secret(self) -> str:
        """Random and lasting, and known to all who can log in, but in no result. Empty where there is no such thing."""
        return ""

    @property
    def target(self) -> dict[str, str]:
        """Where the run acts, in words for the user."""
        return {"cloud": self.account}

    def read_board(self) -> Reading | None:
        return self.board.read(self) if self.board else None

    def offers(self, service: str) -> bool:
        """Whether the cloud has a service that a kind names as its `optional_service`."""
        return True

    def view(
        self: SomeCloud, *, timeout: float | None = None, writable: bool = False, store: Store | None = None
    ) -> SomeCloud:
        """A view that has read nothing yet, unless it is given a store."""
        view = self._copy()
        view.store, view.writable = store or Store(), writable
        if timeout is not None:
            view.deadline = Deadline(timeout)
        return view

    def reading_many(self: SomeCloud) -> SomeCloud:
        """A view that lists a kind once, instead of asking for each resource."""
        return self.view(store=Store(many_wanted=True))

    def as_found(self: SomeCloud) -> SomeCloud:
        """A view without what the plan would create, and with what it would replace."""
        return self.view(store=self.store.as_found())

    def within(self: SomeCloud, scope: Link | None) -> SomeCloud:
        view = self._copy()
        view.scope = scope or self.scope
        return view

    def where(self, source: Source, **filters: Any) -> list[Resource]:
        """The resources whose attributes are exactly these."""
        return self.store.where(self, source, filters)

    def having(self, source: Source, keys: Keys, wanted: Iterable[Hashable], **filters: Any) -> list[Resource]:
        """Those of them for which `keys` gives any of the wanted ones. Each function gets an index: pass no lambda."""
        return self.store.where(self, source, filters, keys, tuple(wanted))

    def derived(self, derive: Callable[..., T], *arguments: Hashable) -> T:
        """`derive(cloud, *arguments)` for the cloud as found, worked out once for as long as the reads are kept."""
        return self.store.once((derive, self.scope, arguments), lambda: derive(self.as_found(), *arguments))

    def wait(self, what: str | Callable[[], str], probe: Callable[[], T | None]) -> T:
        describe = what if callable(what) else lambda: what

        def afresh() -> T | None:
            self.store.forget()
            is_late = self.deadline.remaining < _SLOWEST_ANSWER
            try:
                return probe()
            except ServiceError as error:
                if is_late and error.code == NO_ANSWER and not error.uncertain_for:
                    # No Timeout: callers take that for a resource that was seen to be stuck, and may replace it.
                    raise ServiceError(timed_out(self.deadline, describe())) from None
                raise

        return wait_until(afresh, self.deadline, describe)

    def warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self.warnings.append(message)

    def about_to_write(self) -> None:
        if not self.writable:
            raise RuntimeError("a write was attempted while planning")
        self.store.forget()
