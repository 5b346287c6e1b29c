import subprocess

import pytest

from tests.support.roles import role_program

backends, survey = role_program("virtual_ip", "backends"), role_program("virtual_ip", "survey")


@pytest.fixture(scope="module")
def pem(tmp_path_factory):
    directory = tmp_path_factory.mktemp("certificates")
    for name, issuer in {"root": None, "stranger": None, "middle": "root", "leaf": "middle"}.items():
        command = f"openssl req -x509 -newkey ed25519 -nodes -subj /CN={name} -keyout {name}.key -out {name}"
        signing = ["-CA", issuer, "-CAkey", f"{issuer}.key"] if issuer else []
        subprocess.run([*command.split(), *signing], cwd=directory, check=True, capture_output=True)
    return {file.name: file.read_text() for file in directory.iterdir()}


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_only_the_whole_chain_under_its_own_root_is_trusted(pem, saved):
    whole = survey.server_context(saved(pem["leaf"] + pem["middle"]), saved(pem["leaf.key"]))
    alone = survey.server_context(saved(pem["leaf"]), saved(pem["leaf.key"]))
    survey.check_trust(whole, saved(pem["stranger"] + pem["root"]))
    for server, authorities in ((alone, pem["root"]), (whole, pem["stranger"]), (whole, "")):
        with pytest.raises(SystemExit, match="is not trusted by"):
            survey.check_trust(server, saved(authorities) if authorities else "")


@pytest.mark.parametrize(
    ("statuses", "spared"),
    [
        (["UP", "UP 1/3", "DOWN"], True),
        (["UP", "DRAIN", "DOWN"], False),
        (["DOWN", "DOWN", "DOWN"], True),
        (["UP"], True),
    ],
)
def test_the_last_working_backend_is_not_drained(monkeypatch, statuses, spared):
    rows = "".join(f"api,ctl{number},{status}\n" for number, status in enumerate(statuses))
    monkeypatch.setattr(backends, "ask", lambda command: f"# pxname,svname,status\n{rows}other,ctl1,UP\n")
    assert backends.can_be_spared(backends.backends("ctl0", ["api"])["api"]) == spared
