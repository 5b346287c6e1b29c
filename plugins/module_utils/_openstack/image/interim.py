# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The interim name of a volume's copy, as in "debian [plumbline.copy=DIGEST plumbline.owner=shop]". A stored format.

Cinder gives the copy no tags, and Glance undoes whatever is set while the data arrives. So the name holds its marks.
"""

from __future__ import annotations

import re

from ..._engine.marks import OWNER, PROTECT, Marks
from ..._engine.schema.values import Resource, without
from ..api.cloud import OpenStack
from ..api.marks import InTags, as_tags, in_tags, with_marks
from ..api.rest import RestKind

_COPY = "copy"
_SUFFIX = re.compile(r" \[(plumbline\.copy=[^\[\]]+)\]\Z")
_NAME_START = 130  # characters of the real name, which leave room for the longest marks


def interim_name(name: str, digest: str, marks: Marks) -> str:
    kept = {_COPY: digest} | {one: marks[one] for one in (OWNER, PROTECT) if one in marks}
    return f"{name[:_NAME_START]} [{' '.join(as_tags(kept))}]"


def _in_name(image: Resource) -> Marks:
    found = _SUFFIX.search(image.get("name") or "")
    return in_tags(found[1].split()) if found else {}


def copy_digest(image: Resource) -> str | None:
    return _in_name(image).get(_COPY)


class ImageMarks(InTags):
    def read(self, resource: Resource) -> Marks:
        return without(_in_name(resource), _COPY) | super().read(resource)

    def write(self, cloud: OpenStack, kind: RestKind, resource: Resource, marks: Marks) -> None:
        digest = copy_digest(resource)
        name = {"name": interim_name(_SUFFIX.sub("", resource["name"]), digest, marks)} if digest else {}
        kind.send_update(cloud, resource, name | {"tags": with_marks(resource["tags"], marks)})
