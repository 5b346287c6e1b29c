"""A real OpenStack control plane on loopback, as plain processes. See docs/lab.md."""

# Loading the services fills layout.PORTS and layout.APIS, which must happen before any importer reads them.
from . import services

__all__ = ["services"]
