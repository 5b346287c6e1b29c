# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Serves the application that PLUMBLINE_APPLICATION names, and a health check that goes as far as its database.

OpenStack's own checks pass on a host that has lost the database.
"""

from __future__ import annotations

import gc
import importlib
import logging
import os
import threading
import time
from collections.abc import Callable, Iterable
from typing import Any

from plumbline_queue import shorten_connect_timeout

HEALTH_PATH = "/plumbline-health"
PROBE_SECONDS = 1


def load(name: str) -> Any:
    module, factory = name.partition(":")[::2]
    loaded = importlib.import_module(module)
    return getattr(loaded, factory)() if factory else loaded.application


def load_policies(project: str) -> None:
    """Services leave this to their first request, and refuse those that other threads serve meanwhile."""
    if project in ("nova", "neutron"):
        importlib.import_module(f"{project}.policy").init(suppress_deprecation_warnings=True)
    elif project == "glance":
        # Each of its controllers has an enforcer of its own. isinstance would wake lazy proxies.
        kind = importlib.import_module("glance.api.policy").Enforcer
        for enforcer in [thing for thing in gc.get_objects() if issubclass(type(thing), kind)]:
            enforcer.load_rules()


class DatabaseProbe:
    """One query serves the checks of all HAProxies, and one that hangs holds up a single thread."""

    def __init__(self) -> None:
        # Only now, so that the application decides about eventlet first.
        config, sqlalchemy = importlib.import_module("oslo_config.cfg"), importlib.import_module("sqlalchemy")
        sections: dict[str, dict[str, list[str]]] = {}
        config.ConfigParser(os.environ["PLUMBLINE_CONFIG"], sections).parse()
        url = (sections.get("placement_database") or sections["database"])["connection"][-1].replace("\\$", "$")
        self._engine = sqlalchemy.create_engine(
            url, pool_recycle=10, pool_pre_ping=True, connect_args={"connect_timeout": 2, "read_timeout": 3}
        )
        self._failure = sqlalchemy.exc.SQLAlchemyError
        self._lock = threading.Lock()
        self._healthy, self._due = False, 0.0

    def healthy(self) -> bool:
        if time.monotonic() >= self._due and self._lock.acquire(blocking=False):
            try:
                self._healthy = self._answers()
                self._due = time.monotonic() + (PROBE_SECONDS if self._healthy else 0)
            finally:
                self._lock.release()
        return self._healthy

    def _answers(self) -> bool:
        try:
            with self._engine.connect() as connection:
                connection.exec_driver_sql("SELECT 1 FROM alembic_version LIMIT 1")
        except self._failure as error:
            if self._healthy:
                logging.getLogger(__name__).warning("Unhealthy: the database does not answer: %s", error)
            return False
        return True


service = load(os.environ["PLUMBLINE_APPLICATION"])
load_policies(os.environ["PLUMBLINE_PROJECT"])
shorten_connect_timeout()
probe = DatabaseProbe()


def application(environ: dict[str, Any], start_response: Callable[..., Any]) -> Iterable[bytes]:
    if environ["PATH_INFO"] != HEALTH_PATH:
        response: Iterable[bytes] = service(environ, start_response)
        return response
    start_response("200 OK" if probe.healthy() else "503 Service Unavailable", [("Content-Length", "0")])
    return []
