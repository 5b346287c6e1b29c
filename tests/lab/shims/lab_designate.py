"""Designate's API, with its central, worker and producer in the same process.

They still talk over RabbitMQ. One process starts faster than four, and its port opens only when all of them work.
"""

# Selects threads in place of eventlet, which must precede the other imports.
import designate.cmd  # noqa: F401 # pylint: disable=unused-import
from designate import context, storage
from designate.central import service as central
from designate.conf import CONF
from designate.objects.adapters import DesignateAdapter
from designate.producer import service as producer
from designate.worker import service as worker
from designate.wsgi.api import application

__all__ = ["application"]

# Nothing is sent to this address: lab_designate_backend.py answers in the name server's place.
_SERVER = {"host": "127.0.0.1", "port": 53}
_POOL = {
    "ns_records": [{"hostname": "ns1.lab.test.", "priority": 1}],
    "nameservers": [_SERVER],
    "targets": [{"type": "lab", "masters": [_SERVER], "options": {}}],
}


def _fill_default_pool():
    admin, database = context.DesignateContext.get_admin_context(all_tenants=True), storage.get_storage()
    pool = database.get_pool(admin, CONF["service:central"].default_pool_id)
    if not pool.targets:
        database.update_pool(admin, DesignateAdapter.parse("YAML", _POOL, pool))


_fill_default_pool()
_services = [part.Service() for part in (central, worker, producer)]
for _service in _services:
    _service.start()
