"""Each file is written with «old|new» where it must change, and every other byte must stay."""

import pytest

MOVES = "«openstack|plumbline».cloud"
SAVED = {
    "plain": str.encode,
    "bom-crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "no-last-newline": lambda text: text.rstrip("\n").encode(),
    "wide-characters": lambda text: f"# größe 😀\n{text}".encode(),
}
PLAYBOOKS = {
    "spellings": """
        - hosts: all  # openstack.cloud.network
          vars: {module: openstack.cloud.network, steps: [{openstack.cloud.network: {name: a}}]}
          pre_tasks:
            - name: openstack.cloud.network 😀
              $.network:\t{name: openstack.cloud.network}
            - {name: "😀", "$.network": {name: a}}
            - '$.network' : name=a
          tasks:
            - block:
                - action: $.network name=openstack.cloud.network
              rescue:
                - local_action: {module: $.network, name: a}
              always:
                - action: >-  # openstack.cloud.network
                    $.network
                    name=a
            - «os_nova_flavor|plumbline.cloud.compute_flavor»: {name: a}
            - «ansible.builtin.os_network|plumbline.cloud.network»: {name: !unsafe "{{ a"}
            - debug: {msg: "openstack.cloud.network: a"}
            - set_fact:
                os_image: debian
          handlers:
            - listen: x
              $.server: "{{ options }}"
        ---
        - hosts: all
          post_tasks:
            - $.keypair:
                name: !vault |
                  $ANSIBLE_VAULT;1.1;AES256
                  6162
    """,
    "short names": """
        - hosts: all
          collections: [community.general, openstack.cloud]
          tasks:
            - «|plumbline.cloud.»network: {name: a}
              port: 22
            - action: «|plumbline.cloud.»port name=a
            - vpn_service: {name: a}
            - network: {name: a}
              collections: [acme.missing, openstack.cloud]
        - hosts: all
          tasks:
            - network: {name: a}
    """,
    "anchors": """
        - hosts: all
          tasks:
            - &base
              $.network: &options {name: a}
            - *base
            - <<: *base
              $.network: {<<: *options, mtu: 1400}
            - &image
              openstack.cloud.image: {name: a}
            - <<: *image
              openstack.cloud.image: {name: a, import_method: glance-download}
    """,
    "defaults that all tasks take along": """
        - hosts: all
          module_defaults:
            - group/$.openstack: {cloud: a}
            - "$.network": {mtu: 1400}
              «os_router|plumbline.cloud.router»: {name: a}
          tasks:
            - $.network: {name: a}
    """,
    "defaults that both need": """
        - hosts: all
          tasks:
            - $.image: {name: a}
            - openstack.cloud.image: {name: a, import_method: glance-download}
            - openstack.cloud.vpn_service: {name: a}
          module_defaults:
            openstack.cloud.vpn_service: {ttl: 1}
            group/openstack.cloud.openstack:« | &cloud_defaults » # why
              auth:
                password: !vault |
                  $ANSIBLE_VAULT;1.1;AES256
                  6162«|
            group/plumbline.cloud.openstack: *cloud_defaults»
            # about images
            openstack.cloud.image:«| &cloud_defaults_2»
              min_disk: 1  # GiB«|
            plumbline.cloud.image: *cloud_defaults_2»
    """,
    "defaults in flow style and behind anchors": """
        - hosts: all
          vars: {login: &login {cloud: a}}
          module_defaults: &all {group/openstack.cloud.openstack: *login«|, group/plumbline.cloud.openstack: *login»}
          tasks: [$.network: {name: a}]
        - hosts: all
          module_defaults: {<<: *all}
          tasks: [openstack.cloud.vpn_service: {name: a}]
    """,
    "defaults that only staying tasks use": """
        - hosts: all
          tasks:
            - module_defaults:
                openstack.cloud.image: {import_method: glance-download}
                group/openstack.cloud.openstack: {cloud: a}
              block:
                - openstack.cloud.image: {name: a}
            - $.image: {name: a}
    """,
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", PLAYBOOKS)
def test_only_what_must_change_changes(project, name, saved):
    project.write("site.yml", PLAYBOOKS[name].replace("$.", f"{MOVES}."), SAVED[saved])
    assert project.migrate()["unread"] == []


@pytest.mark.parametrize(
    "unseen",
    [
        "include_role: {name: acme.tools.dns}",
        "import_tasks: ../outside.yml",
        "include_tasks: '{{ step }}.yml'",
        "action: '{{ module }}'",
    ],
)
def test_defaults_stay_for_tasks_that_cannot_be_seen(project, unseen):
    project.write(
        "site.yml",
        f"""
        - hosts: all
          module_defaults:
            group/openstack.cloud.openstack:«| &cloud_defaults» {{cloud: a}}«|
            group/plumbline.cloud.openstack: *cloud_defaults»
          tasks:
            - {unseen}
        """,
    )
    project.migrate()


def test_roles_and_includes_inherit(project):
    project.write(
        "site.yml",
        f"""
        - hosts: all
          collections: [openstack.cloud]
          module_defaults:
            group/{MOVES}.openstack: {{cloud: a}}
          roles: [{{role: files, server: a}}]
          tasks:
            - ansible.builtin.include_tasks: {{file: steps/one}}
        - hosts: all
          module_defaults:
            group/openstack.cloud.openstack:«| &cloud_defaults» {{cloud: a}}«|
            group/plumbline.cloud.openstack: *cloud_defaults»
          roles: [site]
        """,
    )
    short = "- «|plumbline.cloud.»network: {name: a}\n"
    project.write("steps/one", f"{short}- import_tasks: two.YAML\n")
    project.write("steps/two.YAML", f"{short}- include_tasks: one\n")
    project.write("roles/files/meta/main.yml", "collections: [openstack.cloud]\n")
    project.write("roles/files/tasks/main.yml", short)
    project.write("roles/files/handlers/main.yml", short)
    project.write("roles/site/meta/main.yml", "dependencies: [files, {role: dns}]\n")
    project.write("roles/dns/tasks/main.yml", "- openstack.cloud.vpn_service: {name: a}\n")
    project.write("roles/unused/meta/main.yml", "collections: [openstack.cloud]\n")
    project.write("roles/unused/tasks/main.yml", short)
    assert project.migrate()["moved"] == 5


@pytest.mark.parametrize("folder", ["templates", ".ci"])
def test_an_imported_playbook_takes_its_defaults_along(project, folder):
    project.write("site.yml", f"- ansible.builtin.import_playbook: '{{{{ playbook_dir }}}}/{folder}/one.yml'\n")
    project.write(f"{folder}/one.yml", "- import_playbook: two.yml\n- import_playbook: ../site.yml\n")
    project.write(
        f"{folder}/two.yml", f"- {{hosts: a, roles: [a], module_defaults: {{group/{MOVES}.openstack: {{}}}}}}\n"
    )
    project.write("roles/a/tasks/main.yml", f"- {MOVES}.network: {{name: a}}\n")
    assert project.migrate()["unread"] == []


def test_a_role_that_a_template_may_choose_inherits_defaults(project):
    project.write(
        "site.yml",
        """
        - hosts: all
          collections: [openstack.cloud]
          module_defaults:
            openstack.cloud.image:«| &cloud_defaults» {import_method: glance-download}«|
            plumbline.cloud.image: *cloud_defaults»
          tasks:
            - include_role: {name: "cloud_{{ item }}"}
        """,
    )
    project.write("roles/cloud_a/tasks/main.yml", "- openstack.cloud.image: {name: a}\n- network: {name: a}\n")
    project.write("roles/other/tasks/main.yml", f"- {MOVES}.image: {{name: a}}\n")
    project.migrate()


def test_data_and_local_modules_stay(project):
    for name in ("roles/a/files/tasks/main.yml", "group_vars/all.yml", ".cache/a.yml", "notes.md"):
        project.write(name, "- openstack.cloud.network: {name: a}\n")
    project.write("hosts.yml", "- {name: a, os_image: debian}\n- {os_image: {name: debian}, size: 2}\n")
    project.write("library/os_network.py", "")
    project.write("tasks.yml", "- os_network: {name: a}\n")
    project.write("vars/main.yml", "module: openstack.cloud.network\n")
    result = project.migrate()
    assert result["moved"] == 0
    assert [note["file"] for note in result["unread"]] == ["group_vars/all.yml", "roles/a/files/tasks/main.yml"]


def test_a_rerun_finishes_a_run_that_moved_only_the_tasks(project):
    project.write("site.yml", f"- {{hosts: all, roles: [a], module_defaults: {{group/{MOVES}.openstack: {{}}}}}}\n")
    project.write("roles/a/tasks/main.yml", "- plumbline.cloud.network: {name: a}\n")
    project.migrate()


def test_inventories_and_requirements(project):
    project.write("a/openstack.yml", f"plugin: {MOVES}.openstack  # mine\nonly_clouds: [a]\n")
    project.write("b/openstack.yml", "plugin: openstack.cloud.openstack\nunheard_of: true\n")
    project.write(
        "collections/requirements.yml",
        """
        collections:
        - name: openstack.cloud
          version: ">=2"  # pinned«|
        - name: plumbline.cloud»
        # others
        - community.general
        """,
    )
    project.write("requirements.yml", "collections: [openstack.cloud«|, plumbline.cloud»]\n")
    project.write("own/requirements.yml", "collections: [{name: openstack.cloud, source: 'https://hub.example'}]\n")
    project.write("git/requirements.yml", "collections: ['git+https://git.example/ansible-collections-openstack']\n")
    project.write("molecule/collections.yml", "collections: [openstack.cloud«|, plumbline.cloud»]\n")
    project.write(
        "ee.yml", "dependencies:\n  galaxy:\n    collections:\n      - openstack.cloud«|\n      - plumbline.cloud»\n"
    )
    left = [note["file"] for note in project.migrate()["left"]]
    assert left == ["b/openstack.yml", "git/requirements.yml", "own/requirements.yml"]


def test_an_inventory_stays_if_our_plugin_is_not_enabled(project):
    project.write("ansible.cfg", "[inventory]\nenable_plugins = ini, ; not auto\n  openstack.cloud.openstack\n")
    project.write("openstack.yml", "plugin: openstack.cloud.openstack\n")
    assert "enable_plugins" in project.migrate()["left"][0]["why"]


def test_a_tree_in_which_nothing_moves_is_untouched(project):
    project.write("requirements.yml", "collections: [openstack.cloud]\n")
    project.write(
        "site.yml",
        """
        - hosts: all
          module_defaults: {group/openstack.cloud.openstack: {cloud: a}}
          roles: [from_elsewhere]
          tasks: [openstack.cloud.vpn_service: {name: a}]
        - hosts: all
          module_defaults: {openstack.cloud.network: {mtu: 1400}}
        """,
    )
    assert "If those move, add `group/plumbline.cloud.openstack`" in project.migrate()["left"][0]["why"]


@pytest.mark.parametrize(
    ("name", "text"),
    [("tasks.yml", "- plumbline.cloud.network: {name: a}"), ("openstack.yml", "plugin: plumbline.cloud.openstack")],
)
def test_a_rerun_finishes_the_requirements(project, name, text):
    project.write(name, text)
    project.write("requirements.yml", "collections: [openstack.cloud«|, plumbline.cloud»]\n")
    project.migrate()
