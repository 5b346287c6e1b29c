# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The TLS settings that listeners and pools share."""

from __future__ import annotations

from collections.abc import Iterator

from ..._engine.errors import quoted
from ..._engine.kind import Kind, Proposal
from ..._engine.plan import Action, Blocker
from ..._engine.schema.containers import ListOf
from ..._engine.schema.fields import Field
from ..._engine.schema.values import Text, Values
from ..api.cloud import OpenStack
from ..key_manager import payload, pem
from ..key_manager.references import CONTAINER, SECRET, TO_CERTIFICATE, is_as_written

_VERSIONS = ("SSLv3", "TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3")
_NEVER_EMPTY = "TLS cannot do without, so an empty list counts as omitted."

TLS_SETTINGS = (
    Field(
        "tls_ciphers", Text(longest=2048), "The ciphers, in OpenSSL's notation.", cloud_default="", cloud_chooses=True
    ),
    Field(
        "tls_versions",
        ListOf(Text(_VERSIONS)),
        f"The exact versions of TLS. {_NEVER_EMPTY}",
        cloud_default=[],
        cloud_chooses=True,
    ),
    Field(
        "alpn_protocols",
        ListOf(Text(("http/1.0", "http/1.1", "h2"))),
        f"The protocols to offer. {_NEVER_EMPTY}",
        cloud_default=[],
        cloud_chooses=True,
    ),
)


def without_empty_tls_settings(values: Values) -> Values:
    empty = {field.name for field in TLS_SETTINGS if not values.get(field.name)}
    return {name: value for name, value in values.items() if name not in empty}


def unusable_certificates(cloud: OpenStack, kind: Kind[OpenStack], proposal: Proposal) -> Iterator[Blocker]:
    """Octavia would refuse these only after the run has stored them."""
    names = {Action.CREATE: proposal.values, Action.UPDATE: proposal.changing}.get(proposal.action, ())
    for field, ref, link in kind.references({name: proposal.values.get(name) for name in names}):
        if ref is not TO_CERTIFICATE or link.assumed or is_as_written(link) or "name" not in link.resource:
            continue
        subject = f"{field.name}: {link.kind} {quoted(link.resource['name'])}"
        if link.kind == SECRET and (data := payload.behind(cloud, link)) and not pem.bundle_meaning(data):
            yield Blocker(
                f"{subject} is no PKCS #12 bundle of a certificate and its key, or has a password. Give that secret "
                "`certificate_file` and `private_key_file`, or name a secret_container."
            )
        elif link.kind == CONTAINER:
            parts = {one["name"] for one in link.resource["secret_refs"]}
            if link.resource["type"] != "certificate" or not parts >= {"certificate", "private_key"}:
                yield Blocker(f"{subject} must be of type certificate, with a `certificate` and a `private_key`.")
