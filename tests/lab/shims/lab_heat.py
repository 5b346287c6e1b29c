"""Heat's API, with its engine in the same process. They still talk over RabbitMQ."""

# Selects threads in place of eventlet, which must precede the other imports.
from heat.cmd import engine as command
from heat.engine import service
from heat.rpc import api
from heat.wsgi.api import application

__all__ = ["application"]

_engine = service.EngineService(command.CONF.host, api.ENGINE_TOPIC)
_engine.start()
