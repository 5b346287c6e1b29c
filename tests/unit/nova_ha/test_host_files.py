import grp
import os
import pwd

from tests.support.playbook import Ansible

OWN = {"owner": pwd.getpwuid(os.getuid()).pw_name, "group": grp.getgrgid(os.getgid()).gr_name}


def test_files_are_previewed_written_once_and_kept_if_invalid(tmp_path):
    ansible, home = Ansible(tmp_path), tmp_path / "etc"
    files = [
        {"path": f"{home}/a/service.conf", "content": "port = 1\npassword = {{ 'hsuh' | reverse }}\n", **OWN},
        {"path": f"{home}/key", "content": "{{ 'hsuh' | reverse }}-key", "secret": True, **OWN},
        {"path": f"{home}/link", "state": "link", "target": "key"},
    ]
    write = {"plumbline.cloud.host_files": {"files": files}}
    invalid = {"plumbline.cloud.host_files": {"files": [files[0] | {"content": "broken", "validate": ["false"]}]}}
    play = ansible.play([write | {"check_mode": True}, write, dict(write), invalid | {"ignore_errors": True}])
    run = ansible.run(play, "-D", "-vvv")
    assert (run.count("changed"), run.count("ignored")) == (3, 1)
    assert "+port = 1" in run.output
    assert "hush" not in run.output
    assert [file.read_text() for file in (home / "a").iterdir()] == ["port = 1\npassword = hush\n"]
    assert ((home / "link").read_text(), (home / "key").stat().st_mode & 0o777) == ("hush-key", 0o600)
