# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Certificates and keys as people save them, and as Octavia wants them. No error here repeats any of their content."""

from __future__ import annotations

import codecs
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ..._engine.errors import InvalidInput
from ..api import sdk

_BLOCK = re.compile(r"-----BEGIN ([A-Z0-9 ]+)-----.*?-----END \1-----", re.DOTALL)
_BEGIN = "-----BEGIN "
_CERTIFICATE, _PRIVATE_KEY = "CERTIFICATE", "PRIVATE KEY"
_DER_SEQUENCE = b"\x30"


class _Block(NamedTuple):
    label: str
    text: bytes


def as_text(data: bytes) -> str | None:
    """Without a byte order mark, and with Unix line ends. None if the data is no text."""
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return re.sub("\r\n?", "\n", data.decode("utf-16" if is_wide else "utf-8-sig"))
    except UnicodeDecodeError:
        return None


def _blocks(data: bytes) -> list[_Block]:
    text = as_text(data) or data.decode("latin-1")  # comments may be in any encoding
    found = list(_BLOCK.finditer(text))
    if len(found) != text.count(_BEGIN):
        raise InvalidInput("has a PEM block without its END line. Is it cut short?")
    return [_Block(one[1], _tidy(one[0])) for one in found]


def _tidy(block: str) -> bytes:
    """Without indentation and blank lines, but for the one that ends the headers of an encrypted key."""
    lines = [line.strip() for line in block.splitlines() if line.strip()]
    headers = [line for line in lines if ": " in line]
    return "\n".join([lines[0], *headers, *([""] if headers else []), *lines[1 + len(headers) :], ""]).encode()


def certificates_in(data: bytes) -> list[Any]:
    """A chain starts with its leaf, in whatever order it was saved. Other bundles keep their order."""
    try:
        load = sdk.x509().load_pem_x509_certificate
        found = list(dict.fromkeys(load(one.text) for one in _blocks(data) if one.label == _CERTIFICATE))
    except ValueError:
        raise InvalidInput("holds a certificate that cannot be read.") from None
    issuers = {one.issuer for one in found if one.issuer != one.subject}
    chain = [one for one in found if one.subject not in issuers]
    if len(chain) != 1:
        return found
    while issuer := next((one for one in found if one.subject == chain[-1].issuer and one not in chain), None):
        chain.append(issuer)
    return chain if len(chain) == len(found) else found


def _as_pem(certificates: Sequence[Any]) -> bytes:
    return b"".join(one.public_bytes(sdk.serialization.Encoding.PEM) for one in certificates)


def cleaned(data: bytes, secret_type: str) -> bytes:
    """What is stored of a payload. Anything but PEM or a passphrase stays byte for byte."""
    text = as_text(data)
    if secret_type == "passphrase" and text is not None:
        return text.rstrip("\n").encode()
    if secret_type == "certificate" and (blocks := _blocks(data)):
        # A key in the same file must not end up in what is handed out as a certificate.
        rest = b"".join(one.text for one in blocks if one.label != _CERTIFICATE and _PRIVATE_KEY not in one.label)
        if kept := _as_pem(certificates_in(data)) + rest:
            return kept
        raise InvalidInput("holds a private key, but no certificate.")
    if secret_type == "private" and (blocks := _blocks(data)):
        if kept := b"".join(one.text for one in blocks if _PRIVATE_KEY in one.label):
            return kept
        raise InvalidInput("holds no private key.")
    return f"{text.strip()}\n".encode() if text and _BLOCK.match(text.lstrip()) else data


def private_key_in(data: bytes, passphrase: bytes | None) -> Any:
    keys = [one.text for one in _blocks(data) if _PRIVATE_KEY in one.label]
    if len(keys) != 1:
        raise InvalidInput(f"must hold one private key in PEM form, and holds {len(keys)}.")
    is_encrypted = b"ENCRYPTED" in keys[0]
    if is_encrypted and not passphrase:
        raise InvalidInput("is encrypted. Give its `private_key_passphrase`.")
    try:
        return sdk.serialization.load_pem_private_key(keys[0], passphrase if is_encrypted else None)
    except (ValueError, sdk.UnsupportedAlgorithm):
        raise InvalidInput("does not open with this passphrase." if is_encrypted else "cannot be read.") from None


def _public_part(holder: Any) -> bytes:
    formats = sdk.serialization.Encoding.DER, sdk.serialization.PublicFormat.SubjectPublicKeyInfo
    return bytes(holder.public_key().public_bytes(*formats))


def is_pair(certificate: Any, key: Any) -> bool:
    return _public_part(certificate) == _public_part(key)


def mismatch(certificate: Any) -> InvalidInput:
    return InvalidInput(f"is not the key of the certificate for {certificate.subject.rfc4514_string()!r}.")


def bundled(certificates: Sequence[Any], key: Any) -> bytes:
    """PKCS #12 without a password."""
    leaf = next((one for one in certificates if is_pair(one, key)), None)
    if leaf is None:
        raise mismatch(certificates[0])
    chain = [one for one in dict.fromkeys(certificates) if one != leaf]
    return bytes(sdk.pkcs12().serialize_key_and_certificates(None, key, leaf, chain, sdk.serialization.NoEncryption()))


def bundle_meaning(data: bytes) -> bytes | None:
    """What two bundles of the same key and chain share, as their bytes never agree. None for any other data."""
    if data.startswith(_DER_SEQUENCE):
        with suppress(ValueError, TypeError, sdk.UnsupportedAlgorithm):
            key, leaf, chain = sdk.pkcs12().load_key_and_certificates(data, None)
            if key and leaf:
                return _public_part(key) + b"".join([_as_pem([leaf]), *sorted(_as_pem([one]) for one in chain)])
    return None
