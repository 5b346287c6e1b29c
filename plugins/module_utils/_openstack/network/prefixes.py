# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A set of addresses, written as the fewest networks that cover it, which is how Neutron keeps a pool's prefixes."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterable
from typing import Any

from ..._engine.errors import InvalidInput
from ..._engine.schema.containers import ListOf
from ..._engine.schema.pending import has_pending


def _networks(prefixes: Iterable[str]) -> list[Any]:
    return list(map(ipaddress.ip_network, prefixes))


def merged(prefixes: Iterable[str]) -> list[str]:
    return list(map(str, ipaddress.collapse_addresses(_networks(prefixes))))


def minus(prefixes: Iterable[str], others: Iterable[str]) -> list[str]:
    """Two networks that overlap are always one inside the other."""
    rest = _networks(prefixes)
    for other in _networks(others):
        around = (one for one in rest if one.overlaps(other) and one.prefixlen < other.prefixlen)
        rest = [
            *(one for one in rest if not one.overlaps(other)),
            *(p for one in around for p in one.address_exclude(other)),
        ]
    return merged(map(str, rest))


def is_ipv6(prefixes: Iterable[str]) -> bool:
    return any(":" in prefix for prefix in prefixes)


class Prefixes(ListOf):
    def parse(self, given: Any) -> list[str]:
        prefixes = super().parse(given)
        if not prefixes:
            raise InvalidInput("must have at least one prefix.")
        if has_pending(prefixes):
            return prefixes
        if len({":" in prefix for prefix in prefixes}) > 1:
            raise InvalidInput("must be all IPv4 or all IPv6.")
        return merged(prefixes)

    def load(self, observed: Any) -> list[str]:
        return merged(super().load(observed))

    def removed(self, wanted: Any, current: Any) -> list[str]:
        return [] if has_pending(wanted) else minus(current, wanted)
