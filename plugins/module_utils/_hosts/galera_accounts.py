# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Makes a Galera cluster's databases and accounts match a list."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from . import sql
from .host import Host

_ELECTION = (
    "CREATE DATABASE IF NOT EXISTS plumbline",
    "CREATE TABLE IF NOT EXISTS plumbline.writer (id INT PRIMARY KEY, address VARCHAR(64) NOT NULL)",
    "INSERT IGNORE INTO plumbline.writer VALUES (1, '')",
    "CREATE USER IF NOT EXISTS galera_agent@localhost IDENTIFIED VIA unix_socket",
    # Last, so it shows that all of this has been done.
    "GRANT SELECT, UPDATE ON plumbline.writer TO galera_agent@localhost",
)


class Change(NamedTuple):
    summary: str
    statement: str
    values: tuple[str, ...] = ()


def converge(
    host: Host,
    databases: Sequence[str],
    users: Sequence[Mapping[str, Any]],
    hosts: Sequence[str],
    local_users: Sequence[str],
) -> None:
    wanted = [*_changes(databases, users, hosts), *_local_changes(local_users)]
    for summary, changes in groupby(wanted, key=lambda change: change.summary):
        if host.change(summary.replace("\\_", "_")):
            for change in changes:
                sql.local(change.statement, *change.values)


def _changes(databases: Sequence[str], users: Sequence[Mapping[str, Any]], hosts: Sequence[str]) -> Iterator[Change]:
    if not _column("SELECT user FROM mysql.tables_priv WHERE user = 'galera_agent'"):
        yield from (Change("set up the election of the writer", statement) for statement in _ELECTION)
    for name in sorted(set(databases) - _column("SHOW DATABASES")):
        # OpenStack's migrations join tables of this collation, which MariaDB 11.5 stopped making the default.
        create = f"CREATE DATABASE {_quoted(name)} CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci"
        yield Change(f"create the database {name}", create)
    for user in users:
        yield from _user_changes(user, {host.lower() for host in user["hosts"] or hosts})


def _local_changes(names: Sequence[str]) -> Iterator[Change]:
    for name in sorted(set(names) - _column("SELECT user FROM mysql.user WHERE host = 'localhost'")):
        yield Change(f"create {name}@localhost", "CREATE USER %s@localhost IDENTIFIED VIA unix_socket", (name,))


def _user_changes(user: Mapping[str, Any], hosts: set[str]) -> Iterator[Change]:
    name = user["name"]
    # Only the hash goes into statements, which are replicated and may be logged.
    (hashed,) = _column("SELECT PASSWORD(%s)", user["password"])
    # In a grant, an underscore is a wildcard.
    wanted = {database.replace("_", "\\_") for database in user["databases"]}
    existing = _column("SELECT host FROM mysql.user WHERE user = %s", name)
    for host in sorted(existing - hosts):
        yield Change(f"drop {name}@{host}", "DROP USER %s@%s", (name, host))
    for host in sorted(hosts):
        label, account, where = f"{name}@{host}", (name, host), "WHERE user = %s AND host = %s"
        if host not in existing:
            yield Change(f"create {label}", "CREATE USER %s@%s IDENTIFIED BY PASSWORD %s", (*account, hashed))
        elif _column(f"SELECT authentication_string FROM mysql.user {where}", *account) != {hashed}:
            alter = "ALTER USER %s@%s IDENTIFIED BY PASSWORD %s"
            yield Change(f"set the password of {label}", alter, (*account, hashed))
        for database in sorted(_column(f"SELECT db FROM mysql.db {where}", *account) - wanted):
            yield Change(f"revoke {database} from {label}", f"REVOKE ALL ON {_tables(database)} FROM %s@%s", account)
        grants = _column("SHOW GRANTS FOR %s@%s", *account) if host in existing else set()
        for database in sorted(wanted):
            if not any(grant.startswith(f"GRANT ALL PRIVILEGES ON `{database}`.*") for grant in grants):
                yield Change(f"grant {database} to {label}", f"GRANT ALL ON {_tables(database)} TO %s@%s", account)


def _column(statement: str, *values: str) -> set[str]:
    return {row[0] for row in sql.local(statement, *values)}


def _quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def _tables(database: str) -> str:
    """For a statement with values, where a percent sign would start a placeholder."""
    return _quoted(database).replace("%", "%%") + ".*"
