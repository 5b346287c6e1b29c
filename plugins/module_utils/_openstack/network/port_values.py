# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The types of a port's values."""

from __future__ import annotations

import ipaddress
import re
from collections import Counter
from typing import Any

from ..._engine.errors import InvalidInput, quoted
from ..._engine.schema.containers import ListOf, Pairing, Struct
from ..._engine.schema.fields import Field
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Address, Integer, Resource, Text, Values, check_host_bits, is_mistyped


class LowerCase(Text):
    def parse(self, given: Any) -> str:
        return super().parse(given).lower()

    def load(self, observed: Any) -> str:
        return super().load(observed).lower()


class DnsDomain(LowerCase):
    """Neutron refuses a domain without the final dot."""

    def parse(self, given: Any) -> str:
        text = super().parse(given)
        return text.removesuffix(".") + "." if text else ""


class MacAddress(LowerCase):
    def parse(self, given: Any) -> str:
        text = super().parse(given).strip().replace("-", ":")
        if not re.fullmatch(r"[0-9a-f]{2}(:[0-9a-f]{2}){5}", text):
            raise InvalidInput(f"{quoted(given)} is not a MAC address such as 'fa:16:3e:00:00:01'. Quote it in YAML.")
        return text


class _AddressOrNetwork(Address):
    def parse(self, given: Any) -> str:
        try:
            parsed = ipaddress.ip_interface(str(given).strip())
        except ValueError:
            raise InvalidInput(f"{quoted(given)} is neither an IP address nor a network.") from None
        check_host_bits(parsed)
        return self.load(parsed) or ""

    def load(self, observed: Any) -> str | None:
        """Neutron keeps host bits. Those that `parse` refuses are dropped, so that an export can be deployed."""
        if not observed:
            return None
        found = ipaddress.ip_interface(str(observed).strip())
        return str(found.ip if found.network.num_addresses == 1 else found.network if is_mistyped(found) else found)


def is_autoconfigured(address: Values) -> bool:
    """Whether Neutron derived the address from the MAC (EUI-64). It then neither takes nor drops it on request."""
    return ipaddress.ip_address(address["ip_address"]).packed[11:13] == b"\xff\xfe"


class FixedAddresses(ListOf):
    """The exact addresses of a port or a gateway, apart from autoconfigured ones that nobody asked for."""

    def pair(self, wanted: list[Any], current: list[Any]) -> Pairing:
        pairing = super().pair(wanted, current)
        return pairing._replace(extra=[address for address in pairing.extra if not is_autoconfigured(address)])

    def relevant(self, current: Any, wanted: Any) -> list[Any]:
        unasked = list(filter(is_autoconfigured, super().pair(wanted, current).extra))
        return [address for address in current if address not in unasked]


def _says_where(address: Values) -> Values:
    if not address:
        raise InvalidInput("give ip_address, subnet_id or both.")
    return address


def _with_ip_version(option: Values) -> Values:
    if option.setdefault("ip_version", 4) not in (4, 6):
        raise InvalidInput("ip_version: must be 4 or 6.")
    return option


FIXED_IPS = FixedAddresses(
    Struct(
        (
            Field("ip_address", Address(), "The address. Without it, any address of the subnet will do."),
            Field("subnet_id", Ref("subnet", within=(("network", "network"),)), "The subnet.", aliases=("subnet",)),
        ),
        canonical=_says_where,
        shorthand=lambda address: {"ip_address": address},
    ),
    repeats=True,
    most=256,
)
ADDRESS_PAIRS = ListOf(
    Struct(
        (
            Field("ip_address", _AddressOrNetwork(), "An address or a network.", required=True),
            Field("mac_address", MacAddress(), "The MAC address, if not the port's own."),
        ),
        shorthand=lambda address: {"ip_address": address},
    ),
    most=256,
)
DHCP_OPTIONS = ListOf(
    Struct(
        (
            Field("opt_name", Text(longest=64), "The option's name.", required=True),
            Field("opt_value", Text(free=True), "Its value.", required=True),
            Field("ip_version", Integer(), "V(4), which is assumed, or V(6)."),
        ),
        canonical=_with_ip_version,
    ),
    key=lambda option: (option["opt_name"], option["ip_version"]),
)


def crowded_addresses(port: Resource) -> list[str]:
    """A new port gets one address of each family, and those that are autoconfigured. Which came later is not known."""
    addresses = [one["ip_address"] for one in port["fixed_ips"] if not is_autoconfigured(one)]
    families = Counter(":" in address for address in addresses)
    return [address for address in addresses if families[":" in address] > 1]
