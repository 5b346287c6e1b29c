"""Read a listing to its end, however small the profile's pages are."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urljoin

from keystoneauth1.exceptions import BadRequest, NotFound

_RESTARTS = 5


def every_row(get_json: Callable[[str], Any], address: str, plural: str) -> list[Any]:
    rows: list[Any] = []
    following, restarts = address, 0
    while True:
        try:
            page = get_json(following)
        except (BadRequest, NotFound):
            if not rows or restarts == _RESTARTS:
                raise
            # Another test has deleted the row that ended the last page.
            rows, following, restarts = [], address, restarts + 1
            continue
        rows += page[plural]
        link = _next_link(page)
        if not (page[plural] and link):
            return rows
        following = urljoin(following, link)


def _next_link(page: dict[str, Any]) -> Any:
    for name, links in page.items():
        if name.endswith("links") and isinstance(links, list):
            return next((link["href"] for link in links if link["rel"] == "next"), None)
    return page.get("links", page).get("next")  # Keystone and Designate have a mapping, and Glance a bare key.
