"""A module behaves the same in the controller's process and as an ordinary module. One playbook run for each way."""

import datetime
import re
from pathlib import Path

import pytest

from tests.lab.layout import PASSWORD
from tests.lab.projects import temporary_project
from tests.support.fault_proxy import FaultProxy
from tests.support.playbook import Ansible
from tests.support.recording import WAYS, choosing, record, task

pytestmark = pytest.mark.slow

TEMPLATE = "{{ 1+1 }} {% if %}"
USER_DATA, WRONG_PASSWORD, VAULTED = "user-data-secret", "wrong-password-secret", "from the vault"


@pytest.fixture(scope="module", params=WAYS)
def way(request):
    return request.param


@pytest.fixture(scope="module")
def projects(way):
    with temporary_project("test", quick_login=True) as first, temporary_project("test", quick_login=True) as second:
        first.sdk.network.create_network(name="templated", description=TEMPLATE)
        yield first, second


@pytest.fixture(scope="module")
def played(way, projects, tmp_path_factory):
    first, second = projects
    ansible = Ansible(tmp_path_factory.mktemp("ways"), first=first.cloud, second=second.cloud)
    ansible.write("plays/clouds.yaml", {"clouds": {"beside": second.cloud}})
    ansible.write("clouds.yaml", {"clouds": {"beside": first.cloud}})
    ansible.write("plays/group_vars/all/plain.yml", {"wrong_password": WRONG_PASSWORD, "user_text": USER_DATA})
    vault = ["--vault-password-file", ansible.write("vault-password", "open sesame")]
    for name, text in {"vaulted_text": VAULTED, "vaulted_password": PASSWORD}.items():
        file = ansible.write(f"plays/group_vars/all/{name}.yml", "")
        ansible.run("encrypt_string", *vault, "--name", name, "--output", file, text, program="ansible-vault")
    return record(
        ansible,
        _choosing_clouds(second) | _arguments() | _secrets(first) | _warnings() | _token_cache(ansible),
        *vault,
        file="plays/play.yml",
        environment=choosing(way) | {"OS_CLOUD": "first", "ANSIBLE_LOCAL_TEMP": str(ansible.directory / "local")},
        vars={"labels": {"tier": "web", "size": "{{ 1 + 2 }}"}},
    )


def _choosing_clouds(second):
    return {
        "by_environment": task("network", {"name": "a"}, environment={"OS_CLOUD": "second"}),
        "by_item": task(
            "network",
            {"name": "b"},
            environment="{{ item }}",
            loop=[{"OS_CLOUD": "second"}, {}, {"OS_CLOUD": "second"}],
        ),
        "by_defaults": task(
            "network", {"name": "c"}, module_defaults={"group/plumbline.cloud.openstack": {"cloud": "second"}}
        ),
        "by_directory": task("network", {"name": "d", "cloud": "beside"}, environment={"OS_CLIENT_CONFIG_FILE": ""}),
        "by_variables": task(
            "network",
            {"name": "e"},
            environment={"OS_CLOUD": "", "OS_AUTH_TYPE": "v3token", "OS_TOKEN": second.sdk.auth_token}
            | {"OS_AUTH_URL": second.cloud["auth"]["auth_url"], "OS_PROJECT_ID": second.id},
        ),
    }


def _arguments():
    def stack(network):
        return {"name": "t", "resources": [{"network": {"name": network}}]}

    return {
        "lazy": task(
            "network",
            {
                "name": "lazy",
                "description": "{{ vaulted_text }}",
                "tags": ["{{ labels.tier }}", "{{ labels.size }}", datetime.date(2030, 1, 2), "{{ vaulted_text }}"],
                "mtu": "{{ 1000 + 400 }}",
                "shared": "{{ omit }}",
            },
        ),
        "read_template": task("networks_info", {"name": "templated"}),
        "pass_template": task(
            "network", {"name": "copy", "description": "{{ read_template.networks[0].description }}"}
        ),
        "forecast": task("network", {"name": "future"}, check_mode=True, diff=True),
        "chained": task(
            "subnet",
            {"name": "{{ forecast.network.name }}", "network": "{{ forecast.id }}", "cidr": "10.0.0.0/24"},
            check_mode=True,
        ),
        "looped": task("topology", stack("{{ item }}"), check_mode=True, loop=["one", "two"]),
        "retried": task("topology", stack("again"), check_mode=True, until="retried.attempts > 1", retries=2, delay=0),
    }


def _secrets(first):
    """They come from variables, as core quotes the playbook's own lines beside an error."""
    auth = first.cloud["auth"] | {"password": "{{ vaulted_password }}"}
    wrong = auth | {"password": "{{ wrong_password }}", "username": "nobody"}
    server = {"name": "web", "image": "cirros", "flavor": "m1.tiny", "network": "b", "userdata": "{{ user_text }}"}
    return {
        "with_auth": task("network", {"name": f"{first.name}-net", "auth": auth}),
        "with_mapping": task("network", {"name": f"{first.name}-net", "cloud": first.cloud | {"auth": auth}}),
        "echoed": task("subnet", {"name": "echo", "network": "no {{ vaulted_password }}", "auth": auth}),
        "refused": task("network", {"name": "a", "auth": wrong}),
        "misspelt": task("server", server | {"auth": wrong, "flavour": "m1.tiny"}),
        "mistyped": task("network", {"name": "a", "auth": wrong, "mtu": "{{ wrong_password }}"}),
        "cloud_in_a_list": task("network", {"name": "a", "cloud": [{"auth": {"password": "{{ wrong_password }}"}}]}),
        "user_data": task("server", server, check_mode=True, diff=True),
        "failed_user_data": task("server", server | {"image": "missing"}),
        "nested_user_data": task(
            "topology", {"name": "t", "resources": [{"server": server}]}, check_mode=True, diff=True
        ),
    }


