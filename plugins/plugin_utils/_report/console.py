# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The findings as plain lines for the console, one or two for each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from .model import RISKS, Error, Report, Resource, Unmanaged
from .text import NAME_LIMIT, STATES, label, one_line, place, sentences, shorten

_MOST_FINDINGS = 50
_MOST_UNMANAGED = 10
_MOST_ERRORS = 20
_MOST_SENTENCES = 6
_SENTENCE_WIDTH = 400
_ERROR_WIDTH = 2000
_INDENT = " " * 13


def render_console(report: Report, *, full: bool) -> Iterator[str]:
    """Unless `full`, long lists end in a count and long sentences lose their middle."""
    errors, findings, unmanaged = report.errors, report.findings, report.only_unmanaged
    if full:
        shown_errors, shown_findings, shown_unmanaged = errors, findings, unmanaged
    else:
        shown_errors, shown_findings = errors[:_MOST_ERRORS], findings[:_MOST_FINDINGS]
        shown_unmanaged = unmanaged[:_MOST_UNMANAGED]

    yield from map(_error_line, shown_errors)
    yield from _count_of_rest(len(errors) - len(shown_errors), "failed")
    for resource in shown_findings:
        yield from _finding_lines(resource, full=full)
    risks = Counter(resource.risk for resource in findings[len(shown_findings) :])
    among = [f"{risk}: {risks[risk]}" for risk in RISKS if risk and risks[risk]]
    yield from _count_of_rest(risks.total(), f"differ ({', '.join(among)})" if among else "differ")
    yield from (_line("unmanaged", _subject(extra)) for extra in shown_unmanaged)
    yield from _count_of_rest(len(unmanaged) - len(shown_unmanaged), "are unmanaged")


def verdict_line(report: Report, page: Path) -> str:
    counts = {
        "drifted": sum(resource.drifted for resource in report.resources),
        "unmanaged": len(report.only_unmanaged),
        "unchecked": len(report.unchecked),
    }
    return f"Drift report ({report.status}; {', '.join(f'{count} {what}' for what, count in counts.items())}): {page}"


def _error_line(error: Error) -> str:
    message = shorten(one_line(" ".join(error.message.split())), _ERROR_WIDTH)
    return _line("ERROR", f"[{one_line(error.host)}] {message}" if error.host else message)


def _finding_lines(resource: Resource, *, full: bool) -> Iterator[str]:
    state = STATES[resource.state or ""]
    notes = [state] if resource.risk else []
    notes += ["also undeclared"] if resource.change and resource.undeclared else []
    notes += [] if resource.drifted else ["not counted as drift"]
    subject = f"{_subject(resource)} ({', '.join(notes)})" if notes else _subject(resource)
    said = _joined([sentence for each in resource.differences for sentence in sentences(each)], full=full)
    yield _line(resource.risk.upper() if resource.risk else state, f"{subject}: {said}" if said else subject)
    if remarks := [remark for each in resource.differences for remark in each.remarks]:
        yield _INDENT + _joined(remarks, full=full)


def _joined(texts: Sequence[str], *, full: bool) -> str:
    lines = [one_line(text) for text in dict.fromkeys(texts)]
    if full:
        return " ".join(lines)
    rest = [f"And {len(lines) - _MOST_SENTENCES} more."] if len(lines) > _MOST_SENTENCES else []
    return " ".join([*(shorten(line, _SENTENCE_WIDTH) for line in lines[:_MOST_SENTENCES]), *rest])


def _subject(finding: Resource | Unmanaged) -> str:
    subject = f"{shorten(one_line(finding.kind), NAME_LIMIT)} {label(finding)}"
    return f"[{where}] {subject}" if (where := place(finding)) else subject


def _line(tag: str, text: str) -> str:
    return f"  {tag}".ljust(len(_INDENT)) + text


def _count_of_rest(count: int, predicate: str) -> list[str]:
    return [f"{_INDENT}... and {count} more that {predicate}. The reports list them all."] if count else []
