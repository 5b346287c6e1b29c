"""The programs that roles run on their hosts, as modules."""

import importlib
import sys
from pathlib import Path
from unittest import mock


def role_program(role, name):
    """On a host, the programs of one directory import each other by name."""
    with mock.patch.object(sys, "path", [str(Path(__file__).parents[2] / "roles" / role / "files"), *sys.path]):
        return importlib.import_module(name)