def _warnings():
    orphan = {"name": "s", "cidr": "10.0.0.0/24"}
    return {
        "warned": task("subnet", orphan | {"network": "unborn"}, check_mode=True),
        "hushed": task("subnet", orphan | {"network": "confidential"}, check_mode=True, no_log=True),
        "alias_clash": task("network", {"name": "lazy", "mtu": 1400, "mtu_size": 1400}),
    }


def _token_cache(ansible):
    options = {"paths": str(ansible.directory / "local"), "patterns": "plumbline-*", "recurse": True}
    return {"cached": {"ansible.builtin.find": options}}


def project_of(result):
    return result["network"]["project_id"]


def test_runs_in_the_chosen_way(played, way):
    ways = re.findall(r"plumbline\.cloud\.\w+ runs (.*)", played.run.output)
    assert len(ways) > 15
    assert all(one.startswith(way) for one in ways)


def test_each_item_and_each_attempt_gets_its_entries(played):
    results = [*played["looped"]["results"], played["retried"]]
    assert [change["name"] for result in results for change in result["changes"]] == ["one", "two", "again"]
    assert played["retried"]["attempts"] == 2


def test_environment_chooses_the_cloud_for_each_task_and_item(played, projects):
    first, second = projects
    assert project_of(played["by_environment"]) == second.id
    assert project_of(played["by_variables"]) == second.id
    items = played["by_item"]["results"]
    assert [(project_of(item), item["changed"]) for item in items] == [
        (second.id, True),
        (first.id, True),
        (second.id, False),
    ]
    assert project_of(played["lazy"]) == first.id


def test_module_defaults_reach_the_action_group(played, projects):
    assert project_of(played["by_defaults"]) == projects[1].id


def test_clouds_yaml_is_found_beside_the_playbook(played, projects):
    assert project_of(played["by_directory"]) == projects[1].id


def test_lazy_and_vaulted_arguments_arrive_as_plain_values(played, projects):
    network = projects[0].sdk.network.get_network(played["lazy"]["id"])
    assert (network.description, network.mtu) == (VAULTED, 1400)
    assert set(network.tags) == {"web", "3", "2030-01-02", VAULTED}


def test_text_from_the_cloud_is_never_templated(played, projects):
    assert projects[0].sdk.network.get_network(played["pass_template"]["id"]).description == TEMPLATE


def test_tasks_chain_on_check_mode_results(played, projects):
    assert played["forecast"]["changed"]
    assert "+++ after: network future (create)" in played.output("forecast")
    assert [(one["name"], one["action"]) for one in played["chained"]["changes"]] == [("future", "create")]
    assert projects[0].sdk.network.find_network("future") is None


def test_names_beside_a_password_are_not_masked(played, projects):
    for name in ("with_auth", "with_mapping"):
        assert played[name]["network"]["name"] == f"{projects[0].name}-net"
        assert f'"name": "{projects[0].name}-net"' in played.output(name)


def test_failures_name_their_cause(played):
    assert "of user 'nobody'" in played.failure("refused")
    assert "unknown option 'flavour'" in played.failure("misspelt")
    assert "mtu: must be a whole number, not '********'" in played.failure("mistyped")
    assert "must be a name or a mapping" in played.failure("cloud_in_a_list")
    assert "'missing'" in played.failure("failed_user_data")
    assert "Traceback" not in played.run.output


@pytest.mark.parametrize("secret", [PASSWORD, WRONG_PASSWORD, USER_DATA])
def test_secrets_stay_out_of_results_and_verbose_output(played, secret):
    assert "'no ********'" in played.failure("echoed")
    assert played["user_data"]["changed"]
    assert played["nested_user_data"]["changed"]
    assert [line for line in played.run.output.splitlines() if secret in line] == []
    assert [name for name, result in played.results.items() if secret in str(result)] == []


def test_warnings_reach_the_user(played):
    assert "[WARNING]: There is no network 'unborn'." in played.output("warned")
    assert "[WARNING]: Both option mtu and its alias mtu_size are set." in played.output("alias_clash")
    assert "DEPRECATION" not in played.run.output
    assert "errantly" not in played.run.output


def test_no_log_hides_warnings(played):
    assert played["hushed"]["changed"]
    assert "confidential" not in played.output("hushed")


def test_tokens_are_private_and_end_with_the_run(played):
    files = played["cached"]["files"]
    assert {file["mode"] for file in files} == {"0600"}
    assert not any(Path(file["path"]).exists() for file in files)


def test_hosts_share_one_login_and_one_resource(way, project, tmp_path):
    with FaultProxy() as proxy:
        ansible = Ansible(tmp_path, only=project.cloud | {"auth": project.cloud["auth"] | {"auth_url": proxy.auth_url}})
        tasks = [task("network", {"name": "one"}), task("network", {"name": "host{{ number }}"})]
        run = ansible.run(ansible.play(tasks, hosts="all"), *ansible.hosts(4), environment=choosing(way))
    assert len(proxy.logins) == 1
    assert sorted(write.json["network"]["name"] for write in proxy.writes) == [
        "host1",
        "host2",
        "host3",
        "host4",
        "one",
    ]
    assert run.count("changed") == 5
