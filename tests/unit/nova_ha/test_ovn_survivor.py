"""A forced start of OVN, with stand-ins for its programs."""

from pathlib import Path
from types import SimpleNamespace

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts import ovn_databases, ovn_survivor
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts.host import Host


class Member(Host):
    def run(self, program, *arguments):
        if program == "ovsdb-tool":
            *_options, draft, source, _address = arguments
            Path(draft).write_text(Path(source).name)


@pytest.mark.parametrize(("state", "made"), [("emptied", []), ("alone", ["ovn-nb.ovsschema", "ovn-sb.ovsschema"])])
def test_a_survivors_data_is_kept_but_not_used(state, made, tmp_path, monkeypatch):
    converged = []
    monkeypatch.setattr(ovn_databases, "file_of", lambda short: tmp_path / f"{short}.db")
    monkeypatch.setattr(ovn_survivor.files, "converge", lambda _host, file: converged.append(file.path))
    monkeypatch.setattr(ovn_survivor, "systemd", SimpleNamespace(start=lambda *_: None, status=lambda *_: None))
    for short in ovn_databases.DATABASES:
        ovn_databases.file_of(short).write_text("stale")

    ovn_survivor.converge(Member(SimpleNamespace(check_mode=False)), state, [], "192.0.2.11", None)
    assert [file.read_text() for file in sorted(tmp_path.glob("*.db"))] == made
    assert [file.read_text() for file in tmp_path.glob("*.until-*")] == ["stale", "stale"]
    assert ("/var/lib/ovn/plumbline-is-stale" in converged) == (state == "alone")


def test_the_role_neutron_looks_for_the_table_that_asks_for_a_rebuild():
    variables = (Path(__file__).parents[3] / "roles/neutron/vars/main.yml").read_text()
    assert f"table_name = '{ovn_databases.STALE_TABLE}'" in variables
    assert f"DROP TABLE {ovn_databases.STALE_TABLE}\n" in variables
