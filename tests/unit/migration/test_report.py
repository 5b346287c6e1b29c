import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import Failure

SERVER = "- openstack.cloud.server: {name: a, cloud: a, network: a}\n"


def test_every_remaining_mention_is_listed_once(project):
    project.write(
        "roles/a/tasks/main.yml",
        """
        - «openstack|plumbline».cloud.network: {name: "{{ openstack.cloud.name }}"}
        - openstack.cloud.vpn_service: {name: a}
        - kolla_toolbox: {module_name: openstack.cloud.project}
        - kolla_toolbox:
            module_name: "os_user"
        - «os_network|plumbline.cloud.network»:
            name: a  # was openstack.cloud.network
        - command: {cmd: uname, module_name: os_unrelated}
        """,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    )
    project.write("roles/a/files/openstack.yml", "plugin: openstack.cloud.openstack\n")
    project.write("roles/a/templates/inventory.j2", "---\nplugin: openstack\n")
    project.write(".ci/setup.sh", "ansible-galaxy collection install openstack.cloud\n")
    project.write("library/own.py", "from ansible_collections.openstack.cloud.plugins import module_utils\n")
    project.write("README.md", "Needs openstack.cloud.\nSee https://my.openstack.cloud.example.\n")
    project.write("logo.png", "\0openstack.cloud")
    result = project.migrate()
    found = {(note["file"].removeprefix("roles/a/"), note["line"]): note["why"] for note in result["mentions"]}
    expected = {
        ("tasks/main.yml", 3): "kolla_toolbox",
        ("tasks/main.yml", 5): "kolla_toolbox",
        ("tasks/main.yml", 7): "out of date",
        ("files/openstack.yml", 1): "inventory source",
        ("templates/inventory.j2", 2): "inventory source",
        (".ci/setup.sh", 1): "not rewritten",
        ("library/own.py", 1): "not rewritten",
        ("README.md", 1): "out of date",
    }
    assert found.keys() == expected.keys()
    assert all(words in found[place] for place, words in expected.items())
    assert [note["line"] for note in result["left"]] == [2]


def test_reasons_come_once_and_by_harm_and_the_file_has_every_place(project):
    project.write("a.yml", "- openstack.cloud.vpn_service: {name: a}\n" + SERVER * 30)
    project.write("z.yml", "- openstack.cloud.network: {name: a, cloud: a, colour: '{{ omit }}'}\n")
    file = project.root / "report"
    shown = "\n".join(project.run(check_mode=True, report_file=file)["report"])
    reasons = ["no option `colour`", "it moves", "gets no floating IP", "no module `vpn_service`"]
    for text in (shown, file.read_text()):
        assert [text.count(reason) for reason in reasons] == [1] * len(reasons)
        assert sorted(reasons, key=text.index) == reasons
    assert "a.yml:31" in file.read_text()
    assert "a.yml:31" not in shown
    assert "and 25 more" in shown
    result = project.run(report_file=file)
    assert (result["mentions"], result["unread"]) == ([], [])
    assert file.read_text().startswith("31 tasks moved")


@pytest.mark.parametrize("name", ["a.yml", ".", "missing/report.txt"])
def test_a_bad_place_for_the_report_stops_the_run_before_any_write(project, name):
    project.write("a.yml", SERVER)
    with pytest.raises(Failure, match="report"):
        project.run(report_file=project.root / name)
    assert project.contents() == project.expected
