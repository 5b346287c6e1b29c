"""Keystone for a threaded server, where it would mix up the tokens of concurrent requests and trip over its cache."""

import threading

from keystone.server.flask.request_processing.middleware.auth_context import AuthContextMiddleware
from keystone.wsgi.api import application
from oslo_cache.backends.dictionary import DictCacheBackend

__all__ = ["application"]

_request = threading.local()
AuthContextMiddleware.token = property(
    lambda middleware: getattr(_request, "token", None),
    lambda middleware, token: setattr(_request, "token", token),
)

# Each write sweeps the cache for expired keys, and fails if another thread drops a key meanwhile. None expires here.
DictCacheBackend._clear = lambda backend: None
