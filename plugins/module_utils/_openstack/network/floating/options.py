# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The options with which a server or a load balancer asks for a floating IP."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...._engine.errors import InvalidInput
from ...._engine.schema.fields import Field, Role
from ...._engine.schema.references import Link, Ref
from ...._engine.schema.values import Address, Boolean, Text, Value, Visitor
from .addresses import is_address

_NETWORK = Ref("network")

ALLOW_MOVE = Field(
    "allow_move",
    Boolean(),
    "Take a floating IP from whatever uses it. Without this, an address in use is an error that names its holder.",
    Role.SETTING,
    default=False,
)


class _Held(Link):
    """An address on a port. It reads as its network, which is what can be asked for again elsewhere."""

    __slots__ = ("address",)

    address: str


class _NetworkOrAddress(Value):
    """An external network, for any address from it, or one address. It is empty text where there is none."""

    shape = "str"

    def parse(self, given: Any) -> str:
        if given is True:
            raise InvalidInput("must be an external network or an address, or `false` for none.")
        text = Text().parse(given)
        return Address().parse(text) if is_address(text) else text

    def load(self, observed: Any) -> str:
        if not observed:
            return ""
        held = _Held(observed["floating_network_id"])
        held.kind, held.id, held.resource = _NETWORK.kind, str(held), {"id": str(held)}
        held.address = observed["floating_ip_address"]
        return held

    def matches(self, wanted: Any, current: Any) -> bool:
        return bool(wanted == self.relevant(current, wanted))

    def relevant(self, current: Any, wanted: Any) -> Any:
        return current.address if isinstance(current, _Held) and is_address(wanted) else current

    def rewrite(self, value: Any, visit: Visitor, siblings: Mapping[str, Any]) -> Any:
        return value if is_address(value) else _NETWORK.rewrite(value, visit, siblings)


NETWORK_OR_ADDRESS = _NetworkOrAddress()
