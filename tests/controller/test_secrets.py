import re

from tests.hosts import machine

# Every secret of the scenarios starts with hush-. The others are a private key and a Fernet token.
SECRET = re.compile(r"hush-|PRIVATE KEY|gAAAAA[\w-]{100}")
DERIVED = "/var/lib/rabbitmq/.erlang.cookie /etc/keystone/token-seed /etc/keystone/*-keys/*"


def test_no_journal_or_command_line_holds_a_secret(cloud):
    running = [host for host in cloud.set.existing() if machine.is_running(host)]
    assert len(running) >= 4
    derived = {key for host in running for key in cloud.shell(host, f"grep -hs . {DERIVED}; :").split()}
    assert derived
    for host in running:
        said = cloud.shell(host, "{ journalctl --output=cat && ps -eo args; } | tr -cd '[:print:]\\n'")
        assert "Started ssh.service" in said
        assert [line for line in said.splitlines() if SECRET.search(line) or any(key in line for key in derived)] == []
