# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What is kept of an image's source, as an import may convert it and Glance hashes with few algorithms."""

from __future__ import annotations

from collections.abc import Mapping

from ..._engine.marks import ASKED, Marks
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack
from ..api.marks import in_tags, with_marks
from .properties import patch

SOURCE_HASH = "owner_specified.openstack.sha256"  # the property in which openstacksdk keeps a file's hash
FORMATS = ("disk_format", "container_format")
VOLUME = "volume"  # the option, and the recorded fact that holds its id
# The rest is in marks, which property protections do not cover. A replacement inherits none with this prefix.
_PREFIX = f"{ASKED}source_"


def recorded(image: Resource) -> dict[str, str]:
    marks = in_tags(image.get("tags"))
    return {name.removeprefix(_PREFIX): value for name, value in marks.items() if name.startswith(_PREFIX)}


def source_marks(facts: Mapping[str, str]) -> Marks:
    return {_PREFIX + name: value for name, value in facts.items()}


def record(cloud: OpenStack, image: Resource, facts: Mapping[str, str]) -> None:
    marks = in_tags(image["tags"]) | source_marks(facts)
    patch(cloud, image, {"tags": with_marks(image["tags"], marks)})


def source_formats(image: Resource) -> dict[str, str]:
    return {name: recorded(image).get(name) or image[name] for name in FORMATS if image.get(name)}


def is_converted(image: Resource) -> bool:
    return any(image[name] != value for name, value in source_formats(image).items())
