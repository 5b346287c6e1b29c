"""Run Swift without /etc/swift or syslog: lab_swift.py serve KIND CONFIGURATION, or lab_swift.py ring FILE PORT."""

import importlib
import logging
import os
import sys
from pathlib import Path

from lab_wsgi import with_access_log
from swift.common import utils
from swift.common.utils import logs


def access_log(global_configuration, path, **other_options):
    """A Paste filter that writes the same access log as the other services have."""

    def wrap(app):
        logged = with_access_log(app, Path(path).open("a", buffering=1))  # noqa: SIM115 (open until the server ends)

        def with_uri(environ, start_response):
            environ["REQUEST_URI"] = f"{environ['RAW_PATH_INFO']}?{environ.get('QUERY_STRING', '')}".rstrip("?")
            return logged(environ, start_response)

        return with_uri

    return wrap


def ring(path, port):
    builder = importlib.import_module("swift.common.ring").RingBuilder(part_power=4, replicas=1, min_part_hours=0)
    builder.add_dev({"region": 1, "zone": 1, "ip": "127.0.0.1", "port": int(port), "device": "disk", "weight": 1})
    builder.rebalance()
    builder.get_ring().save(path)


def serve(kind, configuration):
    # Swift always adds a syslog handler. With --verbose it also writes to stderr, which is the lab's log file.
    logs.ThreadSafeSysLogHandler = lambda **options: logging.NullHandler()
    sys.argv[1:] = [configuration, "--verbose"]
    importlib.import_module(f"swift.{'obj' if kind == 'object' else kind}.server").main()


if __name__ == "__main__":
    # Several of Swift's modules read this file when they are imported, which is why they are imported late here.
    utils.SWIFT_CONF_FILE = os.environ["LAB_SWIFT_CONF"]
    {"ring": ring, "serve": serve}[sys.argv[1]](*sys.argv[2:])
