"""A project is deleted only once nothing would be orphaned."""

import pytest

from tests.lab.configuration import cloud_entry
from tests.lab.layout import PASSWORD, url
from tests.lab.projects import find_role
from tests.support import faults
from tests.support.magnum import GIVEN
from tests.support.modules import Modules
from tests.support.playbook import ROOT
from tests.support.scenario import network
from tests.support.servers import TINY

RESELLER = "ResellerAdmin"


@pytest.fixture
def admin(tmp_path):
    return Modules(cloud_entry("admin"), tmp_path)


def test_what_a_project_holds_is_named_before_any_write(admin, modules, project, proxy, tmp_path):
    (tmp_path / "disk").write_bytes(b"disk")
    held = [
        *network("held", "10.0.0.0/24"),
        {"router": {"name": "held"}},
        {"port": {"name": "held", "network": "held"}},
        {"security_group": {"name": "held"}},
        {"loadbalancer": {"name": "held", "vip_subnet": "held"}},
        {"server": {"name": "held", **TINY, "nics": []}},
        {"server_group": {"name": "held", "policy": "affinity"}},
        {"volume": {"name": "held", "size": 1}},
        {"volume_snapshot": {"name": "held", "volume": "held"}},
        {"image": {"name": "held", "filename": str(tmp_path / "disk"), "disk_format": "raw"}},
    ]
    modules.run("topology", name="held", resources=held)
    address = project.sdk.network.create_ip(floating_network_id=project.sdk.network.find_network("public").id)
    task = {"name": project.name, "state": "absent"}
    blockers = admin.check("project", **task)["blockers"]
    expected = [f"{kind} 'held'" for entry in held for kind in entry] + [f"floating_ip '{address.floating_ip_address}'"]
    assert sorted(one.partition("still holds ")[2].partition(" (")[0] for one in blockers) == sorted(expected)
    assert "still holds" in admin.through(proxy).refuses("project", **task)
    assert proxy.writes == []


def test_a_refused_listing_is_not_an_empty_one(admin, shared_project, proxy):
    proxy.add(faults.answer(403, {"forbidden": {"message": "Not for you."}}), service="cinder", path="/snapshots")
    assert "not known to be empty" in admin.through(proxy).keeps("project", name=shared_project.name)


def test_credentials_that_see_only_their_own_project_delete_none(admin, shared_project, proxy):
    def without_admin(login):
        login["token"]["roles"] = [{"id": find_role("member").id, "name": "member"}]

    proxy.add(faults.edit_json(without_admin), service="keystone", method="POST", path="/auth/tokens")
    assert "only an admin can see" in admin.through(proxy).keeps("project", name=shared_project.name)


def in_another_region(proxy, *services):
    """The catalog has these services only in the region Far, and there only in public."""

    def move(login):
        for service in (one for one in login["token"]["catalog"] if one["name"] in services):
            public = next(one for one in service["endpoints"] if one["interface"] == "public")
            service["endpoints"] = [public | {"region": "Far", "region_id": "Far"}]

    proxy.add(faults.edit_json(move), service="keystone", method="POST", path="/auth/tokens")


def test_what_a_project_holds_in_another_region_keeps_it(admin, modules, project, proxy):
    modules.run_all({"network": {"name": "held"}}, {"volume": {"name": "held", "size": 1}})
    in_another_region(proxy, "neutron", "cinder")
    watched, task = admin.through(proxy), {"name": project.name, "state": "absent"}
    blockers = watched.is_blocked("project", **task, interface="internal").splitlines()
    assert sorted(one.partition("still holds ")[2].partition(" (")[0] for one in blockers) == [
        "network 'held'",
        "volume 'held'",
    ]
    assert all("in region 'Far'" in one for one in blockers)
    contents = watched.run("project_contents", name=project.name)["contents"]
    assert sorted((one["kind"], one["region"]) for one in contents) == [("network", "Far"), ("volume", "Far")]

    proxy.add(faults.answer(400), service="cinder")
    assert "In region 'Far', which `skip_regions`" in watched.is_blocked("project", **task)
    assert "not known to be empty" in watched.refuses("project_contents", name=project.name)
    assert not watched.check("project", **task, skip_regions=["Far"]).get("blockers")
    assert proxy.writes == []


def test_nothing_is_left_behind_in_another_region(admin, project, admin_sdk, proxy):
    made = admin.run("project", name=f"{project.name}-gone")["id"]
    admin.run("quota", name=made, ports=3)
    assert list(admin_sdk.network.security_groups(project_id=made))
    in_another_region(proxy, "neutron")
    admin.through(proxy).run("project", name=made, state="absent")
    rest = (*admin_sdk.network.security_groups(name="default"), *admin_sdk.network.quotas())
    assert made not in [one.project_id for one in rest]


def test_a_missing_project_is_not_an_empty_one(admin):
    assert "there is no project" in admin.refuses("project_contents", name="no-such-project")
    assert admin.check("project_contents", name="no-such-project")["contents"] == []
    assert "an earlier task creates it" in admin.warnings[-1]


