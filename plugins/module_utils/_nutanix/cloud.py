# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Prism Central as kinds see it: whole lists, and writes that return once their task has ended."""

from __future__ import annotations

import itertools
import threading
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from .._engine.cloud import Cloud
from .._engine.errors import NotFound, ServiceError
from .._engine.kind import Kind
from .._engine.registry import Registry
from .._engine.retry import retrying
from .._engine.schema.values import Resource
from .client import Answer, Client, Request
from .config import Config
from .failures import Stale, task_failure

PAGE = 100  # the most that the API allows

_TASKS = "/api/prism/v4.0/config/tasks"
_FINAL = ("SUCCEEDED", "FAILED", "CANCELED")


def member(collection: str, resource_id: str) -> str:
    return f"{collection}/{quote(resource_id, safe='')}"


class Nutanix(Cloud):
    def __init__(self, kinds: Registry[Kind[Any]], timeout: float, config: Config) -> None:
        super().__init__(kinds, timeout)
        self._url = config.url
        self.client = Client(config, on_write=self.written.set)
        # Machines hold only the ids of their categories. All views share the names, which no write of ours changes.
        self.category_names: dict[str, str] = {}
        self.naming_categories = threading.Lock()

    @property
    def account(self) -> str:
        return self._url

    def send(self, request: Request) -> Answer:
        if request.writes:
            self.about_to_write()
        return self.client.send(request, self.deadline)

    def get(self, path: str) -> Resource | None:
        try:
            return dict(self.send(Request("GET", path, expects="data")).body["data"])
        except NotFound:
            return None

    def pages(self, path: str, condition: str = "") -> list[Resource]:
        """Every page. An item may come twice if the list changes meanwhile."""

        def page(number: int) -> tuple[list[Resource], int]:
            query = {"$page": number, "$limit": PAGE} | ({"$filter": condition} if condition else {})
            body = self.send(Request("GET", path, query=query, expects="metadata")).body
            return body.get("data") or [], body["metadata"].get("totalAvailableResults", 0)

        found: list[Resource] = []
        former_total = 0
        for number in itertools.count():
            items, total = page(number)
            # Deletions move items onto pages that were already read, where they would pass for absent.
            for earlier in range(max(0, number + (total - former_total) // PAGE), number):
                found += page(earlier)[0]
            found, former_total = found + items, total
            if not items or (len(items) < PAGE and number * PAGE + len(items) >= total) or total == (number + 1) * PAGE:
                break
        return found

    def perform(self, request: Request, what: str) -> Resource:
        """Write, and return the finished task. A write that needs no task gives its own answer."""
        data = self.send(request).body.get("data") or {}
        if not data.get("$objectType", "").endswith(".TaskReference"):
            return data
        task = self.awaited(data["extId"], what)
        if task["status"] != "SUCCEEDED":
            raise task_failure(task, what)
        return task

    def ended(self, task_id: str) -> Resource | None:
        """The task, if it is over. A new one may take a moment to show."""
        task = self.get(member(_TASKS, task_id))
        return task if task and task.get("status") in _FINAL else None

    def awaited(self, task_id: str, what: str) -> Resource:
        return self.wait(f"task {task_id} to {what}", lambda: self.ended(task_id))

    def change(
        self, method: str, path: str, what: str, action: str = "", body: Callable[[Resource], Any] | None = None
    ) -> None:
        """Write to the resource as it is now. If it changes before the task runs, read it again and start over."""

        def attempt() -> None:
            answer = self.send(Request("GET", path, expects="data"))
            target = f"{path}/$actions/{action}" if action else path
            self.perform(
                Request(method, target, body and body(answer.body["data"]), etag=answer.etag, writes=True), what
            )

        retrying(attempt, Stale, self.deadline)

    def remove(self, path: str, what: str) -> None:
        """Delete. A task that failed because someone else was quicker has the same outcome."""
        try:
            self.change("DELETE", path, what)
        except ServiceError:
            if self.get(path):
                raise
