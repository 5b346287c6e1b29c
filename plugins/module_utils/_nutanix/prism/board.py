# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The notice board of a Prism Central: the values of one category that nothing carries."""

from __future__ import annotations

import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

from ..._engine.board import Board, Reading
from ..._engine.errors import Conflict, NotFound
from ..._engine.marks import PREFIX
from ..._engine.schema.values import Resource
from ..client import Request
from ..cloud import Nutanix, equal, member
from ..spelling import escaped, unescaped
from .category import CATEGORIES, post_category

KEY = f"{PREFIX}notice"

_PURPOSE = "Tells other runs of the Ansible collection plumbline.cloud that one is at work."


def _posted(cloud: Nutanix) -> list[Resource]:
    return [one for one in cloud.pages(CATEGORIES, equal(key=KEY)) if one["key"] == KEY]


class CategoryBoard(Board):
    lengths = (64,)

    def read(self, cloud: Nutanix) -> Reading:
        notices = frozenset(unescaped(one["value"]) for one in _posted(cloud))
        date = cloud.client.latest_date
        return Reading(
            notices, None, parsedate_to_datetime(date).timestamp() if date else time.time(), time.monotonic()
        )

    def post(self, cloud: Nutanix, notice: str) -> None:
        body = {"key": KEY, "value": escaped(notice), "description": _PURPOSE}
        with suppress(Conflict):  # it is there already
            post_category(cloud, body, is_notice=True)

    def withdraw(self, cloud: Nutanix, notice: str) -> None:
        for category in _posted(cloud):
            if unescaped(category["value"]) == notice:
                path = member(CATEGORIES, category["extId"])
                with suppress(NotFound):
                    etag = cloud.send(Request("GET", path, expects="data")).etag
                    cloud.send(Request("DELETE", path, etag=etag, writes=True, is_notice=True))
