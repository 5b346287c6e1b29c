"""The lab runs no agents, and Neutron's API creates none, so a test writes the row that an agent's report would."""

import subprocess
import uuid
from contextlib import contextmanager

from tests.lab.layout import ADDRESS, BIN, PORTS

_EXECUTE = """
import sys, pymysql
host, port, statement, *values = sys.argv[1:]
with pymysql.connect(host=host, port=int(port), user="root", database="neutron", autocommit=True) as connection:
    connection.cursor().execute(statement, values)
"""
_REGISTER = """
INSERT INTO agents (id, host, agent_type, `binary`, topic, created_at, started_at, heartbeat_timestamp, configurations)
VALUES (%s, %s, %s, %s, 'N/A', '2020-01-01', '2020-01-01', '2020-01-01', '{}')
"""


def _execute(statement, *values):
    subprocess.run([BIN / "python", "-c", _EXECUTE, ADDRESS, str(PORTS["mysql"]), statement, *values], check=True)


@contextmanager
def registered_agent(host, agent_type="DHCP agent", binary="neutron-dhcp-agent"):
    """Yields its id. It last reported long ago, so Neutron schedules nothing on it."""
    agent_id = str(uuid.uuid4())
    _execute(_REGISTER, agent_id, host, agent_type, binary)
    try:
        yield agent_id
    finally:
        _execute("DELETE FROM agents WHERE id = %s", agent_id)
