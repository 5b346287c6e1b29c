# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Lets a service leave a RabbitMQ member whose host has fallen silent.

oslo.messaging gives a consumer five seconds a turn, and kombu takes as long to give up on a connection. The turn is
then over before kombu moves to the next member, so the same one is tried until the network reports it unreachable.
No option sets either time.
"""

from __future__ import annotations

import functools
import importlib

CONNECT_SECONDS = 2


def shorten_connect_timeout() -> None:
    """Call it after importing the service, which may have to patch the network modules first."""
    connection = importlib.import_module("kombu.connection").Connection
    connection.__init__ = functools.partialmethod(connection.__init__, connect_timeout=CONNECT_SECONDS)