def direct_roles(admin_sdk, project_id):
    query = {"scope_project_id": project_id, "user_id": admin_sdk.current_user_id}
    return list(admin_sdk.identity.role_assignments(**query))


@pytest.mark.usefixtures("designate")
def test_an_optional_service_is_checked(admin, modules, project):
    modules.run("dns_zone", name=f"{project.name}.test.", email="admin@example.org")
    assert f"dns_zone '{project.name}.test.'" in admin.keeps("project", name=project.name)


@pytest.mark.usefixtures("swift")
@pytest.mark.parametrize("is_enabled", [True, False])
def test_containers_are_found_by_an_admin_without_a_role(admin, modules, project, admin_sdk, is_enabled):
    modules.run("object_container", name="held")
    admin.run("project", name=project.name, enabled=is_enabled)
    try:
        task = {"name": project.name, "state": "absent"}
        assert "gets the role `admin`" in " ".join(admin.check("project", **task)["changes"][0]["side_effects"])
        assert "The deletion itself looks" in admin.warnings[-1]
        assert "still holds object_container 'held'" in admin.refuses("project", **task)
        assert admin_sdk.identity.get_project(project.id).is_enabled == is_enabled
        assert direct_roles(admin_sdk, project.id) == []
    finally:
        admin.run("project", name=project.name, enabled=True)


@pytest.mark.usefixtures("swift")
def test_a_query_borrows_a_role_only_when_told_to_and_gives_it_back(admin, modules, project, admin_sdk, proxy):
    modules.run("object_container", name="held")
    in_another_region(proxy, "swift")
    watched = admin.through(proxy)
    assert watched.run("project_contents", name=project.name)["contents"] == []
    forecast = watched.check("project_contents", name=project.name, borrow_role=True)
    assert (forecast["contents"], "object_container" in forecast["skipped_kinds"]) == ([], True)
    assert ["borrow_role" in one for one in watched.warnings] == [True, False]
    assert ["leaves out" in one for one in watched.warnings] == [True, True]
    assert proxy.writes == []
    result = watched.run("project_contents", name=project.name, borrow_role=True)
    assert result["contents"] == [{"kind": "object_container", "name": "held", "id": "held", "region": "Far"}]
    assert (result["changed"], result["skipped_kinds"]) == (False, [])
    assert (direct_roles(admin_sdk, project.id), admin_sdk.identity.get_project(project.id).tags) == ([], [])

    admin_sdk.identity.update_project(project.id, tags=["plumbline.was_disabled"])  # as a killed run leaves it
    try:
        for run in (watched.check, watched.run):
            assert run("project_contents", name=project.name, borrow_role=True)["changed"]
        assert not admin_sdk.identity.get_project(project.id).is_enabled
    finally:
        admin_sdk.identity.update_project(project.id, is_enabled=True)


@pytest.mark.usefixtures("barbican")
def test_a_rerun_takes_back_what_an_interrupted_look_has_changed(admin, project, admin_sdk, proxy):
    def state():
        found = admin_sdk.identity.get_project(project.id)
        return found.is_enabled, len(direct_roles(admin_sdk, project.id)), sorted(found.tags)

    def is_undoing(request):
        return request.method == "DELETE" or (request.json or {}).get("project", {}).get("enabled") is False

    nameless = project.sdk.key_manager.create_secret(payload="held", payload_content_type="text/plain")
    admin_sdk.identity.update_project(project.id, is_enabled=False, tags=["own"])
    proxy.add(faults.answer(403), service="keystone", write=True, when=is_undoing)
    task = {"name": project.name, "state": "absent"}
    try:
        admin.through(proxy).refuses("project", **task)
        assert state()[:2] == (True, 1)
        assert "is taken back" in " ".join(admin.check("project", **task)["changes"][0]["side_effects"])
        assert nameless.secret_ref.rpartition("/")[2] in admin.refuses("project", **task)
        assert state() == (False, 0, ["own"])
    finally:
        admin.run("project", name=project.name, enabled=True)


@pytest.mark.exhaustive
@pytest.mark.usefixtures("barbican", "heat", "magnum", "manila")
def test_what_only_this_project_holds_in_further_services_is_named(admin, modules, project, shared_project, admin_sdk):
    held = [
        {"secret": {"name": "held", "payload": "held"}},
        {"secret_container": {"name": "held", "secrets": [{"name": "only", "secret": "held"}]}},
        {
            "stack": {
                "name": "held",
                "template": str(ROOT / "tests/support/heat/greeting.yaml"),
                "parameters": {"name": "a"},
            }
        },
        {"share": {"name": "held", "size": 1}},
        *GIVEN,
        {"coe_cluster": {"name": "held", "cluster_template_id": "small"}},
    ]
    modules.run_all(*held)
    admin.run("role_assignment", user=admin_sdk.current_user_id, role="member", project=project.id)
    blockers = admin.check("project", name=project.name, state="absent")["blockers"]
    expected = [f"{kind} '{given['name']}'" for entry in held for kind, given in entry.items()]
    assert sorted(one.partition("still holds ")[2].partition(" (")[0] for one in blockers) == sorted(expected)
    assert not admin.check("project", name=shared_project.name, state="absent").get("blockers")


