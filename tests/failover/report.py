"""The results, their targets and their Markdown."""

from collections.abc import Iterator
from dataclasses import dataclass

LONGEST_GAP = 5


@dataclass(frozen=True)
class Outage:
    fault: str
    role: str
    gap: float
    sent: int
    failed: int
    guests_sent: int
    guests_failed: int
    # Seconds until a server that was asked for during the outage answered, or why it did not. None if not asked.
    boot: float | str | None

    HEADER = (
        "| Fault | Of the | Longest gap | Failed listings | Failed requests to guests | A new guest answers after |\n"
        "| --- | --- | --- | --- | --- | --- |"
    )

    def markdown(self) -> str:
        boot = "not asked" if self.boot is None else "never" if isinstance(self.boot, str) else f"{self.boot:.0f} s"
        return (
            f"| {self.fault} | {self.role} | {self.gap:.1f} s | {self.failed} of {self.sent} "
            f"| {self.guests_failed} of {self.guests_sent} | {boot} |"
        )

    def misses(self) -> Iterator[str]:
        case = f"{self.fault}, {self.role}"
        if self.gap > LONGEST_GAP:
            yield f"{case}: the virtual IP did not answer for {self.gap:.1f} s; the target is {LONGEST_GAP} s."
        if self.guests_failed:
            yield f"{case}: {self.guests_failed} requests to running guests failed; the target is none."
        if isinstance(self.boot, str):
            yield f"{case}: no new guest answered: {self.boot}"


@dataclass(frozen=True)
class Restart:
    sent: int
    failed: int
    gap: float

    def markdown(self) -> str:
        return f"Rolling restart: {self.failed} of {self.sent} requests failed; the longest gap was {self.gap:.1f} s."

    def misses(self) -> Iterator[str]:
        if self.failed:
            yield f"{self.failed} requests failed during the rolling restart; the target is none."
