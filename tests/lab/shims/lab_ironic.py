"""Ironic's conductor and API in one process, as `ironic` runs them, but behind the lab's server and access log."""

import importlib
import os
import sys
from pathlib import Path

import bcrypt
from oslo_config import cfg

importlib.import_module("ironic.command")  # chooses threads, which must happen before the rest is imported
importlib.import_module("ironic.common.service").prepare_service("ironic", sys.argv)

if cfg.CONF.auth_strategy == "http_basic":
    _digest = bcrypt.hashpw(os.environ["LAB_IRONIC_PASSWORD"].encode(), bcrypt.gensalt(4))
    Path(cfg.CONF.http_basic_auth_user_file).write_bytes(b"admin:" + _digest + b"\n")

# The conductor reads the intervals of its periodic tasks from the configuration while it is imported.
_services = importlib.import_module("ironic.conductor.rpc_service")
_services.RPCService(cfg.CONF.host, "ironic.conductor.manager", "ConductorManager").start()
application = importlib.import_module("ironic.api.app").VersionSelectorApplication()
