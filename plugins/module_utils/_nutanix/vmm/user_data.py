# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The user data that a machine is given."""

from __future__ import annotations

import re

from ..._engine.schema.values import Resource, Values
from ..infrastructure.prism_element import is_central, version_of

_HEADER = "#cloud-config"
_JINJA_HEADER = re.compile(r"## *template: *jinja *\r?\n")
_HOST_NAME = re.compile(r"\{\{ *(ds\.meta_data\.hostname|v1\.local_hostname) *\}\}")
_JINJA = re.compile(r"\{[{%#]")


def user_data(values: Values) -> str:
    """Without user data there is no config drive, and so no host name. Empty text asks for that.

    AOS 7.3 wants the header of a cloud-config first, so a template that asks only for the host name is filled in here.
    """
    text: str = values.get("user_data", f"{_HEADER}\n{{}}\n")
    if wants_header(values["prism_element"].resource) and (header := _JINJA_HEADER.match(text)):
        template = text[header.end() :]
        if template.startswith(_HEADER) and not _JINJA.search(_HOST_NAME.sub("", template)):
            return _HOST_NAME.sub(lambda found: str(values["name"]), template)
    return text


def may_be_mishandled(values: Values) -> bool:
    text = user_data(values)
    return bool(text) and wants_header(values["prism_element"].resource) and not text.startswith(_HEADER)


def wants_header(element: Resource) -> bool:
    return not is_central(element) and re.search(r"(?<![\d.])7\.3(?!\d)", version_of(element)) is not None
