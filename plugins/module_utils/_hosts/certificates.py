# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Checks that clients will accept a certificate, by shaking hands with it in memory."""

from __future__ import annotations

import ssl
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from .host import Host, HostError

_EXPIRED, _NOT_YET_VALID = 10, 9  # among OpenSSL's verification results


def inspect(
    host: Host, certificate: str, key: str, names: Sequence[str], verify: bool, authorities: str
) -> dict[str, Any]:
    return {"days_left": check_certificate(certificate, key, names, authorities if verify else None)}


def check_certificate(certificate: str, key: str, names: Sequence[str], authorities: str | None) -> int:
    """Return its days left. Empty `authorities` are the host's own, and None leaves the issuer unchecked."""
    server = _server(certificate, key)
    itself = trusting(certificate)
    itself.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    try:
        details = _shake_hands(server, itself, None)
    except ssl.SSLCertVerificationError as error:
        causes = {_EXPIRED: "has expired", _NOT_YET_VALID: "is not valid yet"}
        raise HostError(
            f"The certificate {causes.get(error.verify_code, f'is unfit: {error.verify_message}')}."
        ) from None
    for name in names:
        try:
            _shake_hands(server, itself, name)
        except ssl.SSLCertVerificationError:
            covered = ", ".join(entry[1] for entry in details.get("subjectAltName", ())) or "none"
            raise HostError(f"The certificate is not valid for {name}. Its alternative names are: {covered}.") from None
    if authorities is not None:
        _check_issuer(server, authorities)
    return int((ssl.cert_time_to_seconds(details["notAfter"]) - time.time()) // 86400)


def trusting(authorities: str) -> ssl.SSLContext:
    client = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    client.hostname_checks_common_name = False
    try:
        if authorities:
            client.load_verify_locations(cadata=authorities.encode("ascii", "ignore").decode())
        else:
            client.load_default_certs()
    except (ssl.SSLError, ValueError):
        raise HostError("is not a PEM certificate. Give the text, as with lookup('file', PATH).") from None
    return client


def _check_issuer(server: ssl.SSLContext, authorities: str) -> None:
    try:
        client = trusting(authorities)
    except HostError as error:
        raise HostError(f"The authority {error}") from None
    try:
        _shake_hands(server, client, None)
    except ssl.SSLCertVerificationError as error:
        trusted = "the given authorities" if authorities else "this host's authorities"
        raise HostError(
            f"The certificate is not trusted by {trusted}: {error.verify_message}. "
            "Put its intermediates after it, and give its root as the authority (nova_ha_tls.ca or virtual_ip_tls_ca)."
        ) from None


def _server(certificate: str, key: str) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    # The file has no name, so the key cannot be left behind.
    with tempfile.TemporaryFile("w", encoding="utf-8") as file:
        file.write("\n".join(text.lstrip("\ufeff") for text in (certificate, key)))
        file.flush()
        try:
            context.load_cert_chain(f"/proc/self/fd/{file.fileno()}", password="")
        except OSError as error:
            if "KEY_VALUES_MISMATCH" in str(error):
                raise HostError("The key does not belong to the first certificate.") from None
            raise HostError(
                "TLS needs a certificate and its key as PEM text, as from lookup('file', PATH), without a passphrase."
            ) from None
    return context


def _shake_hands(server: ssl.SSLContext, client: ssl.SSLContext, name: str | None) -> dict[str, Any]:
    client.check_hostname = name is not None
    there, back = ssl.MemoryBIO(), ssl.MemoryBIO()
    caller = client.wrap_bio(back, there, server_hostname=name)
    for side in (caller, server.wrap_bio(there, back, server_side=True)) * 2:
        with suppress(ssl.SSLWantReadError):
            side.do_handshake()
    return dict(caller.getpeercert() or {})
