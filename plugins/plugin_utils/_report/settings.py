# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Reads a switch that turns a check off."""

from __future__ import annotations


def stays_on(value: object) -> bool:
    """Only a clear "no" turns it off, so that a typo or an unset variable never hides drift."""
    return str(value).strip().lower() not in ("false", "no", "off", "0")
