# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Dumps and loads databases through this host's MariaDB, as streams."""

from __future__ import annotations

import gzip
import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from .layout import CHUNK_BYTES, BackupError, flush, private

# A copy must not fill the disk of the database and the queue.
RESERVED_BYTES = 2**30
# Root's own ~/.my.cnf might lead to another server, or add --force.
_LOCAL = ("--no-defaults", "--socket=/run/mysqld/mysqld.sock", "--user=root", "--skip-ssl", "--max-allowed-packet=1G")
# One transaction gives one moment in all databases, and blocks no writer. A table is loaded in many transactions, as
# Galera limits their size.
_DUMP_OPTIONS = (
    *("--single-transaction", "--add-drop-database", "--hex-blob"),
    *("--skip-add-locks", "--skip-disable-keys", "--skip-no-autocommit"),
)
_LAST_WORDS = b"-- Dump completed"


def rows(columns: str, source: str = "DUAL") -> list[list[Any]]:
    statement = f"SELECT JSON_ARRAY({columns}) FROM {source}"
    options = ("--default-character-set=utf8mb4", "--raw", "--skip-column-names", f"--execute={statement}")
    with _running("mariadb", *options, stdout=subprocess.PIPE) as client:
        lines = client.stdout.readlines()
    return [json.loads(line) for line in lines]


def size() -> int:
    """In bytes, which a compressed dump stays below."""
    return int(rows("COALESCE(SUM(data_length), 0)", "information_schema.tables")[0][0])


def is_in_step() -> bool:
    """A member that is cut off or catching up has older data."""
    status = dict(
        rows("variable_name, variable_value", "information_schema.global_status WHERE variable_name LIKE 'wsrep%'")
    )
    state = status.get("WSREP_LOCAL_STATE_COMMENT")
    return status.get("WSREP_CLUSTER_STATUS") == "Primary" and state in ("Synced", "Donor/Desynced")


def with_tables() -> set[str]:
    return {name for (name,) in rows("table_schema", "information_schema.tables GROUP BY table_schema")}


def dump(databases: Sequence[str], file: Path) -> None:
    end = b""
    with (
        open(file, "wb", opener=private) as raw,
        gzip.GzipFile("", "wb", compresslevel=3, fileobj=raw) as packed,
        _running("mariadb-dump", *_DUMP_OPTIONS, "--databases", *databases, stdout=subprocess.PIPE) as client,
    ):
        while chunk := client.stdout.read(CHUNK_BYTES):
            if shutil.disk_usage(file.parent).free < RESERVED_BYTES:
                raise BackupError(f"{file.parent.parent} has less than 1 GiB free, so the databases are not copied.")
            packed.write(chunk)
            end = (end + chunk)[-200:]
    if _LAST_WORDS not in end:
        raise BackupError("mariadb-dump ended early.")
    flush(file)


def load(file: Path, afterwards: Sequence[str]) -> None:
    # The sandbox keeps a dump from running commands of the shell.
    options = ("--sandbox", "--skip-reconnect", "--skip-print-query-on-error")
    with gzip.open(file) as statements, _running("mariadb", *options, stdin=subprocess.PIPE) as client:
        with suppress(BrokenPipeError):  # the client has failed, and says why
            shutil.copyfileobj(statements, client.stdin)
            client.stdin.write("".join(f"\n{statement};" for statement in afterwards).encode())
        with suppress(BrokenPipeError):
            client.stdin.close()


@contextmanager
def _running(program: str, *options: str, **pipes: Any) -> Iterator[Any]:
    """Ansible's run_command would hold all the data in memory."""
    with tempfile.TemporaryFile() as errors:
        streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": errors, **pipes}
        with subprocess.Popen([program, *_LOCAL, *options], **streams) as client:
            yield client
        if client.returncode:
            errors.seek(0)
            said = errors.read().decode(errors="replace").strip().splitlines() or [f"exit code {client.returncode}"]
            # What follows "near" quotes the data.
            raise BackupError(f"{program} failed: {said[-1].partition(' near ')[0][:500]}")
