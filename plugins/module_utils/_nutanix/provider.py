# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Nutanix Prism Central as a provider for the engine."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

from .._engine.errors import Failure
from .._engine.provider import Provider
from .._engine.registry import Registry
from .._engine.run_cache import RunCache
from .._engine.schema.values import Values
from .catalog import KINDS, QUERIES
from .client import Request
from .cloud import Nutanix
from .config import load_config
from .libraries import IMPORT_ERROR
from .options import CONNECTION_OPTIONS, true_secrets
from .prism.board import CategoryBoard
from .prism.category import CATEGORIES


@contextmanager
def connect(options: Values, timeout: float, cache: RunCache) -> Iterator[Nutanix]:
    if IMPORT_ERROR:
        raise Failure(f"Install urllib3 and PyYAML for {sys.executable}, which runs this module: {IMPORT_ERROR}.")
    cloud = Nutanix(NUTANIX.kinds, timeout, load_config(options), cache)
    cloud.board = CategoryBoard()
    with closing(cloud.client):
        # A wrong password is tried once, as a burst of parallel reads would lock the account.
        cloud.send(Request("GET", CATEGORIES, query={"$limit": 1}, expects="metadata"))
        yield cloud


NUTANIX = Provider(
    name="nutanix",
    options=CONNECTION_OPTIONS,
    kinds=Registry(KINDS),
    queries=Registry(QUERIES),
    connect=connect,
    secrets=true_secrets,
    requirements=("Python 3.10 or newer", "urllib3 1.26 or newer", "PyYAML", "Prism Central pc.2024.3 or newer"),
    is_installed=not IMPORT_ERROR,
)
