# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a drift report says, whichever file it is written to."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from datetime import datetime, timezone
from typing import Any

FORMAT = 1
TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"
STATUSES = ("error", "drifted", "clean")  # the worst first
ACTIONS = ("update", "create", "replace", "delete")  # from the mildest to the most drastic
RISKS = ("exposes", "endangers", None)  # in the order in which findings are shown
_UUID = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}")

Target = tuple[tuple[str, str], ...]  # the items of a result's `target`: its cloud, region and project


@dataclass(frozen=True)
class Difference:
    """An entry of a result's `changes` or `undeclared`, without the resource that it is about."""

    action: str
    fields: dict[str, dict[str, Any]] = field(default_factory=dict)
    summary: tuple[str, ...] = ()  # results of 0.1.0 have none
    risk: str | None = None
    advice: str = ""
    blockers: tuple[str, ...] = ()
    is_drift: bool = True

    @property
    def remarks(self) -> list[str]:
        """What stands in the way of a repair, unless the summary has said so."""
        remarks = filter(None, (self.advice, *self.blockers))
        return [remark for remark in remarks if not any(remark in sentence for sentence in self.summary)]


@dataclass(eq=False)
class Resource:
    """A resource that was compared. It can differ in what is declared, in what is left out, or in both."""

    kind: str
    name: str
    id: str | None
    change: Difference | None = None
    undeclared: Difference | None = None
    depends_on: list[Resource] = field(default_factory=list, repr=False)
    host: str | None = None  # as on the other findings, set only in the report of a fleet
    target: Target = ()  # as on the other findings, set only where a run had several

    @property
    def differences(self) -> list[Difference]:
        return sorted(filter(None, (self.change, self.undeclared)), key=lambda each: RISKS.index(each.risk))

    @property
    def risk(self) -> str | None:
        return worst_risk(self.differences)

    @property
    def drifted(self) -> bool:
        return any(difference.is_drift for difference in self.differences)

    @property
    def is_stray(self) -> bool:
        """Whether it hangs on the stack although the file would not build it."""
        return self.undeclared is not None and self.undeclared.action == "delete"

    @property
    def state(self) -> str | None:
        """The action of its change, "blocked" if that could not be planned, or "undeclared". None if in sync."""
        if self.change is None:
            return "undeclared" if self.undeclared else None
        is_unplanned = self.change.action == "update" and self.change.blockers and not self.change.fields
        return "blocked" if is_unplanned else self.change.action


@dataclass(frozen=True)
class Unmanaged:
    kind: str
    name: str
    id: str | None
    host: str | None = None
    target: Target = ()


@dataclass(frozen=True)
class Unchecked:
    kind: str
    name: str
    field: str | None
    reason: str
    host: str | None = None
    target: Target = ()


@dataclass(frozen=True)
class Error:
    task: str
    host: str | None
    message: str


