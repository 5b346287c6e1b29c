"""Our modules beside the real openstack.cloud. One file, so that one worker installs it."""

import re
from types import SimpleNamespace

import pytest
import yaml
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.provider import OPENSTACK
from ansible_collections.plumbline.cloud.plugins.plugin_utils._migration.differences import (
    OURS,
    THEIRS,
    differences,
    shared_modules,
)
from ansible_collections.plumbline.cloud.plugins.plugin_utils._migration.names import SHARE_NO_NAME

from tests.lab.layout import COMPUTES
from tests.support import peer
from tests.support.back_ends import unmanaged_disk
from tests.support.playbook import ROOT, Ansible
from tests.support.scenario import filled, scenarios_by_service

pytestmark = pytest.mark.exhaustive

MANUAL = (ROOT / "docs/migrating.md").read_text()


def section(title):
    return MANUAL.partition(f"\n## {title}\n")[2].partition("\n## ")[0]


def quoted(text):
    return set(re.findall(r"`([\w.:-]+)`", text))


def rows(title):
    return [line.strip("|").split("|") for line in section(title).splitlines() if line.startswith("| `")]


def test_the_recorded_names_are_those_of_ansible_doc():
    assert yaml.safe_load(peer.RECORD.read_text()) == peer.names(), "run `python -m tests.support.peer`"


def test_no_module_is_missing():
    """Nor does `migrate` pass one over."""
    assert len(peer.module_names(THEIRS)) == 106
    assert set(peer.module_names(THEIRS)) - set(peer.module_names(OURS)) == set()
    assert sorted(shared_modules()) == peer.module_names(THEIRS)


def test_the_collections_that_are_ruled_out_share_no_name():
    folders = peer.collections_path().glob("ansible_collections/*/*/plugins")
    ruled_out = [name for one in folders if (name := ".".join(one.parts[-3:-1])).startswith(SHARE_NO_NAME)]
    assert "community.general" in ruled_out
    assert not {module for name in ruled_out for module in peer.module_names(name)} & set(shared_modules())


def only_in(options, others, prefix=""):
    """Keys are compared where both sides have suboptions."""
    names = {f"{prefix}{name}" for name in peer.spellings(options) - peer.spellings(others) if "." not in name}
    for name, option in options.items():
        if "suboptions" in option and "suboptions" in others.get(name, {}):
            names |= only_in(option["suboptions"], others[name]["suboptions"], f"{prefix}{name}.")
    return names


def spelled_out(options):
    """Each name and alias, with the main name of the option that it leads to."""
    return {one: name for name, option in options.items() for one in (name, *option.get("aliases", ()))}


def test_no_option_or_alias_is_missing():
    missing = {}
    for name in shared_modules():
        ours, theirs = (peer.documentation(one)[name]["doc"].get("options", {}) for one in (OURS, THEIRS))
        leads_to = spelled_out(ours)
        astray = {one for one, main in spelled_out(theirs).items() if leads_to.get(one) != leads_to.get(main)}
        missing[name] = only_in(theirs, ours) | astray
    assert {name: options for name, options in missing.items() if options} == {}


def test_every_difference_in_options_is_in_the_manual():
    told = {
        quoted(name).pop(): (quoted(missing), quoted(added)) for name, missing, added in rows("Options and aliases")
    }
    for name in shared_modules():
        ours, theirs = (peer.documentation(one)[name]["doc"]["options"] for one in (OURS, THEIRS))
        if name == "config":  # ours takes the options of a login too, as every member of an action group must
            theirs = peer.documentation(THEIRS)["auth"]["doc"]["options"] | theirs
        missing, added = told.get(name, (set(), set()))
        assert only_in(theirs, ours) == missing, name
        # ansible-doc has no suboptions for a record that may also be plain text.
        prose_only = {one for one in added if "." in one and "suboptions" not in ours[one.partition(".")[0]]}
        assert only_in(ours, theirs) - {"allow_replace"} == added - prose_only, name
        for option, about in ours.items():
            assert not about.get("required") or theirs.get(option, {}).get("required"), (name, option)
            if option in theirs:  # an alias must lead to the same option
                assert set(theirs[option].get("aliases", ())) - missing <= set(about.get("aliases", ())), (name, option)


def test_the_inventory_has_every_option():
    ours, theirs = (peer.documentation(one, "inventory")["openstack"]["doc"]["options"] for one in (OURS, THEIRS))
    assert only_in(theirs, ours) == set()


def test_the_terraform_table_names_real_options():
    table = rows("From Terraform")
    resources = [row for row in table if row[0].startswith(" `openstack_")]
    assert resources
    for resource, module, renamed in resources:
        options = peer.spellings(peer.documentation(OURS)[quoted(module).pop()]["doc"]["options"])
        assert quoted(" ".join(re.findall(r"→([^;]*)", renamed))) <= options, resource


