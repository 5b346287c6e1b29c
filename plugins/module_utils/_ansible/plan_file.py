# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A saved plan. It is a stored format, which docs/plans.md describes.

Its digests are keyed with something that only the project's users can read, and that the file does not hold.
"""

from __future__ import annotations

import base64
import hmac
import json
import secrets
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from .._engine.approval import Approval, Approved
from .._engine.cloud import Cloud
from .._engine.errors import Blocked, Failure, InvalidInput, concerning, quoted
from .._engine.files import atomic_write, read_text
from .._engine.objections import Judge
from .._engine.plan import Action
from .._engine.planning.item import Goal
from .._engine.reconcile import Report
from .._engine.schema.fields import Field, Role, Unset
from .._engine.schema.values import Boolean, Text, Values
from .._engine.schema.values import Path as FilePath
from .plan_text import MARKDOWN_START, markdown, target_words

FORMAT = 1
_MOST_BYTES = 256 * 2**20
_NO_PLAN = "is not a plan that plumbline.cloud saved"


@dataclass(frozen=True)
class SavedPlan:
    topology: str
    destroy: bool
    target: dict[str, str]
    salt: str
    check: str  # tells another key from other values
    changes: list[dict[str, Any]]
    prune: bool = False
    exact: bool = False
    only: Sequence[str] = ()

    @classmethod
    def of(cls, report: Report, goal: Goal) -> SavedPlan:
        salt, material = secrets.token_hex(16), _key_material(report.cloud)
        changes = [change for change in report.plan.changes if change.action is not Action.NONE]
        kinds = report.cloud.kinds
        if not material and any(
            f.secret and f.name in one.inputs.values for one in changes for f in kinds[one.kind].fields
        ):
            raise Failure(
                "The plan holds a secret, and these credentials offer no key to hide it with. Log in through Keystone."
            )
        approval = Approval.of(report.cloud, report.plan, _key(material, salt), with_undeclared=goal.audit)
        entries = [
            {name: value for name, value in asdict(one).items() if value or name == "name"} for one in approval.changes
        ]
        check = approval.digest("check")
        return cls(goal.owner or "", goal.destroy, report.cloud.target, salt, check, entries, **_reach(goal))

    def other_reach(self, goal: Goal) -> list[str]:
        """A sentence for each option that makes the run do more or less than was planned."""
        planned = {"prune": self.prune, "exact": self.exact, "only": list(self.only)}
        return [
            f"The plan was made with `{name}: {json.dumps(planned[name])}`, and this run has {json.dumps(value)}."
            for name, value in _reach(goal).items()
            if value != planned[name]
        ]

    def approval(self, cloud: Cloud, goal: Goal) -> Approval:
        if self.topology != goal.owner:
            raise Blocked(f"The plan is for topology {quoted(self.topology)}, and this is {quoted(goal.owner)}.")
        if self.destroy != goal.destroy:
            raise Blocked(
                f"The plan is to {'destroy' if self.destroy else 'deploy'} the topology, and this run is not."
            )
        # Each machine may have its own name for a cloud, and a project's id is unique without that.
        names = ("project_id" if "project_id" in self.target else "cloud", "region")
        if any(self.target.get(name) != cloud.target.get(name) for name in names):
            raise Blocked(
                f"The plan is for {target_words(self.target)}, and this run is on {target_words(cloud.target)}."
            )
        approval = Approval(_key(_key_material(cloud), self.salt), [Approved(**one) for one in self.changes])
        if approval.digest("check") != self.check:
            raise Blocked(
                "The plan cannot be checked: it was made in another cloud or with other credentials, or the project's "
                "default security group has been made anew. Make a new plan."
            )
        return approval

    @property
    def text(self) -> str:
        return json.dumps({"format": FORMAT, "plumbline_plan": asdict(self)}, indent=1) + "\n"

    @property
    def packed(self) -> str:
        """In base64, as AWX turns artifacts into extra variables, and may template names in them."""
        return base64.b64encode(zlib.compress(self.text.encode())).decode()

    @classmethod
    def read(cls, path: str) -> SavedPlan:
        return cls._parsed(read_text(path, _MOST_BYTES), path)

    @classmethod
    def unpacked(cls, packed: str) -> SavedPlan:
        try:
            data = zlib.decompressobj().decompress(base64.b64decode(packed), _MOST_BYTES + 1)
            if len(data) > _MOST_BYTES:
                raise InvalidInput(f"it is larger than the limit of {_MOST_BYTES} bytes.")
            return cls._parsed(data.decode(), "it")
        except (ValueError, zlib.error):
            raise InvalidInput(f"it {_NO_PLAN}.") from None

    @classmethod
    def _parsed(cls, text: str, source: str) -> SavedPlan:
        try:
            document = json.loads(text)
            if document["format"] != FORMAT and "plumbline_plan" in document:
                raise InvalidInput(f"{source} has format {quoted(document['format'])}, which needs a later release.")
            plan = cls(**document["plumbline_plan"])
            for change in plan.changes:
                Approved(**change)
        except (ValueError, TypeError, KeyError, RecursionError):
            raise InvalidInput(f"{source} {_NO_PLAN}, or is damaged.") from None
        return plan


PLAN_OPTIONS = (
    Field(
        "plan_file",
        FilePath(),
        "A saved plan. The task writes nothing if it would make any change that this does not hold.",
        Role.SETTING,
        unset=Unset.REFUSED,
    ),
    Field(
        "approval",
        Text(longest=_MOST_BYTES),
        "The same as O(plan_file), given as RV(approval).",
        Role.SETTING,
        unset=Unset.REFUSED,
    ),
    Field(
        "save_plan",
        FilePath(),
        "In check mode, where to save the plan, unless a real run would be refused.",
        Role.SETTING,
        unset=Unset.REFUSED,
    ),
    Field(
        "save_markdown",
        FilePath(),
        "In check mode, where to write RV(plan) as Markdown.",
        Role.SETTING,
        unset=Unset.REFUSED,
    ),
    Field("return_approval", Boolean(), "In check mode, also return RV(approval).", Role.SETTING, default=False),
)


class PlanFiles:
    """What one task's PLAN_OPTIONS ask for. Making it reads the approved plan, and removes the files to be written."""

    def __init__(self, values: Values, check_mode: bool) -> None:
        self._values = values
        if "plan_file" in values and "approval" in values:
            raise InvalidInput("give plan_file or approval, not both.")
        if not check_mode and (values["return_approval"] or values.keys() & {"save_plan", "save_markdown"}):
            raise InvalidInput("A plan can be saved only in check mode.")
        if "save_plan" in values and values["save_plan"] == values.get("save_markdown"):
            raise InvalidInput("The plan and its Markdown need a file each.")
        self._approved: SavedPlan | None = None
        for name, read in (("plan_file", SavedPlan.read), ("approval", SavedPlan.unpacked)):
            with concerning(name):
                self._approved = read(values[name]) if name in values else self._approved
        for name, is_ours in (("save_plan", _is_saved_plan), ("save_markdown", _is_markdown)):
            if name in values:
                _void(values[name], is_ours)

    def approval(self, cloud: Cloud, goal: Goal) -> Approval | None:
        return self._approved.approval(cloud, goal) if self._approved else None

    @contextmanager
    def explaining_refusals(self, goal: Goal) -> Iterator[None]:
        try:
            yield
        except Blocked as error:
            raise Blocked(
                "\n".join([str(error), *(self._approved.other_reach(goal) if self._approved else ())])
            ) from None

    def remarks(self, report: Report, goal: Goal) -> list[str]:
        """That a saved plan bound the run, and what of it the run does not do."""
        if not (self._approved and goal.approval):
            return []
        dropped = Judge(goal.approval).dropped(report.cloud, report.plan)
        return [
            "The run is held to the saved plan.",
            *self._approved.other_reach(goal),
            *(
                f"Not done, as the file no longer asks for it: {one.action} {one.kind} {quoted(one.name)}"
                for one in dropped
            ),
        ]

    def save(self, report: Report, goal: Goal, lines: Iterable[str]) -> dict[str, str]:
        """Returns what the result gains."""
        values = self._values
        if "save_markdown" in values:
            _save(values["save_markdown"], markdown(lines, goal.owner or "", report.cloud.target))
        if "save_plan" in values and not report.plan.blockers:
            _save(values["save_plan"], SavedPlan.of(report, goal).text)
        return {"approval": SavedPlan.of(report, goal).packed} if values["return_approval"] else {}


