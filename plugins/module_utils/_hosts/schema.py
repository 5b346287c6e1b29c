# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Decides whether a service's databases need setting up, and sets them up."""

from __future__ import annotations

import hashlib
import json
import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .._backup.places import RESTORING
from . import sql
from .host import Host, HostError

RECORDS = Path("/var/lib/plumbline/schemas")
_QUOTED_LINES = 10


def set_up(
    host: Host,
    package: str,
    user: str,
    databases: Sequence[str],
    variables: Mapping[str, str],
    steps: Sequence[Mapping[str, Any]],
) -> dict[str, Any]:
    def fingerprint() -> str:
        version = host.attempt("dpkg-query", "--show", "--showformat=${Version}", package).output
        state = json.dumps([version, steps, variables, _revisions(databases)], sort_keys=True)
        # A slow hash, because a variable may hold a password.
        return hashlib.pbkdf2_hmac("sha256", state.encode(), package.encode(), 100_000).hex()

    if RESTORING.exists():
        raise HostError(
            "A restore is unfinished, so the databases may be half loaded. Run nova_controller_restore again."
        )
    host.module.no_log_values.update(sql.passwords(databases))
    record, commands = RECORDS / package, []
    is_due = not record.exists() or record.read_text() != fingerprint()
    if is_due and host.change(f"set up the databases of {package}"):
        record.unlink(missing_ok=True)
        # The services' own commands would wait for an unreachable database without end.
        _revisions(databases)
        for step in steps:
            if step["unless"] and sql.column(databases[0], step["unless"]):
                continue
            if step["statement"]:
                sql.column(databases[0], step["statement"])
            else:
                commands.append(shlex.join(step["argv"]))
                _check_output(step, host.run("runuser", "--user", user, "--", *step["argv"], variables=variables))
        RECORDS.mkdir(mode=0o700, parents=True, exist_ok=True)
        record.write_text(fingerprint())
    return {"commands": commands}


def _check_output(step: Mapping[str, Any], output: str) -> None:
    failure = step["failure"]
    if failure and (lines := [line for line in output.splitlines() if re.search(failure["pattern"], line)]):
        said = "\n".join(lines[:_QUOTED_LINES])
        raise HostError(f"{step['argv'][0]} has left {len(lines)} of its changes undone. {failure['advice']}\n{said}")


def _revisions(databases: Sequence[str]) -> list[list[str]]:
    return [sorted(sql.column(url, "SELECT version_num FROM alembic_version")) for url in databases]