@pytest.mark.exhaustive
@pytest.mark.usefixtures("barbican", "designate", "magnum", "manila")
def test_quotas_in_further_services_go_with_the_project(admin, project, admin_sdk):
    name = f"{project.name}-gone"
    made = admin.run("project", name=name)["id"]

    def call(service, method, path, **body):
        headers = {"X-Auth-All-Projects": "true", "X-OpenStack-Manila-API-Version": "2.51"}
        answer = admin_sdk.session.request(
            url(service) + path, method, json=body or None, headers=headers, raise_exc=False
        )
        assert answer.ok or method == "GET", answer.text
        return answer

    def limits():
        return (
            call("designate", "GET", f"/v2/quotas/{made}").json()["zones"],
            call("manila", "GET", f"/v2/quota-sets/{made}").json()["quota_set"]["shares"],
            call("magnum", "GET", f"/v1/quotas/{made}/Cluster").json()["hard_limit"],
            call("barbican", "GET", f"/v1/project-quotas/{made}").status_code,
        )

    try:
        defaults = limits()
        assert "quotas" not in " ".join(admin.check("project", name=name, state="absent")["changes"][0]["side_effects"])
        call("designate", "PATCH", f"/v2/quotas/{made}", zones=3)
        call("manila", "PUT", f"/v2/quota-sets/{made}", quota_set={"shares": 3})
        call("magnum", "POST", "/v1/quotas", project_id=made, resource="Cluster", hard_limit=3)
        call("barbican", "PUT", f"/v1/project-quotas/{made}", project_quotas={"secrets": 3})
        assert limits() == (3, 3, 3, 200)
    finally:
        (change,) = admin.run("project", name=name, state="absent")["changes"]
    assert "Its quotas are removed." in change["side_effects"]
    assert limits() == defaults


@pytest.mark.exhaustive
@pytest.mark.usefixtures("swift")
def test_containers_are_named_before_any_write_where_the_login_can_see_them(
    admin, modules, project, shared_project, admin_sdk, proxy, tmp_path
):
    modules.run("object_container", name="held")
    admin.run("role_assignment", user=admin_sdk.current_user_id, role="member", project=project.id)
    assert "object_container 'held'" in admin.through(proxy).keeps("project", name=project.name)
    refusal = proxy.add(faults.answer(403), service="swift")
    assert "not known to be empty" in admin.through(proxy).keeps("project", name=project.name)
    proxy.rules.remove(refusal)

    operator = Modules(shared_project.cloud, tmp_path)
    grants = [{"user": shared_project.name, "role": one, "project": shared_project.id} for one in ("admin", RESELLER)]
    admin.run("identity_role", name=RESELLER)
    try:
        admin.run("role_assignment", **grants[0])
        bound = Modules(operator.run("application_credential", name="admin")["cloud"], tmp_path)
        assert "bound to another project" in bound.keeps("project", name=project.name)
        off = dict.fromkeys(("has_object_store", "has_key_manager", "has_baremetal"), False)
        switched_off = Modules(bound.cloud | off, tmp_path)
        assert not switched_off.check("project", name=project.name, state="absent").get("blockers")
        admin.run("role_assignment", **grants[1])
        assert "object_container 'held'" in operator.through(proxy).keeps("project", name=project.name)
    finally:
        admin.run_all(*({"role_assignment": grant | {"state": "absent"}} for grant in grants))
    assert proxy.writes == []


def test_nothing_is_left_behind_a_deleted_project(admin, project, admin_sdk):
    def groups():
        return [group.id for group in admin_sdk.network.security_groups(name="default") if group.project_id == made]

    name = f"{project.name}-gone"
    made = admin.run("project", name=name)["id"]
    try:
        assert "losses" not in admin.check("project", name=name, state="absent")["changes"][0]
        assert groups() == []  # looking has not made Neutron create one
        admin.run("quota", name=name, cores=3, ports=3, volumes=3, pools=3)
        admin.run("role_assignment", user=project.name, role="member", project=name)
        admin.run("application_credential", name="other", project=made, user=project.name, user_password=PASSWORD)
        list(admin_sdk.network.security_groups(project_id=made))
        assert groups()
    finally:
        (change,) = admin.run("project", name=name, state="absent")["changes"]
    assert {loss["kind"] for loss in change["losses"]} == {
        "security_group",
        "application_credential",
        "role_assignment",
    }
    assert groups() == []
    assert made not in [quota.project_id for quota in admin_sdk.network.quotas()]
    assert admin_sdk.load_balancer.get_quota(made).pools != 3
    assert admin_sdk.block_storage.get(f"/os-quota-sets/{made}").json()["quota_set"]["volumes"] != 3
    assert list(project.sdk.identity.application_credentials(project.sdk.current_user_id)) == []


def test_a_project_below_keeps_its_parent(admin, shared_project, admin_sdk, request):
    child = admin_sdk.identity.create_project(name=f"{shared_project.name}-below", parent_id=shared_project.id)
    request.addfinalizer(lambda: admin_sdk.identity.delete_project(child))
    assert f"still holds project '{child.name}'" in admin.keeps("project", name=shared_project.name)
