# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Reads every page of a listing, in the way that its service pages."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qs, urlsplit

from ..._engine.errors import ServiceError
from ..._engine.schema.values import Resource

if TYPE_CHECKING:
    from .cloud import OpenStack
    from .service import Service

_RESTARTS = 3


class Paging:
    parameter = "marker"  # the query parameter that says where a page starts
    repeat_advice = ""  # what the user can do where the service ignores that parameter

    def next_start(self, page: Any, rows: Sequence[Resource], read: int) -> str | None:
        """Where the next page starts, or None after the last. `read` counts the rows of all pages so far."""
        raise NotImplementedError


@dataclass(frozen=True)
class NextLink(Paging):
    """Each page links to the next. Only the start is taken from that: a link may drop filters or name an inner host."""

    link_in: Callable[[Mapping[str, Any]], str | None]
    parameter: str = "marker"

    def next_start(self, page: Any, rows: Sequence[Resource], read: int) -> str | None:
        if not (link := self.link_in(page)):
            return None
        starts = parse_qs(urlsplit(link).query).get(self.parameter)
        return starts[-1] if starts else next((row.get("id") for row in reversed(rows)), None)


@dataclass(frozen=True)
class UntilEmpty(Paging):
    """Pages have no links, so only an empty page proves the end."""

    marker_attribute: str = ""  # of the last row; without it, pages start at an offset
    parameter: str = "marker"

    def next_start(self, page: Any, rows: Sequence[Resource], read: int) -> str | None:
        return str(rows[-1][self.marker_attribute] if self.marker_attribute else read) if rows else None


def _in_links_list(page: Mapping[str, Any]) -> str | None:
    # The key is mostly the plural with "_links", but Cinder's volume types have the singular.
    links = (link for key, links in page.items() if key.endswith("_links") for link in links or ())
    return next((link["href"] for link in links if link.get("rel") == "next"), None)


LINKS_LIST = NextLink(_in_links_list)


def list_all(
    cloud: OpenStack, service: Service, url_path: str, plural: str, params: Mapping[str, Any] | None = None
) -> list[Resource]:
    """`plural` is the key of the rows in a page, or empty text where a page is a bare list."""
    return [row for page in list_pages(cloud, service, url_path, plural, params) for row in page]


def list_pages(
    cloud: OpenStack, service: Service, url_path: str, plural: str, params: Mapping[str, Any] | None = None
) -> list[list[Resource]]:
    restarts = 0
    while True:
        try:
            return _read_once(cloud, service, url_path, plural, params or {})
        except _ListingChanged as error:
            if restarts == _RESTARTS:
                raise ServiceError(f"{error} The listing keeps changing between its pages.") from None
            restarts += 1


class _ListingChanged(Exception):
    """The pages read so far may lack a row, so the listing has to start again."""


def _read_once(
    cloud: OpenStack, service: Service, url_path: str, plural: str, params: Mapping[str, Any]
) -> list[list[Resource]]:
    paging = service.paging
    pages: list[list[Resource]] = []
    starts: list[str] = []
    while True:
        try:
            page = cloud.get(service, url_path, {**params, **({paging.parameter: starts[-1]} if starts else {})})
        except ServiceError as error:
            if starts and error.status in (400, 404):  # the resource that ended the last page was deleted
                raise _ListingChanged(str(error)) from None
            raise
        new = (page.get(plural) if isinstance(page, dict) else None) if plural else page or []
        if not isinstance(new, list):
            raise ServiceError(f"{service} answered a listing of {url_path} without {plural or 'rows'!r}.")
        is_repeat = bool(new and pages) and new == pages[-1][-len(new) :]
        pages.append(new)
        start = paging.next_start(page, new, sum(map(len, pages)))
        if start is None or (start in starts and not new):
            if paging.parameter == "offset" and _overlap(pages):
                raise _ListingChanged(f"{service} shows a row of {url_path} on two pages.")
            return pages
        if start in starts or is_repeat:
            message = f"{service} repeats a page of {url_path}, so the listing cannot be trusted."
            raise ServiceError(f"{message} {paging.repeat_advice}".strip())
        starts.append(start)


def _overlap(pages: Sequence[Sequence[Resource]]) -> bool:
    """Nova's server groups come in no fixed order. If that changes between two offsets, one row hides another."""
    ids = [{row["id"] for row in page if "id" in row} for page in pages]
    return sum(map(len, ids)) > len(set().union(*ids))
