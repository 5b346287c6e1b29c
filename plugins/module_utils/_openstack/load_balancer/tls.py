# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The TLS settings that listeners and pools share."""

from __future__ import annotations

from ..._engine.schema.containers import ListOf
from ..._engine.schema.fields import Field
from ..._engine.schema.values import Text, Values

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
