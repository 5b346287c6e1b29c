# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Labels, which configure a cluster's driver. Some hold passwords, such as `grafana_admin_passwd`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ..._engine.errors import InvalidInput
from ..._engine.plan import HIDDEN
from ..._engine.schema.containers import MapOf
from ..._engine.schema.values import Text

_SECRET_NAME = re.compile(r"passw(or)?d|(secret|token|private_key)$", re.IGNORECASE)


class Labels(MapOf):
    shape = "raw"

    def parse(self, given: Any) -> dict[str, Any]:
        if isinstance(given, str) and not given.lstrip().startswith("{"):
            pairs = [re.split(r"[:=]", pair.strip(), maxsplit=1) for pair in given.split(",")]
            if any(len(pair) != 2 for pair in pairs):
                raise InvalidInput("must be a mapping, or text such as 'kube_tag:v1.31.1,auto_healing_enabled:true'.")
            given = dict(pairs)
        return super().parse(given)

    def tidy(self, value: Any) -> dict[str, str]:
        return masked(value)


LABELS = Labels(Text(longest=65535, free=True))


def secret_labels(labels: Mapping[str, str] | None) -> dict[str, str]:
    return {name: value for name, value in (labels or {}).items() if _SECRET_NAME.search(name)}


def masked(labels: Mapping[str, str]) -> dict[str, str]:
    return {**labels, **dict.fromkeys(secret_labels(labels), HIDDEN)}
