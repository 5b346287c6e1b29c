"""A hypervisor that takes a removed one's name, with SQLite in place of Nova's databases."""

import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts import cells
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts.host import Host

TABLES = """
CREATE TABLE host_mappings (host);
INSERT INTO host_mappings VALUES ('anew');
CREATE TABLE services (host, topic, deleted, created_at, last_seen_up);
INSERT INTO services VALUES
    ('anew', 'compute', 1, '2030-01', NULL), ('anew', 'compute', 0, '2030-03', '2031-01'),
    ('down', 'compute', 0, '2030-01', NULL), ('down', 'conductor', 0, '2030-03', NULL);
CREATE TABLE migrations (id, source_compute, migration_type, status, created_at);
INSERT INTO migrations VALUES
    ('inherited', 'anew', 'evacuation', 'done', '2030-02'), ('failed', 'anew', 'evacuation', 'error', '2030-02'),
    ('its own', 'anew', 'evacuation', 'done', '2030-04'), ('may return', 'down', 'evacuation', 'done', '2030-02');
"""


@pytest.fixture
def column(monkeypatch):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(TABLES)
        database.create_function("UTC_TIMESTAMP", 0, lambda: "2030-12")
        monkeypatch.setattr(cells.sql, "column", lambda _url, query: [row[0] for row in database.execute(query)])
        yield cells.sql.column


def changes(check_mode):
    host = Host(SimpleNamespace(check_mode=check_mode, no_log_values=set()))
    cells.converge(host, ["anew"], "", "", timeout=0)
    return host.changes


def test_only_the_evacuations_from_a_former_host_of_the_name_are_closed(column):
    closed = "SELECT id FROM migrations WHERE status = 'completed'"
    expected = ["close the evacuations from the former anew"]
    assert (changes(check_mode=True), column("", closed)) == (expected, [])
    assert (changes(check_mode=False), column("", closed)) == (expected, ["inherited"])
    assert changes(check_mode=False) == []
