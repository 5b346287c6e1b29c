import pytest
from ansible_collections.plumbline.cloud.plugins.plugin_utils._migration.differences import (
    differences,
    peer,
    shared_modules,
)


@pytest.mark.parametrize(
    ("task", "why"),
    [
        ("vpn_service: {name: a}", "no module `vpn_service`"),
        ("os_server_facts: {}", "Call `plumbline.cloud.server_info`, `register` its result, and read `servers`"),
        ("os_keystone_domain_facts: {}", ".identity_domain_info`, `register` its result"),
        ("network: name=a availability_zone=b", "no option `availability_zone`"),
        ("network: {name: a}\n  args: {colour: b}", "no option `colour`"),
        ("server: {name: '{{ a }}', nics: [{net-name: '{{ b }}', colour: c}]}", "nics: there is no option `colour`"),
        ("server: {name: '{{ a }}', metadata: {'a/b': c}}", "Nova allows only"),
        ("server: {name: a, userdata: {packages: [a]}}", "userdata: must be text"),
        ("server: {name: a, userdata: ['{{ b }}']}", "userdata: must be text"),
        ("floating_ip: {network: public}", "every run would allocate another"),
        ("image: {name: a, import_method: glance-download}", "only web-download"),
        ("image: '{{ options }}'", "no option gives them"),
    ],
)
def test_a_task_that_we_would_refuse_stays(project, task, why):
    project.write("tasks.yml", f"- name: Stay\n  openstack.cloud.{task}\n")
    assert any(why in note["why"] and note["line"] == 2 for note in project.migrate()["left"])


@pytest.mark.parametrize(
    ("options", "is_listed"),
    [
        ("{name: a}", True),
        ("{name: a, auto_ip: '{{ wanted | default(omit) }}'}", True),
        ("{name: a, public_ip: true}", False),
        ("name=a auto_ip=no", False),
        ("{name: a, state: absent}", False),
    ],
)
def test_a_difference_is_listed_where_it_applies(project, options, is_listed):
    project.write("tasks.yml", f"---\n\n- openstack.cloud.server: {options}\n")
    found = [(note["file"], note["line"]) for note in project.run()["differences"] if "no floating IP" in note["why"]]
    assert found == [("tasks.yml", 3)] * is_listed


@pytest.mark.parametrize(
    ("task", "why"),
    [
        ("network: {name: a, colour: $}", "no option `colour`"),
        ("server: {name: a, nics: [{net-name: b, colour: $}]}", "no option `nics.colour`"),
        ("quota: {name: a, fixed_ips: $}", "`fixed_ips` is refused"),
    ],
)
def test_an_option_that_may_be_omitted_holds_no_task_back(project, task, why):
    project.write("tasks.yml", "- «openstack|plumbline».cloud." + task.replace("$", "'{{ x | default(omit) }}'"))
    assert any(why in note["why"] and "gives `omit`" in note["why"] for note in project.migrate()["differences"])


@pytest.mark.parametrize(
    ("module", "reading", "advice"),
    [
        ("server_info", "found.openstack_servers[0]", "servers"),
        ("server_info", "hostvars.localhost['found']['openstack_servers']", "servers"),
        ("server_info", "found.results | map(attribute='openstack_servers')", "servers"),
        ("image_info", "found.results[0].openstack_image", "images"),
        ("server", "found.openstack.public_v4", "server"),
        ("server_info", "found.servers + openstack_servers + settings.openstack_release", None),
        ("server_info", "other.openstack_servers", None),
        ("vpn_service_info", "found.openstack_vpn_services", None),
    ],
)
def test_a_result_that_is_read_as_in_release_1_is_pointed_out(project, module, reading, advice):
    project.write("tasks.yml", f"- openstack.cloud.{module}: {{name: a}}\n  register: found\n")
    project.write("templates/hosts.j2", f"[all]\n{{{{ {reading} }}}}\n")
    notes = [note for note in project.run()["differences"] if "1.x" in note["why"]]
    found = [(note["file"], note["line"], f"Read `{advice}`" in note["why"]) for note in notes]
    assert found == [("templates/hosts.j2", 2, True)] * bool(advice)


def test_a_file_that_a_task_names_need_not_exist(project):
    project.write("tasks.yml", "- «openstack|plumbline».cloud.keypair: {name: a, public_key_file: later.pub}\n")
    project.migrate()


def test_defaults_that_disagree_are_listed(project):
    project.write(
        "site.yml",
        """
        - hosts: all
          module_defaults:
            group/openstack.cloud.openstack: {cloud: a}
            group/plumbline.cloud.openstack: {cloud: b}
          tasks:
            - «openstack|plumbline».cloud.network: {name: a}
        """,
    )
    assert [note["line"] for note in project.migrate()["differences"]] == [3]


def test_conditions_name_real_options():
    known = {name: {field.name for field in module.options} | {"wait"} for name, module in shared_modules().items()}
    known["inventory"] = set(peer().inventory)
    for row in differences():
        assert row.rank.key == "differences"
        assert {*row.given, *row.omitted, *row.equal} <= set().union(*(known[name] for name in row.modules)), row


@pytest.mark.parametrize(("state", "is_listed"), [("present", True), ("'{{ wanted }}'", True), ("absent", False)])
def test_each_task_that_may_enroll_a_node_is_told_that_it_stays_manageable(project, state, is_listed):
    task = f"- openstack.cloud.baremetal_node: {{name: a, driver: ipmi, driver_info: {{}}, nics: [], state: {state}}}\n"
    project.write("tasks.yml", task * 2)
    lines = [note["line"] for note in project.run()["differences"] if "stays `manageable`" in note["why"]]
    assert lines == [1, 2] * is_listed
