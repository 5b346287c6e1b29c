# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which of Neutron's extensions a cloud has."""

from __future__ import annotations

from ..api.cloud import OpenStack
from .service import NEUTRON


def lacks(cloud: OpenStack, extension: str) -> bool:
    """A run reads the list of extensions at most once, and not at all for one whose collection has answered."""
    return extension not in cloud.seen_extensions and extension not in cloud.client.extensions(NEUTRON, cloud.deadline)


def needs(what: str, extension: str) -> str:
    return f"{what} needs Neutron's extension {extension}, which this cloud lacks."