@dataclass(frozen=True)
class Report:
    name: str
    resources: list[Resource] = field(default_factory=list)
    unmanaged: list[Unmanaged] = field(default_factory=list)
    unchecked: list[Unchecked] = field(default_factory=list)
    errors: list[Error] = field(default_factory=list)
    unmanaged_is_drift: bool = False
    undeclared_is_drift: bool = True
    time: datetime = field(default_factory=lambda: datetime.now(timezone.utc))
    hosts: dict[str, Report] = field(default_factory=dict)  # of a fleet, whose lists join those of its hosts

    @classmethod
    def unfinished(cls, name: str) -> Report:
        """The report that stands while a run lasts, and stays if the run never ends."""
        message = "The run has not finished: it is still going, or it was stopped. The state of the cloud is unknown."
        return cls(name, errors=[Error("audit", None, message)])

    @property
    def findings(self) -> list[Resource]:
        """The resources that differ: what exposes the stack, then what endangers it, then the rest."""
        return sorted((each for each in self.resources if each.state), key=lambda each: RISKS.index(each.risk))

    @property
    def risk(self) -> str | None:
        return worst_risk(difference for each in self.resources for difference in each.differences)

    @property
    def changes(self) -> list[tuple[Resource, Difference]]:
        return by_risk((each, each.change) for each in self.resources if each.change)

    @property
    def undeclared(self) -> list[tuple[Resource, Difference]]:
        return by_risk((each, each.undeclared) for each in self.resources if each.undeclared)

    @property
    def only_unmanaged(self) -> list[Unmanaged]:
        """Without the strays, which people are shown once, among the findings."""
        strays = {(each.host, *identity(each)) for each in self.resources if each.is_stray}
        return [each for each in self.unmanaged if (each.host, *identity(each)) not in strays]

    @property
    def status(self) -> str:
        if self.errors:
            return "error"
        drifted = any(resource.drifted for resource in self.resources)
        return "drifted" if drifted or (self.unmanaged and self.unmanaged_is_drift) else "clean"

    @property
    def drifted(self) -> bool:
        """True after an error too, so that a reader of this flag alone never takes an unread cloud for a clean one."""
        return self.status != "clean"

    def document(self) -> dict[str, Any]:
        """The content of drift.json. It is a stored format: keys may be added, never changed or removed."""
        document = {
            "format": FORMAT,
            "name": self.name,
            "time": self.time.strftime(TIME_FORMAT),
            "status": self.status,
            "drifted": self.drifted,
            "changes": [_difference_entry(*pair) for pair in self.changes],
            "undeclared": [_difference_entry(*pair) for pair in self.undeclared],
            "unmanaged": [_entry(each, "id") for each in self.unmanaged],
            "unchecked": [_entry(each, "field", "reason") for each in self.unchecked],
            "errors": [asdict(each) for each in self.errors],
        }
        if self.hosts:
            document["hosts"] = {host: _host_entry(report) for host, report in self.hosts.items()}
        return document

    def summary(self) -> dict[str, Any]:
        """Counts only: AWX turns published stats into extra variables, which later jobs would template."""
        return {
            "status": self.status,
            "drifted": self.drifted,
            "resources": len(self.resources),
            "changes": len(self.changes),
            "undeclared": len(self.undeclared),
            "unmanaged": len(self.unmanaged),
            "unchecked": len(self.unchecked),
            "errors": len(self.errors),
        }


def worst_risk(differences: Iterable[Difference]) -> str | None:
    return min((each.risk for each in differences), key=RISKS.index, default=None)


def by_risk(pairs: Iterable[tuple[Resource, Difference]]) -> list[tuple[Resource, Difference]]:
    return sorted(pairs, key=lambda pair: RISKS.index(pair[1].risk))


def identity(finding: Resource | Unmanaged) -> tuple[str, str, Target]:
    """A UUID means one resource whoever sees it. Other ids, such as a keypair's name, recur in other clouds."""
    is_universal = finding.id is not None and _UUID.fullmatch(finding.id)
    return finding.kind, finding.id or finding.name, () if is_universal else finding.target


def _entry(finding: Resource | Unmanaged | Unchecked, *keys: str) -> dict[str, Any]:
    entry = {key: getattr(finding, key) for key in ("kind", "name", *keys)}
    return entry | _given(host=finding.host, target=dict(finding.target))


def _difference_entry(resource: Resource, difference: Difference) -> dict[str, Any]:
    words = _given(
        summary=list(difference.summary),
        risk=difference.risk,
        advice=difference.advice,
        blockers=list(difference.blockers),
    )
    return _entry(resource, "id") | {"action": difference.action, "fields": difference.fields} | words


def _given(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}


def _host_entry(report: Report) -> dict[str, Any]:
    """With the findings that name the host, this is all that it takes to build its report again."""
    places = {resource: place for place, resource in enumerate(report.resources)}
    return {
        "name": report.name,
        "time": report.time.strftime(TIME_FORMAT),
        **report.summary(),
        "unmanaged_is_drift": report.unmanaged_is_drift,
        "undeclared_is_drift": report.undeclared_is_drift,
        "graph": [
            {"kind": each.kind, "name": each.name, "id": each.id, "depends_on": [places[on] for on in each.depends_on]}
            | _given(target=dict(each.target))
            for each in report.resources
        ],
    }
