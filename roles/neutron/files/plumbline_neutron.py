# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Neutron's API, and a sweep that corrects the status of ports whose change in OVN no worker has handled.

Neutron gives each of OVN's events to one worker, and counts a dead host's workers in for up to three minutes. Their
events are lost. Nova then waits in vain for a server's port to come up, and the server ends in ERROR.
"""

from __future__ import annotations

import logging
import threading
import time
from typing import Any

import uwsgi
from neutron.common.ovn import utils
from neutron.db.models_v2 import Port
from neutron.wsgi.api import application
from neutron_lib import context
from neutron_lib.db import api as database
from neutron_lib.plugins import directory

__all__ = ["application"]

LOG = logging.getLogger(__name__)
SWEEP_SECONDS = 5


def disagreements(driver: Any) -> set[tuple[str, bool]]:
    """Each server's port whose status is not OVN's, and whether OVN has it up."""
    admin = context.get_admin_context()
    with database.CONTEXT_READER.using(admin):
        query = admin.session.query(Port.id, Port.status).filter(Port.device_owner.startswith("compute:"))
        statuses = dict(query.all())
    with driver.nb_ovn.ovsdb_connection.lock:
        # An external port, such as one of SR-IOV, gets its status from an agent.
        ports = [row for row in driver.nb_ovn.tables["Logical_Switch_Port"].rows.values() if not row.type]
        found = {(row.name, bool(utils.is_lsp_up(row) and utils.is_lsp_enabled(row))) for row in ports}
    return {(name, is_up) for name, is_up in found if statuses.get(name) == ("DOWN" if is_up else "ACTIVE")}


def sweep() -> None:
    driver = directory.get_plugin().mechanism_manager.mech_drivers["ovn"].obj
    before: set[tuple[str, bool]] = set()
    while True:
        time.sleep(SWEEP_SECONDS)
        try:
            now = disagreements(driver)
            # One that is seen for the first time is probably being handled.
            for name, is_up in now & before:
                LOG.warning("No worker has handled port %s going %s", name, "up" if is_up else "down")
                (driver.set_port_status_up if is_up else driver.set_port_status_down)(name)
            before = now - before
        except Exception:  # the thread must outlive a failover of either database
            LOG.exception("Could not compare the ports' statuses with OVN")


if uwsgi.worker_id() == 1:
    threading.Thread(target=sweep, daemon=True).start()
