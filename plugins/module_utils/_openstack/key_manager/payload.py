# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A secret's payload: as a task gives it, as Barbican has it, and the digest by which the two are compared."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from ..._engine.errors import InvalidInput, NotFound, ServiceError, concerning
from ..._engine.schema.facets import Facet
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.pending import is_pending
from ..._engine.schema.references import Link
from ..._engine.schema.values import Path, Resource, Text, Values
from ..api.cloud import OpenStack, path
from ..api.files import FileBody
from ..api.reads import once
from . import pem
from .references import is_as_written
from .service import BARBICAN

TEXT, BINARY = "text/plain", "application/octet-stream"
PAYLOAD = "payload"  # also the attribute in which a draft holds it
_MOST_BYTES = 1 << 20  # Barbican's own limit is a setting, and 20,000 by default
_INPUTS = (PAYLOAD, "certificate", "private_key", "intermediates")


def _inline_or_file(name: str, doc: str, *, secret: bool = False) -> tuple[Field, Field]:
    return (
        Field(name, Text(longest=_MOST_BYTES), doc, Role.SETTING, secret=secret, unset=Unset.REFUSED),
        Field(f"{name}_file", Path(), f"A file that holds O({name}).", Role.SETTING, unset=Unset.REFUSED),
    )


FIELDS = (
    *_inline_or_file(PAYLOAD, "The secret itself.", secret=True),
    Field("payload_content_encoding", Text(("base64",)), "Says that the given payload is encoded.", Role.SETTING),
    *_inline_or_file(
        "certificate",
        "A certificate in PEM form, perhaps with its chain and its key. The payload is then the PKCS 12 bundle that a "
        "listener takes.",
        secret=True,
    ),
    *_inline_or_file("private_key", "The key of O(certificate), in PEM form.", secret=True),
    Field("private_key_passphrase", Text(longest=1024), "Opens an encrypted key.", Role.SETTING, secret=True),
    *_inline_or_file("intermediates", "The chain of O(certificate), in PEM form."),
)


def _given(values: Values, name: str) -> list[str]:
    return [option for option in (name, f"{name}_file") if option in values]


def sources(values: Values) -> list[str]:
    """The options that make up the payload."""
    return [option for name in _INPUTS for option in _given(values, name)]


def check_sources(values: Values) -> None:
    payload, certificate = _given(values, PAYLOAD), _given(values, "certificate")
    for rivals in (payload + certificate, *(_given(values, name) for name in _INPUTS)):
        if len(rivals) > 1:
            raise InvalidInput(f"give only one of {' and '.join(rivals)}.")
    parts = [
        option for name in ("private_key", "private_key_passphrase", "intermediates") for option in _given(values, name)
    ]
    if parts and not certificate:
        raise InvalidInput(f"{parts[0]}: needs `certificate` or `certificate_file`. A key alone is a `payload`.")
    if "payload_content_encoding" in values and not payload:
        raise InvalidInput("payload_content_encoding: needs `payload` or `payload_file`.")


def _read(cloud: OpenStack, values: Values, option: str) -> bytes:
    if not option.endswith("_file"):
        return str(values[option]).encode()
    file = FileBody(values[option], cloud.deadline, option=option)
    if not 0 < len(file) <= _MOST_BYTES:
        raise InvalidInput(f"{option}: {file.path} has {len(file)} bytes, and must have from 1 to {_MOST_BYTES}.")
    return b"".join(file)


def declared(cloud: OpenStack, values: Values, secret_type: str) -> bytes:
    data = {option: _read(cloud, values, option) for option in sources(values)}
    if not _given(values, PAYLOAD):
        return _bundle(data, values.get("private_key_passphrase", "").encode())
    ((option, payload),) = data.items()
    with concerning(option):
        if "payload_content_encoding" in values:
            try:
                payload = base64.b64decode("".join((pem.as_text(payload) or "?").split()), validate=True)
            except ValueError:
                raise InvalidInput("is not base64.") from None
        if not (payload := pem.cleaned(payload, secret_type)):
            raise InvalidInput("is empty.")
    return payload


def _bundle(data: dict[str, bytes], passphrase: bytes) -> bytes:
    certificates = []
    for option in (*_given(data, "certificate"), *_given(data, "intermediates")):
        with concerning(option):
            if not (found := pem.certificates_in(data[option])):
                raise InvalidInput("holds no certificate in PEM form.")
            certificates += found
    (option,) = _given(data, "private_key") or _given(data, "certificate")
    with concerning(option if option.startswith("private_key") else f"{option}, as no `private_key` is given"):
        return pem.bundled(certificates, pem.private_key_in(data[option], passphrase))


def is_text(payload: bytes) -> bool:
    try:
        return "\0" not in payload.decode()
    except UnicodeDecodeError:
        return False


def digest(payload: bytes, secret_type: str) -> str:
    """It is never stored or shown, as it would let guesses at a passphrase be tried."""
    with suppress(InvalidInput):  # another tool may have stored anything
        payload = pem.cleaned(payload, secret_type)
    return hashlib.sha256(pem.bundle_meaning(payload) or payload).hexdigest()


def _download(cloud: OpenStack, secret_id: str, content_type: str) -> Resource | None:
    found: Resource = {"id": secret_id}

    def keep(chunks: Iterator[bytes]) -> None:
        found[PAYLOAD] = b"".join(chunks)

    try:
        cloud.send(BARBICAN, "GET", path("secrets", secret_id, PAYLOAD), headers={"Accept": content_type}, sink=keep)
    except NotFound:
        return found | {PAYLOAD: b""}
    except ServiceError as error:
        if error.status != 403:
            raise
    return found


def content_type_of(secret: Resource) -> str:
    return str(secret.get("content_types", {}).get("default", ""))


def stored(cloud: OpenStack, secret: Resource) -> bytes | None:
    """Empty if the secret has none, and None if this user may not read it."""
    return (once(cloud, _download, secret["id"], content_type_of(secret) or BINARY) or {}).get(PAYLOAD)


def behind(cloud: OpenStack, link: Link) -> bytes | None:
    """The payload that a secret has or will have, if the plan can know that."""
    if is_pending(link.id) or is_as_written(link):
        return link.resource.get(PAYLOAD)
    return stored(cloud, link.resource)


class Content(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        payload = stored(cloud, resource)
        return {} if payload is None else {"stored_payload": digest(payload, resource["secret_type"])}
