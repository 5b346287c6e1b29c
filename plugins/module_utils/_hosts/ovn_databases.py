# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Inspects and creates this host's members of OVN's two database clusters."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .host import Host, HostError

# The schema's name, and the port on which its members talk.
DATABASES = {"nb": ("OVN_Northbound", 6643), "sb": ("OVN_Southbound", 6644)}
# The role neutron rebuilds OVN's databases while Neutron's own has this table.
STALE_TABLE = "plumbline_ovn_is_stale"
_ELECTION_MILLISECONDS = 2000


def inspect(host: Host) -> dict[str, Any]:
    return {"databases": {short: _member(host, short) for short in DATABASES}}


def converge(host: Host, name: str, members: Mapping[str, str], found: Mapping[str, Mapping[str, Any]]) -> None:
    for short, (schema, port) in DATABASES.items():
        founder = choose_founder(schema, list(members), {member: own[short] for member, own in found.items()})
        file, local = file_of(short), f"ssl:{members[name]}:{port}"
        if file.exists():
            continue
        others = [f"ssl:{address}:{port}" for member, address in sorted(members.items()) if member != name]
        if host.change(f"{'create' if founder == name else 'join'} the cluster of {schema}"):
            if founder == name:
                create_cluster(host, short, local)
            else:
                with _drafted(file) as draft:
                    host.run("ovsdb-tool", "join-cluster", draft, schema, local, *others)


def create_cluster(host: Host, short: str, local: str) -> None:
    schema_file = f"/usr/share/ovn/ovn-{short}.ovsschema"
    with _drafted(file_of(short)) as draft:
        host.run(
            "ovsdb-tool", f"--election-timer={_ELECTION_MILLISECONDS}", "create-cluster", draft, schema_file, local
        )


def choose_founder(schema: str, members: Sequence[str], found: Mapping[str, Mapping[str, Any]]) -> str | None:
    """The member that creates the cluster, or None if there is one to join."""
    clusters = {member: own["cluster"] for member, own in found.items() if own["cluster"]}
    if len(set(clusters.values())) > 1:
        raise HostError(f"{', '.join(sorted(clusters))} are not all in the same cluster of {schema}.")
    if alone := [member for member, own in found.items() if own["exists"] and not own["clustered"]]:
        raise HostError(f"{alone[0]} has a database {schema} that is in no cluster. Move it out of /var/lib/ovn.")
    if clusters:
        return None
    if absent := sorted(set(members) - set(found)):
        raise HostError(f"{', '.join(absent)} may hold {schema}, but is not in this play. Run this on every member.")
    if not (empty := sorted(member for member, own in found.items() if not own["exists"])):
        raise HostError(f"Every member waits to join {schema}, and none has its data. Empty /var/lib/ovn on one.")
    return empty[0]


@contextmanager
def _drafted(file: Path) -> Iterator[str]:
    """A database that was cut short must not pass for a member."""
    draft = file.with_suffix(".draft")
    file.parent.mkdir(parents=True, exist_ok=True)
    draft.unlink(missing_ok=True)
    yield str(draft)
    draft.rename(file)


def _member(host: Host, short: str) -> dict[str, Any]:
    file = str(file_of(short))
    if not Path(file).exists():
        return {"exists": False, "clustered": False, "cluster": None, "role": None, "leader": None, "servers": 0}
    running = host.attempt(
        "ovs-appctl", "-T5", "-t", f"/run/ovn/ovn{short}_db.ctl", "cluster/status", DATABASES[short][0]
    )
    status = dict(re.findall(r"(?m)^(Role|Leader): (.*)$", running.output))
    return {
        "exists": True,
        "clustered": not host.attempt("ovsdb-tool", "db-is-clustered", file).code,
        "cluster": host.attempt("ovsdb-tool", "db-cid", file).output.strip() or None,
        "role": status.get("Role"),
        "leader": status.get("Leader"),
        "servers": len(re.findall(r"(?m)^ +\w+ \(\w+ at ", running.output)),
    }


def file_of(short: str) -> Path:
    return Path(f"/var/lib/ovn/ovn{short}_db.db")
