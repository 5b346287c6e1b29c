# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Starts an OpenStack program from its entry point, once the services that it cannot start without are up.

Debian keeps these programs in packages that also start them, unconfigured and on every address.
"""

from __future__ import annotations

import argparse
import importlib
import subprocess
import sys
import time
from importlib.metadata import entry_points

from plumbline_queue import shorten_connect_timeout

# In a process of its own, as eventlet must patch the network modules before anything imports them.
# The request carries nothing and only its status is read, so the certificate does not matter.
PROBE = """
import ssl, sys, urllib.error, urllib.request
try:
    urllib.request.urlopen(sys.argv[1], timeout=10, context=ssl._create_unverified_context())
except urllib.error.HTTPError as error:
    sys.exit(error.code >= 500)
except OSError:
    sys.exit(1)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wait-for", action="append", default=[], metavar="URL")
    parser.add_argument("--patch", action="append", default=[], metavar="MODULE", help="Imported after the program.")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    for url in options.wait_for:
        while subprocess.run([sys.executable, "-S", "-c", PROBE, url], check=False).returncode:
            sys.stderr.write(f"Waiting for {url}\n")
            time.sleep(3)
    sys.argv = options.command
    program = entry_points(group="console_scripts")[sys.argv[0]].load()
    shorten_connect_timeout()
    for module in options.patch:
        importlib.import_module(module)
    sys.exit(program())


if __name__ == "__main__":
    main()
