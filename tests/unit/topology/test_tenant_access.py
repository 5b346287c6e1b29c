"""What the role `tenant` makes of the access that it finds."""

import yaml

from tests.support.playbook import ROOT, Ansible

MEMBER = {"id": "r", "name": "member"}


def grant(kind, name):
    return {"user": None, "group": None, kind: {"id": f"{name}-id", "name": name}, "role": MEMBER}


def test_only_access_that_no_list_has_is_named(tmp_path):
    grants = [grant("group", "listed"), grant("group", "dropped"), grant("user", "leaving"), grant("user", "ada")]
    credentials = [{"name": name, "project_id": project} for name, project in (("1", "p"), ("old", "p"), ("far", "q"))]
    found = {
        "_tenant_found": {"projects": [{"id": "p"}]},
        "_tenant_grant_results": {
            "results": [{"id": "listed-id/r/p", "changes": []}, {"changes": [{"id": "leaving-id/r/p"}]}]
        },
        "_tenant_role_results": {"skipped": True},
        "tenant_name": "shop",
        "tenant_credentials": [{"name": 1}],
    }
    cases = [
        {"_tenant_held_grants": {"resources": grants}, "_tenant_held_credentials": {"resources": credentials}},
        {"_tenant_held_grants": {"resources": grants[:1]}, "_tenant_held_credentials": {"skipped": True}},
    ]
    warning = yaml.safe_load((ROOT / "roles/tenant/tasks/unlisted.yml").read_text())[-1]
    tasks = [warning | {"vars": one} for one in cases]
    ansible = Ansible(tmp_path)
    output = ansible.run(ansible.play(tasks, vars=found, vars_files=[str(ROOT / "roles/tenant/vars/main.yml")])).output
    unlisted = "Role 'member' of group 'dropped'. Role 'member' of user 'ada'. Application credential 'old'."
    assert f"still works: {unlisted} To withdraw" in output
    assert output.count("WARNING: this access") == 1
