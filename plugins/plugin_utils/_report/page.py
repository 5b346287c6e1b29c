# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""drift.html: one page that needs no network and no script."""

from __future__ import annotations

import re
from collections import defaultdict
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from . import picture
from .comparison import compare
from .model import RISKS, STATUSES, Report, Resource, Unchecked
from .text import STATES, counted, label, place, printable, shorten

_MOST_UNGROUPED = 20  # findings of one risk; more are listed kind by kind
_SENTENCE = re.compile(r"(?:(?P<subject>.*?): )??Found: (?P<found>.*)\. Declared: (?P<declared>.*)\.", re.DOTALL)


def render_page(report: Report) -> str:
    findings = report.findings
    return _PAGE.render(
        report=report,
        hosts=sorted(report.hosts.items(), key=lambda pair: _urgency(pair[1])),
        findings=findings,
        sections={risk: _by_kind(own) for risk in RISKS if (own := [each for each in findings if each.risk == risk])},
        unmanaged=report.only_unmanaged,
        reasons=_by_reason(report.unchecked),
        states=STATES,
        # Numbered, so that nothing from the cloud ends up in an id or a link.
        anchors={finding: f"change-{number}" for number, finding in enumerate(findings, 1)},
        drawings=[drawing for own in report.hosts.values() or [report] for drawing in picture.draw(own.resources)],
        header=picture.HEADER,
        row=picture.ROW,
    )


def _urgency(report: Report) -> tuple[int, int]:
    return STATUSES.index(report.status), RISKS.index(report.risk)


def _by_kind(findings: list[Resource]) -> list[list[Resource]]:
    """The rarest kind comes first, so that one odd finding is not buried under a hundred alike."""
    if len(findings) <= _MOST_UNGROUPED:
        return [findings]
    kinds: dict[str, list[Resource]] = defaultdict(list)
    for finding in findings:
        kinds[finding.kind].append(finding)
    return sorted(kinds.values(), key=len)


def _by_reason(unchecked: list[Unchecked]) -> list[tuple[str, list[Unchecked]]]:
    reasons: dict[str, list[Unchecked]] = defaultdict(list)
    for gap in unchecked:
        reasons[gap.reason].append(gap)
    return sorted(reasons.items(), key=lambda pair: len(pair[1]))


def _sides(sentence: str) -> dict[str, str] | None:
    """Split a sentence into columns, unless a value holds the words that part them."""
    match = sentence.count("Found: ") == sentence.count("Declared: ") == 1 and _SENTENCE.fullmatch(sentence)
    return match.groupdict("") if match else None


def _finalize(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _compiled_page() -> Template:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        finalize=_finalize,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        compare=compare, counted=counted, label=label, place=place, shorten=shorten, sides=_sides
    )
    return environment.get_template("page.html.j2")


_PAGE = _compiled_page()  # here, before the controller forks, as an audit writes the page in two tasks
