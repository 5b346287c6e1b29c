"""The role `tenant`, through the real ansible-playbook."""

import re

import pytest
import yaml

from tests.lab.configuration import cloud_entry
from tests.support.modules import Modules
from tests.support.playbook import ROOT, Ansible
from tests.support.scenario import network as network_entries

pytestmark = [pytest.mark.slow, pytest.mark.exhaustive]

ROLE = ROOT / "roles/tenant"
PASSWORD, SECRET = "automation-Password-1", "pipeline-Secret-2"
CREDENTIALS = [{"name": "pipeline", "secret": SECRET}]


def test_the_documented_defaults_are_the_real_ones():
    options = yaml.safe_load((ROLE / "meta/argument_specs.yml").read_text())["argument_specs"]["main"]["options"]
    documented = {name: option["default"] for name, option in options.items() if "default" in option}
    assert documented == yaml.safe_load((ROLE / "defaults/main.yml").read_text())


@pytest.fixture
def admin(tmp_path):
    return Modules(cloud_entry("admin"), tmp_path)


@pytest.fixture
def name(project, admin, admin_sdk):
    """Of the tenant and its domain. What is left of them is removed afterwards."""
    name = f"{project.name}-tenant"
    yield name
    for found in list(admin_sdk.identity.projects(name=name)):
        for kind in ("router", "subnet", "network"):
            admin.run(kind, name=name, project=found.id, state="absent")
        admin.run("project", name=found.id, state="absent")
    admin.run("identity_domain", name=name, state="absent", delete_with_users=True)


def playbook(directory, name, **variables):
    ansible = Ansible(directory, lab=cloud_entry("admin"))
    tasks = [{"ansible.builtin.include_role": {"name": "plumbline.cloud.tenant"}}]
    return ansible, ansible.play(tasks, vars={"tenant_name": name, "tenant_domain": name, **variables})


def test_onboarding(name, project, admin, admin_sdk, tmp_path):
    ansible, play = playbook(
        tmp_path,
        name,
        tenant_groups=[{"name": f"{name}-members", "members": [project.sdk.current_user_id]}],
        tenant_quotas={"cores": 7, "networks": 3},
        tenant_automation_password=PASSWORD,
        tenant_credentials=CREDENTIALS,
    )
    identity = admin_sdk.identity
    forecast = ansible.run(play, "--check", "--diff")
    assert list(identity.domains(name=name)) == []
    assert "There is no project '(known after apply)'" not in forecast.output
    assert re.findall(r"^\+\s*(?:named|reset):", forecast.output, re.MULTILINE) == []
    built = ansible.run(play, "--diff", "-vvvv")
    assert built.count("changed") == forecast.count("changed") > 0
    assert not any(secret in built.output + forecast.output for secret in (PASSWORD, SECRET))
    again = ansible.run(play)
    assert (again.count("changed"), "still works" in again.output) == (0, False)
    emptied = ansible.run(play, "-e", '{"tenant_role_assignments": [], "tenant_credentials": []}')
    for access in (f"'member' of group '{name}-members'", f"of user '{name}-automation'", "credential 'pipeline'"):
        assert access in emptied.output

    (made,), (user,) = identity.projects(name=name), identity.users(name=f"{name}-automation")
    (credential,) = identity.application_credentials(user)
    login = {"application_credential_id": credential.id, "application_credential_secret": SECRET}
    tenant = Modules({"auth": login | {"auth_url": admin.cloud["auth"]["auth_url"]}}, tmp_path)
    (router,) = tenant.run("routers_info")["routers"]
    assert router["external_gateway_info"]
    (port,) = admin_sdk.network.ports(device_id=router["id"], device_owner="network:router_interface")
    assert port.project_id == made.id
    assert admin_sdk.compute.get_quota_set(made.id).cores == 7
    assert list(
        identity.role_assignments(scope_project_id=made.id, user_id=project.sdk.current_user_id, effective=True)
    )


def test_slips_are_named_before_any_write(project, modules, proxy, tmp_path):
    modules.run_all(*network_entries(project.name, "10.0.0.0/24"))
    absent = {"tenant_state": "absent"}
    cases = [
        ({"tenant_sate": "absent"}, "tenant_sate is not a variable of this role. Did you mean 'tenant_state'?"),
        ({"tenant_group": []}, "Did you mean 'tenant_groups'?"),
        ({"tenant_role_assignments": [{"group": "a", "role": "membr"}]}, "a role that does not exist: membr."),
        ({"tenant_quotas": {"corse": 1}}, "Did you mean 'cores'?"),
        ({"tenant_external_network": "pubilc"}, "there is no external network 'pubilc'."),
        ({"tenant_cidr": "10.5.0.0/24"}, "tenant_cidr is 10.5.0.0/24, but the subnet has 10.0.0.0/24"),
        (absent | {"tenant_name": "no-such", "tenant_id": "own"}, "domain 'Default' has no project 'no-such'."),
        (absent | {"tenant_domain": "no-such"}, "or tenant_domain is wrong. A project of that name is in: Default."),
    ]
    role = {"ansible.builtin.include_role": {"name": "plumbline.cloud.tenant"}}
    tasks = [
        {"block": [role | {"vars": given}], "rescue": [{"ansible.builtin.meta": "noop"}]} for given, _words in cases
    ]
    ansible = Ansible(tmp_path, lab=Modules(cloud_entry("admin"), tmp_path).through(proxy).cloud)
    run = ansible.run(ansible.play(tasks, vars={"tenant_name": project.name}))
    assert [words for _given, words in cases if words not in run.output] == [], run.output
    assert "ignores them: tenant_id." in run.output
    assert "allow_replace" not in run.output
    assert (run.count("rescued"), proxy.writes) == (6, [])


