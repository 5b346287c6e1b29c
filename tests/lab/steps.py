"""Slow steps: showing their progress, doing them once, side by side, and waiting for them."""

import fcntl
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from .layout import LOG

_STARTED = time.monotonic()


class LabError(Exception):
    """A failure that is reported as a message, without a traceback."""


def say(text: str) -> None:
    print(f"[{time.monotonic() - _STARTED:4.0f}s] {text}\n", end="", flush=True)


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say("waiting for another lab command to finish")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def once(stamp: Path, doing: str, action: Callable[[], object], inputs: str = "") -> None:
    """Run the action unless the stamp shows that it has finished before with the same inputs."""
    if stamp.exists() and stamp.read_text() == inputs:
        return
    say(doing)
    action()
    write(stamp, inputs)


def side_by_side(actions: Iterable[Callable[[], object]]) -> None:
    with ThreadPoolExecutor(max_workers=4) as pool:
        for job in [pool.submit(action) for action in actions]:
            job.result()


def wait_for(what: str, check: Callable[[], bool], seconds: float = 600) -> None:
    deadline = time.monotonic() + seconds
    while not check():
        if time.monotonic() > deadline:
            raise LabError(f"gave up waiting for {what} after {seconds:.0f} s; the logs are in {LOG}")
        time.sleep(0.3)
