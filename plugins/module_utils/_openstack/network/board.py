# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The project's notice board: tags on its default security group, which every project has exactly once."""

from __future__ import annotations

import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

from ..._engine.board import Board, Reading
from ..._engine.errors import NotFound, unless_refused
from ..._engine.marks import PREFIX, is_mark
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack, path
from .service import NEUTRON


class DefaultGroupBoard(Board):
    lengths = (255 - len(PREFIX), 60 - len(PREFIX))  # Neutron's limit on a tag since Xena, and before

    def __init__(self) -> None:
        self._group_id = ""

    def read(self, cloud: OpenStack) -> Reading | None:
        if not cloud.token_project or not cloud.offers(NEUTRON.type):
            return None
        query = {
            "name": "default",
            "project_id": cloud.token_project,
            "fields": ["id", "name", "tags", "revision_number"],
        }
        answer = None
        with unless_refused():
            answer = cloud.send(NEUTRON, "GET", "/security-groups", params=query)
        if answer is None:
            return None
        group: Resource = next((one for one in answer.body["security_groups"] if one["name"] == "default"), {})
        if "tags" not in group:
            return None
        self._group_id, date = group["id"], answer.headers.get("Date")
        return Reading(
            frozenset(tag.removeprefix(PREFIX) for tag in group["tags"] if is_mark(tag)),
            group.get("revision_number"),
            parsedate_to_datetime(date).timestamp() if date else time.time(),
            time.monotonic(),
            group["id"],
        )

    def post(self, cloud: OpenStack, notice: str) -> None:
        cloud.send(NEUTRON, "PUT", self._url(notice), is_notice=True)

    def withdraw(self, cloud: OpenStack, notice: str) -> None:
        with suppress(NotFound):
            cloud.send(NEUTRON, "DELETE", self._url(notice), is_notice=True)

    def _url(self, notice: str) -> str:
        return path("security-groups", self._group_id, "tags", PREFIX + notice)
