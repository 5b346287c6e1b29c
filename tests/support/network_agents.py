"""The lab runs no agents, and Neutron's API creates none, so a test writes the row that an agent's report would."""

import uuid
from contextlib import contextmanager

from tests.support.database import execute

_REGISTER = """
INSERT INTO agents (id, host, agent_type, `binary`, topic, created_at, started_at, heartbeat_timestamp, configurations)
VALUES (%s, %s, %s, %s, 'N/A', '2020-01-01', '2020-01-01', '2020-01-01', '{}')
"""


@contextmanager
def registered_agent(host, agent_type="DHCP agent", binary="neutron-dhcp-agent"):
    """Yields its id. It last reported long ago, so Neutron schedules nothing on it."""
    agent_id = str(uuid.uuid4())
    execute("neutron", _REGISTER, agent_id, host, agent_type, binary)
    try:
        yield agent_id
    finally:
        execute("neutron", "DELETE FROM agents WHERE id = %s", agent_id)