def _reach(goal: Goal) -> dict[str, Any]:
    return {"prune": goal.prune, "exact": goal.exact, "only": list(goal.only.patterns) if goal.only else []}


def _key_material(cloud: Cloud) -> str:
    """Never the login's own secret, as the file would then let anyone try guesses at that."""
    reading = cloud.read_board()
    return cloud.secret + (reading.secret if reading else cloud.user_id)


def _key(material: str, salt: str) -> bytes:
    return hmac.digest(material.encode(), salt.encode(), "sha256")


def _void(path: str, is_ours: Callable[[str], bool]) -> None:
    """Remove an earlier run's file, which would pass for this one's. Anyone else's file is refused."""
    file = Path(path).expanduser()
    if file.exists() and (text := read_text(path, _MOST_BYTES)).strip() and not is_ours(text):
        raise InvalidInput(f"{path} exists, and {_NO_PLAN}. Name another file.")
    try:
        file.unlink(missing_ok=True)
    except OSError as error:
        raise InvalidInput(f"cannot replace {path}: {error.strerror}.") from None


def _is_saved_plan(text: str) -> bool:
    return '"plumbline_plan"' in text[:100]


def _is_markdown(text: str) -> bool:
    return text.startswith(MARKDOWN_START)


def _save(path: str, text: str) -> None:
    file = Path(path).expanduser()
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(file) as draft:
            draft.write(text.encode(errors="backslashreplace"))
    except OSError as error:
        raise Failure(f"cannot write {path}: {error.strerror}.") from None
