"""Writes to the lab's databases, for a state that no API can bring about."""

import subprocess

from tests.lab.layout import ADDRESS, BIN, PORTS

_EXECUTE = """
import sys, pymysql
host, port, database, statement, *values = sys.argv[1:]
with pymysql.connect(host=host, port=int(port), user="root", database=database, autocommit=True) as connection:
    connection.cursor().execute(statement, values)
"""


def execute(database, statement, *values):
    command = [BIN / "python", "-c", _EXECUTE, ADDRESS, str(PORTS["mysql"]), database, statement, *values]
    subprocess.run(command, check=True)
