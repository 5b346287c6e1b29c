"""Serve one OpenStack WSGI app: lab_wsgi.py MODULE PORT ACCESS_LOG [oslo args]."""

import gc
import importlib
import os
import signal
import sys
import time
from pathlib import Path

from cheroot import wsgi


def load_policies(project):
    """Services leave this to their first request, and meanwhile hide everything from those of other threads."""
    if project in ("cinder", "neutron"):
        importlib.import_module(f"{project}.policy").init()
    elif project == "glance":
        kind = importlib.import_module("glance.api.policy").Enforcer
        for enforcer in [thing for thing in gc.get_objects() if issubclass(type(thing), kind)]:
            enforcer.load_rules()


def cap_microversion(project, highest):
    """Nova and Cinder have no setting for this. They then advertise and refuse versions as an older release does."""
    if project == "nova":
        advertised = sys.modules["nova.api.openstack.compute.versions"].VERSIONS["v2.1"]
    else:
        advertised = sys.modules["cinder.api.versions"]._KNOWN_VERSIONS["v3.0"]
    sys.modules[f"{project}.api.openstack.api_version_request"]._MAX_API_VERSION = advertised["version"] = highest


def with_access_log(app, log):
    def logged(environ, start_response):
        began = time.time()

        def start(status, headers, exc_info=None):
            milliseconds = (time.time() - began) * 1000
            log.write(f'{began:.3f} {method} {uri} {status[:3]} {milliseconds:.0f} "{agent}"\n')
            return start_response(status, headers, exc_info)

        method, uri = environ["REQUEST_METHOD"], environ["REQUEST_URI"]
        agent = environ.get("HTTP_USER_AGENT", "-")
        return app(environ, start)

    return logged


def main():
    module, port, access_log = sys.argv[1:4]
    del sys.argv[1:4]  # the apps hand the rest to oslo.config
    app = importlib.import_module(module).application
    project = module.partition(".")[0]
    load_policies(project)
    if highest := os.environ.get("LAB_HIGHEST_MICROVERSION"):
        cap_microversion(project, highest)
    with Path(access_log).open("a", buffering=1) as log:
        serve(with_access_log(app, log), int(port))


def serve(app, port):
    server = wsgi.Server(("127.0.0.1", port), app, numthreads=32, request_queue_size=256, timeout=120)
    server.keep_alive_conn_limit = 256
    signal.signal(signal.SIGTERM, lambda *ignored: os._exit(0))
    server.start()


if __name__ == "__main__":
    main()
