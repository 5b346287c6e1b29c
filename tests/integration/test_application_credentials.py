"""The secret of an application credential is told once, is never lost, and is compared."""

import json
import stat

import pytest

from tests.lab.configuration import cloud_entry
from tests.lab.layout import PASSWORD
from tests.support import faults
from tests.support.modules import Modules

KIND = "application_credential"
OLD, NEW = "first-Secret-1", "second-Secret-2"


def logged_in(result, secret, directory):
    cloud = result["cloud"] | {"auth": result["cloud"]["auth"] | {"application_credential_secret": secret}}
    return Modules(cloud, directory)


def test_a_generated_secret_survives_a_lost_answer_and_is_told_once(shared_modules, shared_project, proxy, tmp_path):
    modules = shared_modules.through(proxy)
    assert modules.check(KIND, name="once")[KIND]["secret"] is None
    lost = proxy.add(faults.after_forwarding(faults.drop()), path="/application_credentials$", write=True, nth=1)
    made = modules.run(KIND, name="once")
    assert (lost.fired, len(proxy.writes)) == (1, 1)
    secret = made[KIND]["secret"]
    user = Modules(made["cloud"], tmp_path)
    assert user.run("auth")["project_id"] == shared_project.id
    assert "logs in with" in user.keeps(KIND, name="once")

    rest = {key: value for key, value in made.items() if key not in (KIND, "cloud")}
    later = [modules.run(KIND, name="once"), modules.run(KIND, name="once", state="absent")]
    assert not later[0]["changed"]
    assert secret not in json.dumps([rest, later, modules.warnings, modules.progress])
    assert PASSWORD not in json.dumps(made)


def test_another_secret_is_a_difference(shared_modules, tmp_path):
    made = shared_modules.run(KIND, name="rotated", secret=OLD, description="kept")
    assert not shared_modules.run(KIND, name="rotated", secret=OLD)["changed"]
    message = shared_modules.is_blocked(KIND, name="rotated", secret=NEW)
    assert "secret" in message
    assert "allow_replace" in message
    rotated = shared_modules.run(KIND, name="rotated", secret=NEW, allow_replace=True)
    assert rotated[KIND]["description"] == "kept"
    assert logged_in(rotated, NEW, tmp_path).run("auth")["auth_token"]
    assert not any(secret in json.dumps([made, message, rotated]) for secret in (OLD, NEW))


def test_it_stays_if_no_replacement_could_be_made(shared_modules, proxy):
    shared_modules.run(KIND, name="stays")
    modules = shared_modules.through(proxy)
    assert "lacks 'admin'" in modules.is_blocked(KIND, name="stays", roles=[{"name": "admin"}], allow_replace=True)
    assert "has passed" in modules.is_blocked(KIND, name="stays", expires_at="2001-01-01", allow_replace=True)
    assert proxy.writes == []


def test_a_topology_keeps_the_secret_in_a_file(shared_modules, proxy, tmp_path):
    modules, file = shared_modules.through(proxy), tmp_path / "secret"
    assert "never returns a secret" in modules.is_blocked("topology", name="a", resources=[{KIND: {"name": "filed"}}])
    stack = {"name": "a", "resources": [{KIND: {"name": "filed", "secret_file": str(file)}}]}
    modules.check("topology", **stack)
    assert not file.exists()
    proxy.add(faults.answer(400), path="/application_credentials$", write=True, times=1)
    assert modules.attempt("topology", **stack)["failed"]
    secret = file.read_text().strip()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    made = modules.run("topology", **stack)
    assert secret not in json.dumps(made)
    file.write_bytes(f"\ufeff{secret}\r\n\r\n".encode())
    audit = modules.check("topology", **stack, audit=True)
    assert (audit["changes"], audit["undeclared"]) == ([], [])
    assert not modules.run(KIND, name="filed", secret=secret)["changed"]
    pruned = modules.run("topology", name="a", resources=[], prune=True)
    assert [(one["name"], one["action"]) for one in pruned["changes"]] == [("filed", "delete")]


@pytest.fixture
def admin(tmp_path):
    return Modules(cloud_entry("admin"), tmp_path)


def test_an_admin_manages_that_of_another_user(admin, project, tmp_path):
    task = {"name": "theirs", "user": project.name, "project": project.name, "secret": OLD}
    assert "user_password" in admin.is_blocked(KIND, **task)
    made = admin.run(KIND, **task, user_password=PASSWORD, roles=[{"name": "member"}])
    token = logged_in(made, OLD, tmp_path).run("auth")
    assert (token["user_id"], token["project_id"]) == (project.sdk.current_user_id, project.id)
    assert not admin.run(KIND, **task, roles=[{"name": "member"}])["changed"]

    assert "cannot log in" in admin.refuses(KIND, **task | {"secret": NEW}, user_password="wrong", allow_replace=True)
    assert admin.run(KIND, **task)["id"] == made["id"]
    for kind, change in (
        ("identity_user", {"name": project.name, "enabled": False}),
        ("identity_user", {"name": project.name, "state": "absent"}),
    ):
        assert made["id"] in [loss["id"] for loss in admin.check(kind, **change)["changes"][0]["losses"]]


def test_it_is_made_though_the_first_token_of_its_user_is_revoked(admin, admin_sdk, project, proxy):
    """As happens to one that is issued in the second in which the password was set."""

    def revoke(request):
        subject = {"X-Subject-Token": request.headers["x-auth-token"]}
        admin_sdk.identity.delete("/auth/tokens", headers=subject, raise_exc=True)

    proxy.add(faults.call(revoke), method="POST", path="/application_credentials$", nth=1)
    task = {"name": "theirs", "user": project.name, "project": project.name, "user_password": PASSWORD}
    assert admin.through(proxy).run(KIND, **task)["changed"]
    assert [request.status for request in proxy.writes] == [401, 201]


def test_deleting_a_role_shows_the_credentials_that_go(admin, modules, project):
    admin.run("identity_role", name=project.name)
    try:
        admin.run("role_assignment", user=project.name, role=project.name, project=project.name)
        made = modules.run(KIND, name="held", roles=[{"name": "reader"}])
    finally:
        (change,) = admin.run("identity_role", name=project.name, state="absent")["changes"]
    assert made["id"] in [loss["id"] for loss in change["losses"]]
    assert not modules.run(KIND, name="held", state="absent")["changed"]


def test_a_namesake_for_another_project_is_not_taken_for_it(admin, modules, project, shared_project):
    admin.run("role_assignment", user=project.name, role="member", project=shared_project.name)
    elsewhere = Modules(
        project.cloud | {"auth": project.cloud["auth"] | {"project_name": shared_project.name}}, modules.directory
    )
    elsewhere.run(KIND, name="ci")
    assert "project_id" in modules.is_blocked(KIND, name="ci")
    assert modules.run(KIND, name="ci", allow_replace=True)[KIND]["project_id"] == project.id
