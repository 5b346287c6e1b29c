# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks the role's input, given as JSON on standard input, and prints the interface of each address."""

from __future__ import annotations

import json
import os
import re
import ssl
import subprocess
import sys
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Interface
from typing import Any

NAME = r"[A-Za-z0-9_.-]+"
TEXT_OPTIONS = {"name": NAME, "check_path": r"/[A-Za-z0-9_.~/?=&-]*", "check_status": r"\d{3}([,-]\d{3})*"}


def own_addresses() -> dict[IPv4Interface, str]:
    links = json.loads(subprocess.check_output(["ip", "-json", "-4", "address"]))
    return {
        IPv4Interface((entry["local"], entry["prefixlen"])): link["ifname"]
        for link in links
        for entry in link["addr_info"]
    }


def interface_of(text: str, own: dict[IPv4Interface, str], members: list[str]) -> str:
    try:
        virtual = IPv4Interface(text if "/" in text else "")
    except ValueError:
        sys.exit(f"The virtual IP {text} must be an IPv4 address with a prefix length, as in 192.0.2.10/24.")
    network = virtual.network
    if virtual.ip in (network.network_address, network.broadcast_address) or str(virtual.ip) in members:
        sys.exit(f"The virtual IP {text} must be a free address of its network.")
    for address, interface in own.items():
        if address.network == network and address.ip != virtual.ip:
            return interface
    sys.exit(
        f"The virtual IP {text} needs this host to have another address in {network}, "
        f"but it has only {', '.join(map(str, own))}."
    )


def check_service(service: dict[str, Any], virtual: list[str], members: dict[str, str]) -> None:
    where = f"The service {service['name']}"
    for option, pattern in TEXT_OPTIONS.items():
        if option in service and not re.fullmatch(pattern, str(service[option])):
            sys.exit(f"{where} needs a {option} that matches {pattern}.")
    for option in ("port", "backend_port"):
        if not 0 < int(service.get(option, 1)) < 65536:
            sys.exit(f"{where} needs a {option} from 1 to 65535.")
    if unknown := set(service.get("addresses", ())) - set(virtual):
        sys.exit(f"{where} listens on {', '.join(sorted(unknown))}, which virtual_ip_addresses lacks.")
    for name, limit in (service.get("backend_limits") or {}).items():
        if name not in (service.get("backends") or members) or not re.fullmatch(r"[1-9][0-9]*", str(limit)):
            sys.exit(f"{where} needs backend_limits that map its backends to numbers above 0, not {name}: {limit}.")
    for name, address in service.get("backends", {}).items():
        try:
            IPv4Address(str(address) if re.fullmatch(NAME, name) else "")
        except ValueError:
            sys.exit(f"{where} needs backends that map host names to IPv4 addresses, not {name}: {address}.")


def server_context(certificate: str, key: str) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    with os.fdopen(os.memfd_create("pem"), "w") as file:
        print(certificate.lstrip("\ufeff"), key.lstrip("\ufeff"), sep="\n", file=file, flush=True)
        try:
            context.load_cert_chain(f"/proc/self/fd/{file.fileno()}", password="")
        except OSError as error:
            sys.exit(f"TLS needs a certificate and its key as PEM text, without a passphrase: {error}")
    return context


def check_trust(server: ssl.SSLContext, authorities: str) -> None:
    """Shake hands in memory, as a client that trusts the given authorities or else this host's."""
    client = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    client.check_hostname = False
    there, back = ssl.MemoryBIO(), ssl.MemoryBIO()
    try:
        if authorities:
            client.load_verify_locations(cadata=authorities.encode("ascii", "ignore").decode())
        else:
            client.load_default_certs()
        for side in (client.wrap_bio(back, there), server.wrap_bio(there, back, server_side=True)) * 2:
            with suppress(ssl.SSLWantReadError):
                side.do_handshake()
    except ssl.SSLError as error:
        trusted = "the given authorities" if authorities else "this host's authorities"
        sys.exit(
            f"The certificate is not trusted by {trusted}: {getattr(error, 'verify_message', error)}. "
            "Put its intermediates after it, and give its root as the authority (nova_ha_tls.ca or virtual_ip_tls_ca)."
        )


def main() -> None:
    given = json.load(sys.stdin)
    own = own_addresses()
    interfaces = {text: interface_of(text, own, list(given["members"].values())) for text in given["addresses"]}
    virtual = [text.partition("/")[0] for text in given["addresses"]]
    if not virtual or len(set(virtual)) < len(virtual):
        sys.exit("virtual_ip_addresses needs at least one address, and each only once.")
    claimed: set[str] = set()
    for service in given["services"]:
        check_service(service, virtual, given["members"])
        claims = {service["name"], *(f"{ip}:{service['port']}" for ip in service.get("addresses") or virtual)}
        if claims & claimed:
            sys.exit(f"Two of virtual_ip_services share {min(claims & claimed)}.")
        claimed |= claims
    if given["pem"]:
        context = server_context(*given["pem"])
        if given["verify"]:
            check_trust(context, given["authorities"])
    print(json.dumps({**interfaces, **{str(address.ip): interface for address, interface in own.items()}}))


if __name__ == "__main__":
    main()
