# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What Nova's kinds share."""

from __future__ import annotations

from typing import Any

from ..._engine.store import Filters
from ..api.rest import Listing, RestKind
from .service import NOVA


class NovaKind(RestKind):
    service = NOVA

    def query(self, listing: Listing, filters: Filters) -> dict[str, Any]:
        """Nova lists the token's project by itself, and refuses parameters that it does not know."""
        return {}
