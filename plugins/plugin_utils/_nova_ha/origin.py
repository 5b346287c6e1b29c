# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks a package origin, as a malformed source stops apt altogether."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from .problems import Problems

_VARIABLE = "nova_ha_package_origin"


def check_origin(origin: Any, problems: Problems) -> None:
    if not (isinstance(origin, Mapping) and _words(origin.get("uris")) and _words(origin.get("suites"))):
        problems.add(f"{_VARIABLE} is distro, or an apt source with uris, suites, components and signed_by.")
        return
    problems.unknown_keys(_VARIABLE, origin, ("uris", "suites", "components", "signed_by"))
    if not all(re.match(r"[a-z][a-z0-9+.-]*:.", uri) for uri in _words(origin["uris"])):
        problems.add(f"{_VARIABLE}.uris takes URIs, such as https://example.org/debian.")
    has_components = bool(_words(origin.get("components")))
    if any(suite.endswith("/") == has_components for suite in _words(origin["suites"])):
        problems.add(f"{_VARIABLE} needs components, such as main, unless its suites end in a slash. Then it has none.")
    key = origin.get("signed_by")
    if key and not (isinstance(key, str) and re.match(r"\s*(/|-----BEGIN PGP PUBLIC|[0-9A-Fa-f]{40})", key)):
        problems.add(f"{_VARIABLE}.signed_by is an absolute path, a fingerprint or the text of a public key.")


def _words(given: Any) -> list[str]:
    return " ".join(map(str, given if isinstance(given, list) else [given or ""])).split()
