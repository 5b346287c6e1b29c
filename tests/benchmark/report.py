"""Figures and targets as Markdown tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from .contenders import FLOOR, OURS
from .workspace import Run

_NEAR_FLOOR = 1.1


@dataclass(frozen=True)
class Target:
    measure: str
    value: float
    limit: float
    is_minimum: bool = False
    unit: str = ""

    @property
    def is_met(self) -> bool:
        return self.value >= self.limit if self.is_minimum else self.value <= self.limit


@dataclass
class Result:
    runs: dict[str, Run]
    targets: list[Target] = field(default_factory=list)

    def faster_than(self, rival: str, times: float) -> None:
        if OURS in self.runs and rival in self.runs:
            ratio = self.runs[rival].seconds / self.runs[OURS].seconds
            self.targets.append(Target(f"speed against {rival}", ratio, times, is_minimum=True, unit="x"))

    def is_near_floor(self) -> bool:
        """Whether our run took at most a tenth longer than the bare API calls, if both ran."""
        return self.runs.keys() >= {OURS, FLOOR} and self.runs[OURS].seconds <= _NEAR_FLOOR * self.runs[FLOOR].seconds

    def near_floor(self) -> None:
        ratio = self.runs[OURS].seconds / self.runs[FLOOR].seconds
        self.targets.append(Target(f"time against {FLOOR}", ratio, _NEAR_FLOOR, unit="x"))

    def at_most(self, figure: str, limit: float) -> None:
        """Limit one of the fields of our own run."""
        if OURS in self.runs:
            measure, unit = ("peak memory", " MiB") if figure == "peak_mib" else (figure, "")
            self.targets.append(Target(measure, getattr(self.runs[OURS], figure), limit, unit=unit))


def render(results: dict[str, Result]) -> str:
    figures = [
        (
            case,
            contender,
            f"{run.seconds:.1f} s",
            f"{run.cpu_seconds:.1f} s",
            run.requests,
            run.logins,
            f"{run.peak_mib:.0f} MiB",
        )
        for case, result in results.items()
        for contender, run in result.runs.items()
    ]
    targets = [
        (
            case,
            target.measure,
            f"{round(target.value, 2):g}{target.unit}",
            f"at {'least' if target.is_minimum else 'most'} {target.limit:g}{target.unit}",
            "met" if target.is_met else "**missed**",
        )
        for case, result in results.items()
        for target in result.targets
    ]
    tables: list[tuple[Sequence[str], Sequence[Sequence[object]]]] = [
        (("Case", "Contender", "Time", "CPU time", "Requests", "Logins", "Peak memory"), figures),
        (("Case", "Measure", "Result", "Target", "Verdict"), targets),
    ]
    return "\n\n".join(_table(header, rows) for header, rows in tables if rows)


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows))
