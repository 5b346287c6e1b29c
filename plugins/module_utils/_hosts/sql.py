# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Sends statements to MariaDB, over its local socket or by a service's URL."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from .host import HostError

try:
    import pymysql  # type: ignore[import-untyped,import-not-found,unused-ignore]
except ImportError:
    pymysql = None  # type: ignore[assignment,unused-ignore]

_NO_SUCH_TABLE = 1146
# The last is Galera's answer while its cluster regroups.
_PASSING_ERRORS = (2003, 2006, 2013, 1047)
_CONNECT_SECONDS = 60


def local(statement: str, *values: str) -> list[tuple[Any, ...]]:
    """As root."""
    _require_driver()
    try:
        return _execute({"unix_socket": "/run/mysqld/mysqld.sock", "user": "root"}, statement, values)
    except pymysql.MySQLError as error:
        raise HostError(f"MariaDB refused root on its socket: {error}") from None


def column(url: str, statement: str) -> list[str]:
    """The first column. A missing table has no rows."""
    _require_driver()
    parts, deadline = urlsplit(url), time.monotonic() + _CONNECT_SECONDS
    login = {
        "host": parts.hostname,
        "port": parts.port or 3306,
        "user": unquote(parts.username or ""),
        "password": unquote(parts.password or "").encode(),
        "database": parts.path[1:],
        "ssl": {"ca": authority[0]} if (authority := parse_qs(parts.query).get("ssl_ca")) else None,
    }
    while True:
        try:
            return [str(row[0]) for row in _execute(login, statement, ())]
        except pymysql.MySQLError as error:
            if error.args[0] == _NO_SUCH_TABLE:
                return []
            if error.args[0] not in _PASSING_ERRORS or time.monotonic() > deadline:
                where = f"{parts.path[1:]} at {parts.netloc.rpartition('@')[2]}"
                raise HostError(f"Cannot read the database {where} as {parts.username}: {error}") from None
            time.sleep(1)


def passwords(urls: Sequence[str]) -> Iterator[str]:
    for url in urls:
        if password := urlsplit(url).password:
            yield from (password, unquote(password))


def _execute(login: dict[str, Any], statement: str, values: Sequence[str]) -> list[tuple[Any, ...]]:
    with pymysql.connect(**login, autocommit=True, read_timeout=_CONNECT_SECONDS) as connection:
        cursor = connection.cursor()
        cursor.execute(statement, values or None)
        return list(cursor.fetchall())


def _require_driver() -> None:
    if pymysql is None:
        raise HostError("The host lacks PyMySQL. Install python3-pymysql.")
