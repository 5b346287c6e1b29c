"""What the role `tenant` makes of the access that it finds."""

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
        "tenant_credentials": [{"name": 1}],
    }
    cases = [
        {"_tenant_held_grants": {"resources": grants}, "_tenant_held_credentials": {"resources": credentials}},
        {"_tenant_held_grants": {"resources": grants[:1]}, "_tenant_held_credentials": {"skipped": True}},
    ]
    tasks = [{"ansible.builtin.debug": {"msg": "<{{ _tenant_unlisted_access | trim }}>"}, "vars": one} for one in cases]
    ansible = Ansible(tmp_path)
    output = ansible.run(ansible.play(tasks, vars=found, vars_files=[str(ROOT / "roles/tenant/vars/main.yml")])).output
    assert "<Role 'member' of group 'dropped'. Role 'member' of user 'ada'. Application credential 'old'.>" in output
    assert "<>" in output
