# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Prism Central as kinds see it: whole lists, and writes that return once their task has ended."""

from __future__ import annotations

import itertools
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from .._engine.cloud import Cloud
from .._engine.errors import NotFound, ServiceError
from .._engine.kind import Kind
from .._engine.registry import Registry
from .._engine.retry import retrying
from .._engine.run_cache import RunCache
from .._engine.schema.values import Resource
from .client import Answer, Client, Request
from .config import Config
from .failures import NO_ACCESS_DATA, Resubmit, task_failure

PAGE = 100  # the most that the API allows

_TASKS = "/api/prism/v4.0/config/tasks"
_FINAL = ("SUCCEEDED", "FAILED", "CANCELED")
_MOST_SUBTASKS = 10  # that are read to explain a failure
_NOT_FILTERED_BY_ID = ("images",)


def member(collection: str, resource_id: str) -> str:
    return f"{collection}/{quote(resource_id, safe='')}"


def literal(text: str) -> str:
    """Text as OData writes it."""
    return "'{}'".format(text.replace("'", "''"))


def equal(**attributes: str) -> str:
    return " and ".join(f"{name} eq {literal(text)}" for name, text in attributes.items())


def starts_with(attribute: str, text: str) -> str:
    return f"startswith({attribute},{literal(text)})"


class Nutanix(Cloud):
    def __init__(self, kinds: Registry[Kind[Any]], timeout: float, config: Config, cache: RunCache) -> None:
        super().__init__(kinds, timeout)
        self._url = config.url
        self.client = Client(config, cache, on_write=self.written.set)
        # Machines hold only the ids of their categories. All views share the names, which no write of ours changes.
        self.category_names: dict[str, str] = {}
        self.naming_categories = threading.Lock()
        self.has_many_machines = threading.Event()

    @property
    def account(self) -> str:
        return self._url

    def send(self, request: Request) -> Answer:
        if request.writes:
            self.about_to_write()
        try:
            return self.client.send(request, self.deadline)
        except ServiceError as error:
            is_unclear = (error.status, error.code) == (403, NO_ACCESS_DATA)
            if is_unclear and request.member and self._is_unlisted(*request.member):
                raise NotFound(str(error), status=error.status, code=error.code, words=error.words) from None
            raise

    def _is_unlisted(self, collection: str, resource_id: str) -> bool:
        condition = "" if collection.endswith(_NOT_FILTERED_BY_ID) else equal(extId=resource_id)
        with suppress(ServiceError):
            return all(one["extId"] != resource_id for one in self.pages(collection, condition))
        return False

    def get(self, path: str) -> Resource | None:
        try:
            return dict(self.send(Request("GET", path, expects="data")).body["data"])
        except NotFound:
            return None

    def pages(self, path: str, condition: str = "", **options: str) -> list[Resource]:
        """Every page. An item may come twice if the list changes meanwhile. Options are OData's, without the `$`."""
        return [item for items, _total in self.paged(path, condition, **options) for item in items]

    def paged(self, path: str, condition: str = "", **options: str) -> Iterator[tuple[list[Resource], int]]:
        """Each page, with the length of the whole list."""
        asked = {f"${name}": text for name, text in (options | {"filter": condition}).items() if text}

        def page(number: int) -> tuple[list[Resource], int]:
            query = {"$page": number, "$limit": PAGE} | asked
            body = self.send(Request("GET", path, query=query, expects="metadata")).body
            return body.get("data") or [], body["metadata"].get("totalAvailableResults", 0)

        former_total = 0
        for number in itertools.count():
            items, total = page(number)
            # Deletions move items onto pages that were already read, where they would pass for absent.
            yield from map(page, range(max(0, number + (total - former_total) // PAGE), number))
            yield items, total
            former_total = total
            if not items or (len(items) < PAGE and number * PAGE + len(items) >= total) or total == (number + 1) * PAGE:
                break

    def perform(self, what: str, prepare: Callable[[], Request | None]) -> None:
        """Write, and await the task if there is one. `prepare` gives each attempt's request, or None if it is done."""

        def attempt() -> None:
            request = prepare()
            data = (self.send(request).body.get("data") if request else None) or {}
            if data.get("$objectType", "").endswith(".TaskReference"):
                task = self.awaited(data["extId"], what)
                if task["status"] != "SUCCEEDED":
                    raise self.failure_of(task, what)

        retrying(attempt, Resubmit, self.deadline)

    def failure_of(self, task: Resource, what: str) -> ServiceError:
        subtasks = []
        with suppress(ServiceError):  # the task's own failure is still worth telling
            for subtask in task.get("subTasks", [])[:_MOST_SUBTASKS]:
                subtasks.append(self.ended(subtask["extId"]) or {})
        return task_failure(task, [one for one in subtasks if one.get("status") == "FAILED"], what)

    def ended(self, task_id: str) -> Resource | None:
        """The task, if it is over. A new one may take a moment to show."""
        task = self.get(member(_TASKS, task_id))
        return task if task and task.get("status") in _FINAL else None

    def awaited(self, task_id: str, what: str) -> Resource:
        return self.wait(f"task {task_id} to {what}", lambda: self.ended(task_id))

    def change(
        self,
        method: str,
        path: str,
        what: str,
        action: str = "",
        body: Callable[[Resource], Any] | None = None,
        is_done: Callable[[Resource], bool] | None = None,
    ) -> None:
        """Write to the resource as it is now. A task that timed out may still have worked, which `is_done` tells."""

        def prepare() -> Request | None:
            answer = self.send(Request("GET", path, expects="data"))
            if is_done and is_done(answer.body["data"]):
                return None
            target = f"{path}/$actions/{action}" if action else path
            return Request(method, target, body and body(answer.body["data"]), etag=answer.etag, writes=True)

        self.perform(what, prepare)

    def remove(self, path: str, what: str) -> None:
        """Delete. A task that failed because someone else was quicker has the same outcome."""
        try:
            self.change("DELETE", path, what)
        except ServiceError:
            if self.get(path):
                raise
