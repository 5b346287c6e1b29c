"""Magnum's API, with its conductor in the same process. They still talk over RabbitMQ.

The conductor's periodic tasks do not run: lab_magnum_driver.py starts the one job that a change needs.
"""

from magnum.api.controllers.v1.cluster import Cluster
from magnum.common import rpc_service
from magnum.conductor.handlers import ca_conductor, cluster_conductor, indirection_api, nodegroup_conductor
from magnum.drivers.common.driver import Driver
from magnum.wsgi.api import CONF, application

__all__ = ["application"]

# Magnum would look for its driver at the first request, when an older checkout may have rewritten the entry points.
Driver.get_driver("vm", "lab", "kubernetes")

# Magnum answers 400 for a cluster whose node groups are not yet made or already gone, and Heat then fails its stack.
Cluster.master_count.datatype.minimum = 0

_handlers = [part.Handler() for part in (indirection_api, cluster_conductor, ca_conductor, nodegroup_conductor)]
_conductor = rpc_service.Service.create(CONF.conductor.topic, "lab", _handlers, binary="magnum-conductor")
_conductor.start()
