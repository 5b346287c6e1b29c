# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Elects the cluster's writer and tells routers about it over HTTP.

The writer's address is one replicated row, so Galera settles competing claims, and a member that returns does not
take the role back. The answer is 200 on the writer, 404 on another healthy member and 503 otherwise.
"""

from __future__ import annotations

import getpass
import sys
import threading
import time
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from socketserver import StreamRequestHandler, ThreadingTCPServer

import pymysql

SOCKET = "/run/mysqld/mysqld.sock"
POLL_SECONDS = 0.2
# Routers ask several times a second. A former writer answers 200 until all have found the new one.
OVERLAP_SECONDS = 2
# A database or a writer's agent that is silent for this long has failed.
SILENCE_SECONDS = 6
SERVING_STATES = ("Synced", "Donor/Desynced")


def read_status(cursor: pymysql.cursors.Cursor) -> dict[str, str]:
    cursor.execute("SHOW GLOBAL STATUS LIKE 'wsrep%'")
    return {row[0]: row[1] for row in cursor.fetchall()}


def members(status: dict[str, str]) -> set[str]:
    return {entry.rpartition(":")[0] for entry in status["wsrep_incoming_addresses"].split(",")}


class Election:
    def __init__(self, address: str, port: int) -> None:
        self.address, self.port = address, port
        self.healthy_until = self.writer_until = 0.0
        self.writer_seen = time.monotonic()

    def answer(self) -> HTTPStatus:
        now = time.monotonic()
        if now > self.healthy_until:
            return HTTPStatus.SERVICE_UNAVAILABLE
        return HTTPStatus.OK if now < self.writer_until else HTTPStatus.NOT_FOUND

    def run(self) -> None:
        reported = None
        while True:
            try:
                with pymysql.connect(
                    unix_socket=SOCKET, user="galera_agent", autocommit=True, read_timeout=30
                ) as connection:
                    while True:
                        self.poll(connection.cursor())
                        reported = None
                        time.sleep(POLL_SECONDS)
            except pymysql.MySQLError as error:
                self.healthy_until = self.writer_until = 0
                if str(error) != reported:
                    reported = str(error)
                    print(reported)
                time.sleep(POLL_SECONDS)

    def poll(self, cursor: pymysql.cursors.Cursor) -> None:
        # The row is read as it stands, so that a cluster that is regrouping does not block the poll.
        cursor.execute("SET wsrep_sync_wait = 0")
        status = read_status(cursor)
        if status.get("wsrep_cluster_status") != "Primary" or status["wsrep_local_state_comment"] not in SERVING_STATES:
            self.healthy_until = self.writer_until = 0
            self.writer_seen = time.monotonic()
            return
        cursor.execute("SELECT address FROM plumbline.writer")
        writer = "".join(row[0] for row in cursor.fetchall())
        now = time.monotonic()
        self.healthy_until = now + SILENCE_SECONDS
        if writer == self.address:
            self.writer_seen, self.writer_until = now, now + OVERLAP_SECONDS
        elif writer not in members(status) or self.is_silent(writer):
            self.claim(cursor, writer)

    def is_silent(self, writer: str) -> bool:
        if time.monotonic() - self.writer_seen > SILENCE_SECONDS / 3:
            with closing(HTTPConnection(writer, self.port, timeout=POLL_SECONDS * 2)) as connection:
                try:
                    connection.request("GET", "/")
                    if connection.getresponse().status == HTTPStatus.OK:
                        self.writer_seen = time.monotonic()
                except (OSError, HTTPException):
                    pass
        return time.monotonic() - self.writer_seen > SILENCE_SECONDS

    def claim(self, cursor: pymysql.cursors.Cursor, writer: str) -> None:
        self.writer_seen = time.monotonic()
        try:
            if cursor.execute("UPDATE plumbline.writer SET address = %s WHERE address = %s", (self.address, writer)):
                self.writer_until = time.monotonic() + OVERLAP_SECONDS
                print(f"took over as the writer from {writer or 'nobody'}")
        except pymysql.OperationalError as error:
            if error.args[0] != pymysql.constants.ER.LOCK_DEADLOCK:  # Another member's claim won.
                raise


def hand_over(seconds: int) -> None:
    """Before MariaDB stops: name another member as the writer, and give this one's clients time to move."""
    with pymysql.connect(unix_socket=SOCKET, user=getpass.getuser(), autocommit=True, read_timeout=30) as connection:
        cursor = connection.cursor()
        if (status := read_status(cursor)).get("wsrep_local_state_comment") != "Synced":
            return
        cursor.execute("SELECT @@wsrep_node_address")
        ((own,),) = cursor.fetchall()
        if not (others := members(status) - {own}):
            return
        cursor.execute("UPDATE plumbline.writer SET address = %s WHERE address = %s", (min(others), own))
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            time.sleep(min(OVERLAP_SECONDS + 1, seconds))
            if not cursor.execute("SELECT 1 FROM information_schema.processlist WHERE host LIKE '%:%'"):
                return


def elect(address: str, port: int) -> None:
    election = Election(address, port)

    class Health(StreamRequestHandler):
        timeout = 5

        def handle(self) -> None:
            try:
                while self.rfile.readline(1024).strip():
                    pass
                status = election.answer()
                self.wfile.write(f"HTTP/1.0 {status.value} {status.phrase}\r\nContent-Length: 0\r\n\r\n".encode())
            except OSError:
                pass  # The router has hung up.

    ThreadingTCPServer.allow_reuse_address = ThreadingTCPServer.daemon_threads = True
    ThreadingTCPServer.request_queue_size = 128
    server = ThreadingTCPServer((election.address, election.port), Health)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    election.run()


if __name__ == "__main__":
    if sys.argv[1] == "hand-over":
        hand_over(int(sys.argv[2]))
    else:
        elect(sys.argv[2], int(sys.argv[3]))
