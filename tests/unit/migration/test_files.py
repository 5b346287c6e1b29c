import errno
import os

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import Failure
from ansible_collections.plumbline.cloud.plugins.plugin_utils._migration import tree

from tests.support.playbook import Ansible

TASK = "- «openstack|plumbline».cloud.network: {name: a}\n"
OLD_TASK = "- openstack.cloud.network: {name: a}\n"
ALIASES = "- &a0 [x]\n" + "".join(f"- &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(9))
UNREADABLE = {
    "not valid YAML": (OLD_TASK + "- a: b: c\n").encode(),
    "not UTF-8": OLD_TASK.encode("utf-16"),
    "control character": b"- a\0",
    "encrypted": b"$ANSIBLE_VAULT;1.1;AES256\n6162\n",
    "no anchor": (OLD_TASK + "- &a [*a]").encode(),
    "100 levels": (OLD_TASK + "- " + "[" * 500).encode(),
    "500000 values": (OLD_TASK + ALIASES).encode(),
    "2097152 bytes": b"#" * (tree.MOST_BYTES + 1),
}


@pytest.mark.parametrize("why", UNREADABLE)
def test_a_file_that_cannot_be_parsed_is_listed_and_the_others_move(project, why):
    project.write("good.yml", TASK)
    project.write("bad.yml", "", lambda text: UNREADABLE[why])
    (note,) = project.migrate()["unread"]
    assert note["file"] == "bad.yml"
    assert why in note["why"]


def test_defaults_in_a_file_that_cannot_be_parsed_are_pointed_out(project):
    project.write("site.yml", "- module_defaults: {group/os: {cloud: café}}\n", lambda text: text.encode("latin-1"))
    assert "lose the `module_defaults`" in project.migrate()["unread"][0]["why"]


def test_links_and_modes_survive_and_nothing_outside_is_touched(project):
    real = project.write("real.yml", TASK)
    real.chmod(0o440)
    outside = project.write("../outside/tasks/main.yml", OLD_TASK)
    project.write("roles/installed/tasks/main.yml", OLD_TASK)
    project.write("roles/installed/meta/.galaxy_install_info", "")
    project.write("site.yml", "- {hosts: all, roles: [linked, installed], tasks: [import_tasks: out.yml]}\n")
    links = {"in.yml": real, "out.yml": outside, "roles/linked": outside.parents[1], "loop.yml": "loop.yml", "up": "."}
    for name, target in links.items():
        (project.root / name).symlink_to(target)
    os.mkfifo(project.root / "pipe.yml")
    result = project.migrate()
    assert result["files"] == ["real.yml"]
    assert [note["file"] for note in result["unread"]] == ["out.yml", "roles/installed", "roles/linked"]
    assert real.stat().st_mode & 0o777 == 0o440
    assert all((project.root / name).is_symlink() for name in links)


def test_one_file_moves_alone(project):
    project.write("one.yml", f"{TASK}- import_tasks: two.yml\n")
    project.write("two.yml", OLD_TASK)
    project.migrate("one.yml")


def test_a_full_disk_changes_no_file(project, monkeypatch):
    files = [project.write(name, TASK) for name in ("a.yml", "b/b.yml")]
    before, real_open = project.contents(), os.open

    def full_in_b(path, *arguments):
        if path.startswith(f"{project.root}/b/"):
            raise OSError(errno.ENOSPC, "No space left on device")
        return real_open(path, *arguments)

    monkeypatch.setattr(os, "open", full_in_b)
    with pytest.raises(Failure, match=r"b/b\.yml: No space left on device\. No file was changed"):
        project.run()
    assert project.contents() == before
    assert sorted(path for path in project.root.rglob("*") if path.is_file()) == files


def test_what_cannot_be_rewritten_stops_the_run_before_any_write(project):
    project.write("a.yml", TASK)
    project.write("b.yml", '- "openstack.cloud.networ\\x6b": {name: a}\n')
    before = project.contents()
    with pytest.raises(Failure, match=r"b\.yml:1: this YAML cannot be rewritten"):
        project.run()
    assert project.contents() == before


def test_a_missing_or_huge_tree_is_refused(project, monkeypatch):
    with pytest.raises(Failure, match="does not exist"):
        project.run()
    monkeypatch.setattr(tree, "MOST_FILES", 1)
    for name in ("a.yml", "b.yml"):
        project.write(name, TASK)
    with pytest.raises(Failure, match="limit of 1 files"):
        project.run()


def test_the_playbook_shows_the_rewrite_and_never_templates_what_it_read(project):
    project.write("{{ 6 * 7 }}.yml", "- openstack.cloud.server: {name: '{{ undefined }}'}\n")
    before = project.contents()
    arguments = ("plumbline.cloud.migrate", "-e", "migrate_path=.", "--check", "--diff")
    run = Ansible(project.root).run(*arguments, environment={"TMPDIR": str(project.root.parent)})
    (report,) = project.root.parent.glob("plumbline-migration-*.txt")
    assert str(report) in run.output
    assert "It gets no floating IP" in report.read_text()
    assert "+- plumbline.cloud.server: {name: '{{ undefined }}'}" in run.output
    assert "{{ 6 * 7 }}.yml:1: server: It gets no floating IP" in run.output
    assert run.count("changed") == 1
    assert project.contents() == before


@pytest.mark.parametrize("name", [".ci/deploy.yml", ".deploy.yml", "bin/deploy"])
def test_defaults_in_a_hidden_file_or_one_without_an_extension_follow_their_tasks(project, name):
    defaults = "{group/«openstack|plumbline».cloud.openstack: {cloud: staging}}"
    project.write(name, f"- hosts: all\n  module_defaults: {defaults}\n  roles: [net]\n")
    project.write("roles/net/tasks/main.yml", TASK)
    project.write(".github/workflow.yml", "- a: b: c\n")
    project.write(".git/old", f"- hosts: all\n  module_defaults: {{group/os: {{}}}}\n  tasks:\n  {OLD_TASK}")
    project.write(".venv/pyvenv.cfg", "")
    result = project.migrate()
    assert result["unread"] == []
    assert not any("No `cloud`" in note["why"] for note in result["differences"])


def test_tasks_whose_cloud_may_come_from_outside_the_path_are_pointed_out(project):
    with_cloud = TASK.replace("name: a", "name: a, cloud: staging")
    project.write("roles/net/tasks/main.yml", with_cloud + TASK + TASK)
    project.write("roles/named/tasks/main.yml", with_cloud)
    project.write("roles/play.yml", f"- hosts: all\n  tasks:\n  {TASK}")
    (note,) = (note for note in project.migrate("roles")["differences"] if "No `cloud`" in note["why"])
    assert (note["file"], note["line"]) == ("net/tasks/main.yml", 2)


def test_only_files_that_can_matter_are_parsed(project, monkeypatch):
    other = "- debug: {msg: '{{ ansible_os_family }}'}\n"
    for number in range(20):
        project.write(f"roles/r{number}/tasks/main.yml", other)
        project.write(f"plays/p{number}.yml", f"- hosts: all\n  roles: [r{number}]\n  tasks:\n  {other}")
    project.write("site.yml", "- {hosts: all, collections: [openstack.cloud], roles: [short, r0]}\n")
    project.write("roles/short/tasks/main.yml", "- «|plumbline.cloud.»network: {name: a}\n")
    parsed, real = set(), tree.Source
    monkeypatch.setattr(tree, "Source", lambda path, label, data: parsed.add(label) or real(path, label, data))
    project.migrate()
    assert parsed == {"site.yml", "roles/short/tasks/main.yml", "roles/r0/tasks/main.yml"}


def test_a_play_that_names_neither_collection_still_counts(project):
    project.write(
        "one.yml", "- {hosts: all, module_defaults: {group/«os|plumbline.cloud.openstack»: {cloud: a}}, roles: [net]}\n"
    )
    project.write("two.yml", "- {hosts: all, tasks: [import_tasks: between.yml]}\n")
    project.write("between.yml", "- include_role: {name: net}\n")
    project.write("roles/net/tasks/main.yml", TASK)
    project.write("three.yml", "- {hosts: all, tasks: [include_tasks: files/ä b.yml]}\n")
    project.write("files/ä b.yml", TASK.replace("name: a", "name: a, cloud: a"))
    assert any("No `cloud`" in note["why"] for note in project.migrate()["differences"])
