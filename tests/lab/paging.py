"""Read a listing to its end, however small the profile's pages are."""

from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import urljoin


def every_row(get_json: Callable[[str], Any], address: str, plural: str) -> Iterator[Any]:
    while True:
        page = get_json(address)
        yield from page[plural]
        following = _next_link(page)
        if not (page[plural] and following):
            return
        address = urljoin(address, following)


def _next_link(page: dict[str, Any]) -> Any:
    for name, links in page.items():
        if name.endswith("links") and isinstance(links, list):
            return next((link["href"] for link in links if link["rel"] == "next"), None)
    return page.get("links", page).get("next")  # Keystone and Designate have a mapping, and Glance a bare key.
