# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Ironic."""

from __future__ import annotations

from ..api.paging import NextLink
from ..api.service import Service

IRONIC = Service(
    "Ironic",
    "baremetal",
    "v1",
    NextLink(lambda page: page.get("next")),
    id_attribute="uuid",
    status_attribute="provision_state",
    optional=True,
    microversion_header="X-OpenStack-Ironic-API-Version",
    oldest="1.46",
    newest="1.88",
)
