# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""References to secrets and containers, which other resources hold as URLs."""

from __future__ import annotations

import re
from typing import Any

from ..._engine.schema.references import Link, Ref
from ..._engine.schema.values import Resource

SECRET, CONTAINER = "secret", "secret_container"
KIND, URL = "kind", "url"  # attributes that every resource of these kinds is given

_URL = re.compile(r"\w+://.*/(secrets|containers)/([^/]+)/?")
_AS_WRITTEN = "as_written"


def at_url(url: str) -> Resource:
    """What a URL alone tells. Octavia may use another key manager, whose references have any form."""
    parts = _URL.fullmatch(url)
    kind = CONTAINER if parts and parts[1] == "containers" else SECRET
    return {"id": parts[2] if parts else url, URL: url, KIND: kind}


def as_written(url: str) -> Resource:
    """Stands for a resource that a task gives by its URL, which is passed on without any request."""
    return at_url(url) | {"name": url, _AS_WRITTEN: True}


def is_as_written(link: Link) -> bool:
    return _AS_WRITTEN in link.resource


def target_id(reference: str) -> str:
    return reference.id if isinstance(reference, Link) else reference


class UrlRef(Ref):
    """A name, id or URL, which the API gets as a URL."""

    def load(self, observed: Any) -> str:
        return self.link(at_url(observed)) if observed else ""

    def link(self, resource: Resource) -> Link:
        link = Link(resource.get(URL) or resource["id"])  # a draft has no URL yet
        link.kind, link.id, link.resource = resource.get(KIND, self.kind), resource["id"], resource
        return link

    def matches(self, wanted: Any, current: Any) -> bool:
        """A name stands for the resource, under whichever of the key manager's addresses."""
        if isinstance(wanted, Link) and not is_as_written(wanted):
            return wanted.id == target_id(current)
        return bool(wanted == current)


TO_SECRET = UrlRef(SECRET)
TO_CERTIFICATE = UrlRef(SECRET, or_kinds=(CONTAINER,))
