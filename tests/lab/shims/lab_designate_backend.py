"""Designate back end that stands in for a name server, and obeys each zone's file in the lab's dns_faults folder."""

import os
import time
from contextlib import suppress
from pathlib import Path

from designate import dnsutils, exceptions, storage
from designate.backend import base

FAULTS = Path(os.environ["PLUMBLINE_LAB_HOME"]) / "dns_faults"
_serials = {}

# The worker notifies the name server of each change and then asks it for the zone's serial. Neither goes out.
dnsutils.notify = lambda *arguments, **options: None
dnsutils.get_serial = lambda zone_name, *arguments, **options: _serials.get(zone_name, 0)


def _order(zone):
    with suppress(OSError):
        return (FAULTS / zone.name.lower()).read_text().strip()
    return ""


def _hold(zone):
    """Wait for the seconds in the zone's file, or until the file is removed or changed."""
    order, began = _order(zone), time.monotonic()
    with suppress(ValueError):
        while time.monotonic() - began < float(order) and _order(zone) == order:
            time.sleep(0.1)


class NameServer(base.Backend):
    __plugin_name__ = "lab"

    def create_zone(self, context, zone):
        # The producer hands over the zone as it was before the change, and central ignores a result for that serial.
        zone.serial = storage.get_storage().get_zone(self.admin_context, zone.id).serial
        _hold(zone)
        if _order(zone) == "fail":
            raise exceptions.Backend("the lab was told to fail this change")
        _serials[zone.name] = max(zone.serial, _serials.get(zone.name, 0))

    update_zone = create_zone

    def delete_zone(self, context, zone, zone_params=None):
        _hold(zone)
        _serials.pop(zone.name, None)
