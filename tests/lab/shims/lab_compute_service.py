"""Register a nova-compute service that has no process: lab_compute_service.py PORT HOST

It is down and has no hypervisor, so the scheduler never picks it. Nova's API cannot create a service.
"""

import sys

import pymysql

# An older version than that of the others would make Nova turn off features.
INSERT = """
    INSERT INTO services
        (uuid, host, `binary`, topic, version, report_count, disabled, forced_down, deleted, created_at)
    SELECT UUID(), %s, 'nova-compute', 'compute', MAX(version), 0, 0, 0, 0, '2020-01-01' FROM services
"""

if __name__ == "__main__":
    port, host = sys.argv[1:]
    with pymysql.connect(
        host="127.0.0.1", port=int(port), user="root", database="nova", autocommit=True, ssl_disabled=True
    ) as connection:
        connection.cursor().execute(INSERT, (host,))
