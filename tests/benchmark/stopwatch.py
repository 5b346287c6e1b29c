"""Run a command and write its seconds, CPU seconds and peak KiB to a file: stopwatch.py FILE COMMAND...

A child's peak starts at its parent's size, so the parent has to be a process as small as this one.
"""

import resource
import subprocess
import sys
import time
from pathlib import Path

if __name__ == "__main__":
    began = time.monotonic()
    status = subprocess.call(sys.argv[2:])
    seconds = time.monotonic() - began
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    Path(sys.argv[1]).write_text(f"{seconds} {usage.ru_utime + usage.ru_stime} {usage.ru_maxrss}")
    sys.exit(status)
