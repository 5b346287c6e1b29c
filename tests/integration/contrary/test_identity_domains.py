"""With domain-specific drivers, Keystone lists the users and groups of one domain at a time."""

from tests.lab.profiles import PROFILE


def test_a_user_outside_the_admins_domain_is_managed(operator_modules, shared_project, admin_sdk, request):
    modules, name = operator_modules, f"{shared_project.name}-user"
    made = modules.run("identity_user", name=name)
    request.addfinalizer(lambda: admin_sdk.identity.delete_user(made["id"]))
    assert made["user"]["domain_id"] == "default"
    assert not modules.run("identity_user", name=name)["changed"]
    assert modules.run("role_assignment", user=name, role="member", project=shared_project.name)["changed"]
    assert {name, "operator"} <= {user["name"] for user in modules.run("identity_user_info")["users"]}
    twin = modules.run("identity_user", name=name, domain=PROFILE.operator_domain)
    request.addfinalizer(lambda: admin_sdk.identity.delete_user(twin["id"]))
    assert twin["id"] in modules.refuses("identity_user", name=name, state="absent")
    modules.run("identity_user", name=twin["id"], state="absent")
    assert modules.run("identity_user", name=name, state="absent")["changed"]
    assert not list(admin_sdk.identity.users(name=name, domain_id="default"))


def test_a_group_outside_the_admins_domain_gets_a_role(operator_modules, shared_project, admin_sdk, request):
    group = admin_sdk.identity.create_group(name=shared_project.name, domain_id="default")
    request.addfinalizer(lambda: admin_sdk.identity.delete_group(group))
    grant = {"group": group.name, "role": "member", "project": shared_project.name}
    assert [operator_modules.run("role_assignment", **grant)["changed"] for run in range(2)] == [True, False]
