"""Manila's scheduler and back ends in one process. Their own commands would start five."""

import importlib
import sys
import threading

from oslo_config import cfg
from oslo_log import log

importlib.import_module("manila.cmd")  # chooses threads, which must happen before the rest is imported
importlib.import_module("manila.common.config")
Service = importlib.import_module("manila.service").Service

log.register_options(cfg.CONF)
cfg.CONF(sys.argv[1:], project="manila")
log.setup(cfg.CONF, "manila")

# The scheduler comes first, so that it hears the back ends' first reports.
Service.create(binary="manila-scheduler", coordination=True).start()
for name in cfg.CONF.enabled_share_backends:
    Service.create(host=f"{cfg.CONF.host}@{name}", service_name=name, binary="manila-share").start()
threading.Event().wait()
