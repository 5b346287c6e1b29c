# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Keeps a file in the unit's runtime directory for each operation on a server, so that a restart can wait for it.

After a restart nova-compute abandons snapshots, and puts the servers that it was building into ERROR. The database
cannot tell what is under way, as it also has the task states of servers that are stuck and that only a restart frees.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import NamedTemporaryFile
from typing import Any

from nova import objects

objects.register_all()

from nova.compute import rpcapi, utils  # noqa: E402
from nova.virt.libvirt.driver import LibvirtDriver  # noqa: E402

_EventReporter = utils.EventReporter


@contextmanager
def noted(name: str) -> Iterator[None]:
    with NamedTemporaryFile(dir=os.environ["RUNTIME_DIRECTORY"], prefix=f"{name}."):
        yield


@contextmanager
def report_event(context: Any, name: str, *others: Any, **named: Any) -> Iterator[Any]:
    """Nova reports each operation as an event of its server."""
    with noted(name), _EventReporter(context, name, *others, **named) as reporter:
        yield reporter


utils.EventReporter = report_event
# A live migration's event ends once it is queued. These are its two steps on the source.
rpcapi.ComputeAPI.pre_live_migration = noted("pre_live_migration")(rpcapi.ComputeAPI.pre_live_migration)
LibvirtDriver.live_migration = noted("live_migration")(LibvirtDriver.live_migration)
