# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Keeps the tokens that open consoles out of the proxy's log. websockify logs the path of each connection."""

from __future__ import annotations

import logging
import re


def mask_token(record: logging.LogRecord) -> bool:
    record.msg, record.args = re.sub(r"(token(=|%3D))[\w-]+", r"\1***", record.getMessage()), ()
    return True


logging.getLogger("nova.console.websocketproxy").addFilter(mask_token)
