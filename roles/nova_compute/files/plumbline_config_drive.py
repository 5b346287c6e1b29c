# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Makes a live migration keep the server's config drive.

libvirt does not migrate a read-only disk, and Debian 13's Nova leaves an empty file in its place. The guest notices
only when it next reads the drive, usually at its next boot.
"""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Any

from nova import objects

objects.register_all()

from nova.virt.libvirt import driver, utils  # noqa: E402

_prepare = driver.LibvirtDriver.pre_live_migration


@functools.wraps(_prepare)
def pre_live_migration(self: Any, context: Any, instance: Any, *others: Any, **named: Any) -> Any:
    """Runs on the destination."""
    migration = _prepare(self, context, instance, *others, **named)
    drive = Path(utils.get_instance_path(instance), "disk.config")
    if drive.exists() and not migration.is_shared_instance_path:
        source = objects.ComputeNode.get_by_host_and_nodename(context, instance.host, instance.node)
        self._remotefs.copy_file(f"{source.host_ip}:{drive}", str(drive))
    return migration


driver.LibvirtDriver.pre_live_migration = pre_live_migration