@pytest.mark.usefixtures("swift")
def test_offboarding(name, project, admin, admin_sdk, tmp_path):
    own, robot, inside = f"{name}-members", f"{name}-automation", {"name": name, "project": name}
    admin.run_all(
        {"identity_domain": {"name": name}},
        {"project": {"name": name, "domain": name}},
        {"identity_user": {"name": robot, "domain": name, "password": PASSWORD}},
        {"identity_group": {"name": own, "domain": name, "members": [project.sdk.current_user_id, robot]}},
        {"identity_group": {"name": "shared", "domain": name}},
        {"role_assignment": {"group": own, "role": "member", "project": name, "domain": name}},
        {"role_assignment": {"group": "shared", "role": "reader", "project": project.id, "domain": name}},
        {"application_credential": {"name": "pipeline", "user": robot, "user_password": PASSWORD, "project": name}},
        {"quota": {"name": name, "networks": 3}},
        {"network": inside},
        {"subnet": inside | {"network": name, "cidr": "10.0.0.0/24"}},
        {"router": inside | {"network": "public", "interfaces": [name]}},
    )
    identity, network = admin_sdk.identity, admin_sdk.network
    (made,) = identity.projects(name=name)
    tenant = Modules(
        project.cloud | {"auth": project.cloud["auth"] | {"project_name": name, "project_domain_name": name}}, tmp_path
    )
    held = [{"object_container": {"name": "data"}}, {"server_group": {"name": "apart", "policy": "affinity"}}]
    groups = [{"name": own}, {"name": "shared"}]
    ansible, play = playbook(
        tmp_path, name, tenant_state="absent", tenant_groups=groups, tenant_credentials=CREDENTIALS
    )

    tenant.run_all(*held)
    try:
        refused = ansible.attempt(play)
    finally:
        tenant.run_all(*({kind: given | {"state": "absent"}} for entry in held for kind, given in entry.items()))
    message = refused.output.rpartition("Nothing was deleted.")[2]
    listed = re.findall(r"\\n(\w+) '(\w+)' \(", message)
    assert listed == [("server_group", "apart"), ("object_container", "data")], refused.output
    assert refused.count("changed") == 0
    assert list(identity.role_assignments(scope_project_id=made.id, user_id=admin_sdk.current_user_id)) == []

    forecast = ansible.run(play, "--check")
    assert "borrow_role" not in forecast.output
    done = ansible.run(play)
    assert done.count("changed") == forecast.count("changed")
    assert "check mode" not in done.output.lower()
    assert list(identity.projects(name=name)) == list(identity.users(domain_id=made.domain_id)) == []
    assert [group.name for group in identity.groups(domain_id=made.domain_id)] == ["shared"]
    rest = (*network.networks(name=name), *network.routers(name=name), *network.security_groups(name="default"))
    assert [one for one in (*rest, *network.quotas()) if one.project_id == made.id] == []
    again = ansible.run(play)
    assert (again.count("changed"), "Nothing was found" in again.output) == (0, True)


@pytest.mark.guard
@pytest.mark.parametrize("reason", ["group", "credential", "not the role's", "no project"])
def test_offboarding_keeps_a_user_that_is_not_only_the_tenants(name, project, admin, admin_sdk, tmp_path, reason):
    robot = f"{name}-automation"
    grant = {"role_assignment": {"group": "others", "group_domain": name, "role": "member", "project": project.id}}
    group = {"identity_group": {"name": "others", "domain": name, "members": [robot]}}
    credential = {"name": "other", "user": robot, "user_password": PASSWORD, "project": project.id}
    without_group = {"identity_group": group["identity_group"] | {"state": "absent"}}
    ties = {
        "group": [group, grant],
        "credential": [group, grant, {"application_credential": credential}, without_group],
    }
    admin.run_all(
        {"identity_domain": {"name": name}},
        {"identity_user": {"name": robot, "domain": name, "password": PASSWORD}},
        *([] if reason == "no project" else [{"project": {"name": name, "domain": name}}]),
        *ties.get(reason, ()),
    )
    credentials = [] if reason == "not the role's" else CREDENTIALS
    ansible, play = playbook(
        tmp_path, name, tenant_state="absent", tenant_credentials=credentials, tenant_network=False
    )
    ansible.run(play)
    assert list(admin_sdk.identity.projects(name=name)) == []
    assert len(list(admin_sdk.identity.users(name=robot))) == 1
