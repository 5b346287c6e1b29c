from tests.hosts import machine

# Every secret of the scenarios starts with hush-.
SEARCH = "{ journalctl --output=cat; ps -eo args; } | grep -a -e 'hus[h]-' -e 'PRIVATE KE[Y]'; :"


def test_no_journal_or_command_line_holds_a_secret(cloud):
    running = [host for host in cloud.set.existing() if machine.is_running(host)]
    assert len(running) >= 4
    assert [cloud.shell(host, SEARCH) for host in running] == [""] * len(running)
