"""Copies the databases and keys to this host's disk, and then removes the oldest copies."""

from __future__ import annotations

import argparse
import sys
import time
from pathlib import Path

from plumbline_backup import layout, places, snapshot


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=int, required=True)
    parser.add_argument("--image-directory", type=Path, required=True)
    given = parser.parse_args()
    try:
        with snapshot.exclusively():
            made = snapshot.take("", snapshot.deployed_databases(), given.image_directory)
            layout.Backup.open(made).verify()
            print(f"Made {made}")
            for directory in snapshot.expired(places.COPIES, given.keep, time.time()):
                if directory != made:  # which sorts first if the clock was set back
                    snapshot.discard(directory)
                    print(f"Removed {directory}")
    except OSError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
