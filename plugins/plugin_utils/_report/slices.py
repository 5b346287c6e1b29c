# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Carries the drift.json of a slice of a fleet to the job that merges it, as a file or as an AWX artifact."""

from __future__ import annotations

import base64
import json
import zlib
from collections import defaultdict
from dataclasses import replace
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from .findings import Findings
from .model import FORMAT, TIME_FORMAT, Error, Report

MOST_BYTES = 256 * 2**20


class UnreadableSliceError(ValueError):
    """What arrived is not the whole report of a fleet."""


def pack(report: Report) -> str:
    """In base64, as AWX turns artifacts into extra variables, and may template the cloud's text in them."""
    return base64.b64encode(zlib.compress(json.dumps(report.document()).encode())).decode()


def unpack(artifact: str) -> dict[str, Report]:
    try:
        content = zlib.decompressobj().decompress(base64.b64decode(artifact), MOST_BYTES + 1)
    except (ValueError, zlib.error):
        raise UnreadableSliceError("it is not an artifact of an audit") from None
    return _hosts(content)


def read(path: Path) -> dict[str, Report]:
    try:
        with (path / "drift.json" if path.is_dir() else path).open("rb") as file:
            return _hosts(file.read(MOST_BYTES + 1))
    except OSError as error:
        raise UnreadableSliceError(error.strerror) from None


def flag_if_stale(report: Report, max_age: int) -> Report:
    """An earlier run's slice would vouch for a cloud that this run never read. Its findings still appear."""
    if (datetime.now(timezone.utc) - report.time).total_seconds() <= max_age:
        return report
    message = (
        f"This host's audit is stale: it is from {report.time.strftime(TIME_FORMAT)}, more than {max_age} seconds "
        "ago. Audit the host again, or raise audit_max_age if one run takes longer."
    )
    return replace(report, errors=[*report.errors, Error("merge", None, message)])


def _hosts(content: bytes) -> dict[str, Report]:
    if len(content) > MOST_BYTES:
        raise UnreadableSliceError(f"it is larger than {MOST_BYTES // 2**20} MiB")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError):
        raise UnreadableSliceError("it is not JSON, or is cut short") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise UnreadableSliceError(f"it is not a drift.json of format {FORMAT}")
    if not document.get("hosts"):
        raise UnreadableSliceError("it names no host, so its audit did not finish or ran without topology_hosts")
    try:
        findings: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
        document.setdefault("undeclared", [])  # 0.1.0 did not write it
        for key in ("changes", "undeclared", "unmanaged", "unchecked", "errors"):
            for entry in document[key]:
                findings[entry["host"]][key].append(entry)
        reports = {host: _host_report(entry, findings.pop(host, {})) for host, entry in document["hosts"].items()}
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise UnreadableSliceError(f"it is damaged ({type(error).__name__}: {error})") from None
    if findings:
        raise UnreadableSliceError("it has findings of no host, as a merge does that could not read a slice")
    return reports


def _host_report(entry: dict[str, Any], found: dict[str, list[Any]]) -> Report:
    findings = Findings()
    findings.add_plan({**found, "graph": entry["graph"]})
    for error in found.get("errors", ()):
        findings.add_error(Error(str(error["task"]), None, str(error["message"])))
    report = findings.report(
        str(entry["name"]),
        unmanaged_is_drift=bool(entry["unmanaged_is_drift"]),
        undeclared_is_drift=bool(entry.get("undeclared_is_drift", True)),
    )
    if report.status != entry["status"]:
        raise ValueError("the status of a host does not follow from its findings")
    return replace(report, time=datetime.strptime(entry["time"], TIME_FORMAT).replace(tzinfo=timezone.utc))
