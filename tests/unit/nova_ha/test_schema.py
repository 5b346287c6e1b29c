"""The steps that rebuild OVN, with a stand-in for Neutron's program and database."""

from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts import schema
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts.host import Host, HostError

VARIABLES = yaml.safe_load((Path(__file__).parents[3] / "roles/neutron/vars/main.yml").read_text())
STEPS = [
    {"argv": None, "statement": None, "failure": None} | step | {"unless": None}
    for step in VARIABLES["_neutron_rebuild_ovn"]
]
USUAL = "WARNING Port found in Neutron but not in OVN NB DB, port_id=1\nWARNING Creating the port 1 in OVN NB DB\n"


def rebuild(output):
    module = SimpleNamespace(check_mode=False, no_log_values=set(), run_command=lambda *_argv, **_how: (0, output, ""))
    schema.set_up(Host(module), "python3-neutron", "neutron", [""], {}, STEPS)


# The warnings of Neutron 26's ovn_db_sync.py for a write that OVN has not taken.
@pytest.mark.parametrize(
    "warning",
    [
        "Create network in OVN NB DB failed for network 2",
        "Adding/Updating DHCP options for subnet 2 failed in OVN NB DB",
        "Create port in OVN NB DB failed for port 2",
        "Create router in OVN NB DB failed for router 2",
        "Create router port in OVN NB DB failed for router port 2",
        "Update router port networks in OVN NB DB failed for router port 2",
    ],
)
def test_ovn_stays_marked_as_stale_until_a_rebuild_is_whole(monkeypatch, tmp_path, warning):
    statements, drop = [], "DROP TABLE plumbline_ovn_is_stale"
    monkeypatch.setattr(schema, "RECORDS", tmp_path)
    monkeypatch.setattr(schema, "RESTORING", tmp_path / "restoring")
    monkeypatch.setattr(schema.sql, "column", lambda _url, statement: statements.append(statement) or [])
    with pytest.raises(HostError, match=f"left 1 of its changes undone.*a rerun adds the rest.*\nWARNING {warning}$"):
        rebuild(f"{USUAL}WARNING {warning}\n")
    assert drop not in statements
    rebuild(USUAL)
    assert drop in statements