def absent_keys(documented, result, prefix=""):
    """A documented key counts as returned only if a result has it."""
    for key, about in documented.items():
        if key not in result:
            yield prefix + key
        elif about.get("contains") and (result[key] or not prefix):
            inner = result[key][0] if isinstance(result[key], list) else result[key]
            yield from absent_keys(about["contains"], inner, f"{prefix}{key}.")


def kind_of(module):
    """The kind whose scenario gives a sample of the module's result."""
    query = getattr(module, "query", None)
    return (
        getattr(query, "kind", "") if query else {"baremetal_inspect": "baremetal_node"}.get(module.name, module.name)
    )


def test_every_module_that_promises_a_result_has_a_scenario():
    sampled = {row.kind for rows in scenarios_by_service().values() for row in rows}
    sampled |= {""}  # `auth` and `config` describe no resource, and test_login_queries.py has their results
    sampled |= {
        "compute_service",
        "volume_manage",
        "volume_retype",
        "resource",
    }  # actions, which have a test of their own below
    theirs = peer.documentation(THEIRS)
    assert [
        name for name, module in shared_modules().items() if theirs[name]["return"] and kind_of(module) not in sampled
    ] == []


# Tasks whose results no scenario's forecast shows.
WITHOUT_A_SAMPLE = {
    "compute_service": {"host": COMPUTES[0], "binary": "nova-compute"},
    "compute_service_info": {},
    "resource": {"service": "network", "type": "network", "attributes": {"name": "any"}},
    "resources": {"service": "network", "type": "network"},
    "volume_manage": {"name": "legacy", "host": "POOL", "source_name": "lun-PROJECT"},
    "volume_retype": {"volume": "data", "new_type": "fast"},
    "volume_service_info": {},
    "volume_type_info": {"name": "fast"},
}


def test_the_tasks_without_a_scenario_return_the_documented_keys(admin_modules, project):
    with unmanaged_disk(f"lun-{project.name}") as pool:
        for name, options in filled(WITHOUT_A_SAMPLE, project).items():
            result = admin_modules.check(name, **options | ({"host": pool} if options.get("host") == "POOL" else {}))
            told = {key for one in differences() if name in one.modules for key in one.missing_returns}
            assert set(absent_keys(peer.documentation(THEIRS)[name]["return"], result)) == told, name


SCENARIO_FILES = {
    name: SimpleNamespace(rows=rows, services={one for row in rows for one in row.services})
    for name, rows in scenarios_by_service().items()
}


@pytest.mark.parametrize("file", SCENARIO_FILES.values(), ids=SCENARIO_FILES)
def test_every_return_key_that_we_lack_is_in_the_manual(file, request):
    """A forecast passes through the same code as a real result, and costs seconds where the real runs cost minutes."""
    samples = {row.kind: row for row in file.rows}
    for optional in file.services:
        request.getfixturevalue(optional)  # before the project logs in, so that its catalog lists them
    modules, project = request.getfixturevalue("admin_modules"), request.getfixturevalue("project")
    theirs = peer.documentation(THEIRS)
    for name, module in shared_modules().items():
        if (row := samples.get(kind_of(module))) is None or not theirs[name]["return"] or name in WITHOUT_A_SAMPLE:
            continue
        result = modules.check(row.kind, **filled(row.key | row.options | row.fuller, project))
        if hasattr(module, "query"):
            key, kind = module.query.returned_as, OPENSTACK.kinds[row.kind]
            required = {one.name for one in module.options if one.required}
            found = [] if required else modules.run(name)[key]
            result = {field.name: found or [result[kind.returned_as or kind.name]] for field in module.returns}
        told = {key for one in differences() if name in one.modules for key in one.missing_returns}
        assert set(absent_keys(theirs[name]["return"], result)) == told, name
        for key in told:
            assert any(name in quoted(names) and key in quoted(text) for names, text in rows("By module"))


SITE = """\
- hosts: localhost
  gather_facts: false
  collections: [openstack.cloud]
  module_defaults:
    group/openstack.cloud.openstack:
      cloud: mine
  roles: [base]
  tasks:
    - subnet: name=old network={{ made.network.id }} cidr=10.0.0.0/24
    - action: "{{ chosen }}"
      vars: {chosen: openstack.cloud.auth}
"""


def test_a_migrated_playbook_finds_what_the_original_built(project, tmp_path):
    """With two clouds to choose from, a task that lost its defaults would fail."""
    ansible = Ansible(tmp_path, mine=project.cloud, other=project.cloud | {"auth": {}})
    ansible.environment["ANSIBLE_COLLECTIONS_PATH"] = str(peer.collections_path())
    ansible.write("site.yml", SITE)
    ansible.write("roles/base/tasks/main.yml", "- os_network: {name: old}\n  register: made\n")
    assert ansible.run("site.yml").count("changed") == 2
    assert "2 tasks moved" in ansible.run("plumbline.cloud.migrate", "-e", "migrate_path=.").output
    run = ansible.run("site.yml", "-vvv")
    assert (run.count("ok"), run.count("changed")) == (3, 0)
    assert set(re.findall(r"plumbline\.cloud\.(\w+) runs", run.output)) == {"network", "subnet"}
