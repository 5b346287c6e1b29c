# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""OpenStack as a provider for the engine."""

from __future__ import annotations

import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from .._engine.errors import Failure, InvalidInput
from .._engine.provider import Provider
from .._engine.registry import Registry
from .._engine.run_cache import RunCache
from .._engine.schema.values import Values
from .api import sdk
from .api.cloud import OpenStack
from .api.config import load_region
from .api.options import CONNECTION_OPTIONS, true_secrets
from .catalog import KINDS, QUERIES
from .network.board import DefaultGroupBoard


@contextmanager
def connect(options: Values, timeout: float, cache: RunCache) -> Iterator[OpenStack]:
    if sdk.IMPORT_ERROR:
        raise Failure(f"Install openstacksdk for {sys.executable}, which runs this module: {sdk.IMPORT_ERROR}.")
    with _logging_to(options.get("sdk_log_path"), options.get("sdk_log_level", "INFO")):
        cloud = OpenStack(OPENSTACK.kinds, timeout, load_region(options, cache, timeout), cache)
        cloud.board = DefaultGroupBoard()
        with closing(cloud.client):
            cloud.client.access(cloud.deadline)  # refused credentials are no one resource's problem
            yield cloud


@contextmanager
def _logging_to(path: str | None, level: str) -> Iterator[None]:
    with ExitStack() as undo:
        try:
            handler = undo.enter_context(closing(logging.FileHandler(path) if path else logging.NullHandler()))
        except OSError as error:
            raise InvalidInput(f"sdk_log_path: cannot write to {path}: {error.strerror}.") from None
        handler.setFormatter(logging.Formatter("%(asctime)s %(name)s %(message)s"))
        for logger in map(logging.getLogger, ("plumbline", "openstack", "keystoneauth")):
            undo.callback(logger.removeHandler, handler)
            undo.callback(logger.setLevel, logger.level)
            logger.addHandler(handler)
            logger.setLevel(level if path else logging.WARNING)
        yield


OPENSTACK = Provider(
    name="openstack",
    options=CONNECTION_OPTIONS,
    kinds=Registry(KINDS),
    queries=Registry(QUERIES),
    connect=connect,
    secrets=true_secrets,
    requirements=("Python 3.10 or newer", "openstacksdk 4.0 or newer"),
    is_installed=not sdk.IMPORT_ERROR,
)
