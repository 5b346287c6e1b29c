# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Keeps Keystone's token keys in step with the date.

Each day's key follows from a seed that only root reads, so the hosts agree without copying anything. Keystone issues
tokens with the key of the highest number, which is today's, and accepts all. Tomorrow's is there for a host whose clock
is ahead.
"""

from __future__ import annotations

import argparse
import base64
import hmac
import math
import time
from collections.abc import Mapping
from pathlib import Path

KEYS, SEED = Path("/etc/keystone/fernet-keys"), Path("/etc/keystone/token-seed")
DAY = 86400
# The number for the only key of a Keystone from before the rotation, which stays until its tokens have expired.
INHERITED = 1


def key_of(seed: bytes, day: int) -> bytes:
    return base64.urlsafe_b64encode(hmac.digest(seed, f"day {day}".encode(), "sha256"))


def wanted_keys(seed: bytes, today: int, days_kept: int, found: Mapping[int, tuple[bytes, float]]) -> dict[int, bytes]:
    """`found` has each file's key, and its age in days. A new seed voids all tokens, as one does after a leak."""
    wanted = {0: key_of(seed, today + 1)} | {day: key_of(seed, day) for day in range(today - days_kept, today + 1)}
    if found.keys() == {0}:
        return wanted | {INHERITED: found[0][0]}
    is_same_seed = all(key == key_of(seed, day) for day, (key, _age) in found.items() if day > INHERITED)
    if is_same_seed and INHERITED in found and found[INHERITED][1] < days_kept:
        return wanted | {INHERITED: found[INHERITED][0]}
    return wanted


def rotate(directory: Path, seed: bytes, now: float, days_kept: int) -> None:
    files = {int(file.name): file for file in directory.iterdir() if file.name.isdigit()}
    found = {number: (file.read_bytes(), (now - file.stat().st_mtime) / DAY) for number, file in files.items()}
    wanted = wanted_keys(seed, int(now // DAY), days_kept, found)
    # File 0 is last, as it holds today's key until that has a file of its own.
    for number in sorted(wanted, key=lambda number: number or math.inf):
        if number not in found or found[number][0] != wanted[number]:
            draft = directory / "draft"
            draft.write_bytes(wanted[number])
            draft.replace(directory / str(number))
    for number in files.keys() - wanted.keys():
        files[number].unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--token-seconds", type=int, required=True, help="How long a token can be in use.")
    parser.add_argument("--once", action="store_true")
    given = parser.parse_args()
    while True:
        rotate(KEYS, SEED.read_bytes(), time.time(), math.ceil(given.token_seconds / DAY))
        if given.once:
            return
        time.sleep(600)


if __name__ == "__main__":
    main()
