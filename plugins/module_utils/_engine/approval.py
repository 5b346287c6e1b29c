# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""An approved plan.

An approval is no program. A run plans again, and `objections.py` judges whether that stays within it.
Values are held as keyed digests, so that nobody can try guesses at a secret without the key.
"""

from __future__ import annotations

import hmac
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from .cloud import Cloud
from .contrast import overwritten
from .kind import Kind
from .plan import Action, Change, Difference, Operation, Plan, UndeclaredDrift
from .schema.pending import has_pending
from .schema.references import Link
from .schema.values import Values


@dataclass(frozen=True)
class Approved:
    """One change. Its attributes are a stored format."""

    kind: str
    name: str
    action: str
    entry: str = ""  # which entry it is, or empty for what the plan added by itself
    id: str = ""
    options: dict[str, str] = field(default_factory=dict)  # as the file gives them
    after: dict[str, str] = field(default_factory=dict)  # by field; empty where that is known only after apply
    overwrites: dict[str, list[str]] = field(default_factory=dict)  # by field, each value, item or key that goes
    disturbs: list[str] = field(default_factory=list)  # fields that have passing values while the change runs
    uses: dict[str, str] = field(default_factory=dict)  # by name, the existing resources that it or its parts refer to
    losses: dict[str, int] = field(default_factory=dict)  # each with the number of its members
    is_claimed: bool = False
    is_stray: bool = False  # it may be detached in place of being deleted
    # Of a composite, whose new parts get whatever names are free at the time.
    creates: dict[str, int] = field(default_factory=dict)  # by kind
    parts: list[str] = field(default_factory=list)  # those that exist


class Approval:
    def __init__(self, key: bytes, changes: Sequence[Approved] = ()) -> None:
        self._key, self.changes = key, changes

    @classmethod
    def of(cls, cloud: Cloud, plan: Plan, key: bytes, *, with_undeclared: bool = False) -> Approval:
        """`with_undeclared` also approves the repairs that `exact` would make."""
        approval = cls(key)
        written: dict[int, set[str]] = defaultdict(set)
        for step in plan.steps:
            if step.change is not None and step.operation is Operation.UPDATE:
                written[step.change].update(step.fields - plan.changes[step.change].fields.keys(), step.interim)
        changes = [
            approval.described(cloud, plan, change, written[position])
            for position, change in enumerate(plan.changes)
            if change.action is not Action.NONE
            or change.is_claimed
            or any(plan.changes[one].action is not Action.NONE for one in change.parts)
        ]
        repairs = (
            one for one in plan.undeclared if with_undeclared and not (one.advice and one.action is Action.DELETE)
        )
        return cls(key, [*changes, *(approval._approved_repair(cloud, finding) for finding in repairs)])

    def digest(self, *parts: object) -> str:
        text = json.dumps(parts, sort_keys=True, default=sorted)
        return hmac.new(self._key, text.encode(), "sha256").hexdigest()[:20]

    def described(self, cloud: Cloud, plan: Plan, change: Change, disturbs: Iterable[str] = ()) -> Approved:
        kind, inputs, parts = cloud.kinds[change.kind], change.inputs, [plan.changes[one] for one in change.parts]
        builds = change.action is not Action.DELETE
        secrets = {f.name: inputs.values.get(f.name) for f in kind.fields if f.secret and f.name in change.fields}
        after = {name: sides.after for name, sides in change.fields.items()} | secrets
        return Approved(
            change.kind,
            change.name,
            change.action.value,
            inputs.entry and self.digest(inputs.entry),
            self.digest(change.id) if change.id else "",
            {name: self.digest(name, value) for name, value in inputs.written.items() if builds},
            self._after(after) if builds else {},
            self._overwrites(kind, change.fields) if builds else {},
            sorted(disturbs) if change.id else [],
            {name: used for one in (change, *parts) for name, used in self._uses(cloud, one)},
            {self.digest(loss.id): len(loss.members) for loss in change.losses},
            change.is_claimed,
            creates=dict(Counter(part.kind for part in parts if part.action is Action.CREATE)),
            parts=[self.digest(part.id) for part in parts if part.id],
        )

    def _uses(self, cloud: Cloud, change: Change) -> Iterator[tuple[str, str]]:
        values = dict(change.inputs.values) if change.action not in (Action.NONE, Action.DELETE) else {}
        for place, ref, link in cloud.kinds[change.kind].references(values):
            is_written = place.name in change.fields or change.action is not Action.UPDATE
            if is_written and isinstance(link, Link) and not link.pending and (name := link.resource.get("name")):
                yield self.digest(ref.kind, name), self.digest(link.id)

    def _approved_repair(self, cloud: Cloud, finding: UndeclaredDrift) -> Approved:
        approved = Approved(finding.kind, finding.name, finding.action.value, id=self.digest(finding.id))
        if finding.action is Action.DELETE:
            return replace(approved, is_stray=True)
        overwrites = self._overwrites(cloud.kinds[finding.kind], finding.fields)
        return replace(approved, after=dict.fromkeys(finding.fields, ""), overwrites=overwrites)

    def _after(self, values: Values) -> dict[str, str]:
        return {name: "" if has_pending(value) else self.digest(name, value) for name, value in values.items()}

    def _overwrites(self, kind: Kind[Any], fields: Mapping[str, Difference]) -> dict[str, list[str]]:
        digests = {
            name: [self.digest(name, piece) for piece in overwritten(kind, name, sides)]
            for name, sides in fields.items()
        }
        return {name: one for name, one in digests.items() if one}
