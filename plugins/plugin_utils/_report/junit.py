# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""drift.xml: one JUnit test case a resource, for the test view of a CI system."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from .model import RISKS, Difference, Report, Resource, Unchecked, Unmanaged, by_risk
from .text import label, one_line, place, printable, sentences, shorten, value_text

_MESSAGE_LIMIT = 500


class _Case(NamedTuple):
    group: str
    name: str
    verdict: str | None = None
    message: str = ""
    details: str = ""


def render_junit(report: Report) -> str:
    root = Element("testsuites", name="plumbline.cloud drift")
    hosts = sorted(report.hosts.items(), key=lambda pair: RISKS.index(pair[1].risk))
    root.extend([_suite(replace(own, name=host), f"{host}.error") for host, own in hosts])
    if not report.hosts:
        root.append(_suite(report))
    elif strays := [error for error in report.errors if error.host not in report.hosts]:
        root.append(_suite(Report(report.name, errors=strays, time=report.time)))
    for total in ("tests", "failures", "errors"):
        root.set(total, str(sum(int(suite.attrib[total]) for suite in root)))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _suite(report: Report, error_group: str = "error") -> Element:
    cases = list(_cases(report, error_group))
    verdicts = Counter(case.verdict for case in cases)
    suite = Element(
        "testsuite",
        tests=str(len(cases)),
        failures=str(verdicts["failure"]),
        errors=str(verdicts["error"]),
        skipped=str(verdicts["skipped"]),
        name=printable(report.name),
        timestamp=report.time.strftime("%Y-%m-%dT%H:%M:%S"),
    )
    seen: Counter[tuple[str, str]] = Counter()
    for case in cases:
        # CI systems keep only one of the cases that share a name.
        seen[case.group, case.name] += 1
        repeat = seen[case.group, case.name]
        name = case.name if repeat == 1 else f"{case.name} ({repeat})"
        element = SubElement(suite, "testcase", classname=printable(case.group), name=printable(name))
        if case.verdict:
            SubElement(element, case.verdict, message=printable(case.message)).text = printable(case.details)
    return suite


def _cases(report: Report, error_group: str) -> Iterator[_Case]:
    for error in report.errors:
        name = f"{error.task} on {error.host}" if error.host else error.task
        yield _Case(error_group, name, "error", error.message.partition("\n")[0], error.message)
    for resource, difference in by_risk([*report.changes, *report.undeclared]):
        yield _difference_case(resource, difference)
    for resource in report.resources:
        if not resource.state:
            yield _Case(_group(resource), label(resource))
    for extra in report.only_unmanaged:
        verdict = "failure" if report.unmanaged_is_drift else "skipped"
        message = "in the project but not declared"
        yield _Case(_group(extra, "unmanaged"), label(extra), verdict, message, extra.id or "")
    for gap in report.unchecked:
        name = f"{label(gap)}: {gap.field}" if gap.field else label(gap)
        yield _Case(_group(gap, "unchecked"), name, "skipped", gap.reason)


def _group(finding: Resource | Unmanaged | Unchecked, category: str = "") -> str:
    """It starts with the host or cloud, to keep those apart in CI systems that ignore suites."""
    return ".".join(filter(None, (place(finding), category, finding.kind)))


def _difference_case(resource: Resource, difference: Difference) -> _Case:
    heading = f"{difference.action} ({difference.risk})" if difference.risk else difference.action
    message = ": ".join(filter(None, (heading, " ".join(sentences(difference)))))
    details = [*difference.summary, *difference.remarks, *([f"id: {resource.id}"] if resource.id else [])]
    for name, sides in difference.fields.items():
        found, declared = value_text(sides.get("before")), value_text(sides.get("after"))
        details += [f"{name}:", f"  found: {found}", f"  declared: {declared}"]
    group = _group(resource, "undeclared" if difference is resource.undeclared else "")
    verdict = "failure" if difference.is_drift else "skipped"
    return _Case(group, label(resource), verdict, shorten(one_line(message), _MESSAGE_LIMIT), "\n".join(details))
