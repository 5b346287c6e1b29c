"""What keeps a share's data and keys safe, and a share on a server of its own."""

import json

import pytest

from tests.lab.services.manila import call_manila
from tests.support import faults
from tests.support.modules import ref
from tests.support.scenario import network

pytestmark = pytest.mark.usefixtures("manila")


def test_a_share_shrinks_only_on_request_and_never_below_its_data(shared_modules, shared_project, proxy):
    modules, key = shared_modules, {"name": "shrinking"}
    made = modules.run("share", size=5, description="holds 3", protect=True, **key)["share"]
    assert made["export_location"].startswith("10.0.0.10:")
    assert len(made["export_locations"]) == 2  # the dummy driver has a third, for admins
    assert "allow_shrink" in modules.refuses("share", size=4, allow_replace=True, **key)
    refused = modules.attempt("share", size=2, allow_shrink=True, **key)
    assert "it still has 5 GiB, and is available" in refused["msg"]
    assert "smaller than the current used space" in refused["msg"]
    assert "is protected" in modules.refuses("share", state="absent", **key)
    shrunk = modules.run("share", size=3, allow_shrink=True, protect=False, **key)["share"]
    assert (shrunk["id"], shrunk["size"], shrunk["metadata"]) == (made["id"], 3, {})

    def as_failed(document):  # the dummy driver never fails to extend
        for share in document["shares"]:
            share["status"] = "extending_error"

    proxy.add(faults.edit_json(as_failed), path="/shares/detail")
    assert "Its data is intact" in modules.through(proxy).refuses("share", allow_replace=True, **key)
    call_manila(shared_project.sdk, "POST", "/snapshots", snapshot={"share_id": made["id"], "name": "nightly"})
    assert "snapshot 'nightly'" in modules.refuses("share", state="absent", **key)


def test_a_key_is_returned_only_on_request(shared_modules, proxy):
    def with_key(document):
        for rule in document.get("access_list") or filter(None, [document.get("access")]):
            rule["access_key"] = "hush"

    proxy.add(faults.edit_json(with_key), path="/share-access-rules")  # the dummy driver has no CephX
    modules = shared_modules.through(proxy)
    modules.run("share", name="keyed", size=1)
    results = [modules.run("share_access", share="keyed", access_to="192.0.2.1")]
    results.append(modules.run("share_access_info", share="keyed"))
    assert "hush" not in json.dumps(results)
    assert modules.run("share_access_info", share="keyed", show_access_key=True)["rules"][0]["access_key"] == "hush"


def test_a_share_network_keeps_its_subnet_and_network(shared_modules):
    entries = [*network("used", "10.0.0.0/24"), {"share_network": {"name": "user", "subnet": "used"}}]
    shared_modules.run_all(*entries)
    for kind in ("subnet", "network"):
        assert "used by share network 'user'" in shared_modules.keeps(kind, name="used")


@pytest.mark.exhaustive
def test_a_stack_with_a_share_server(modules, project):
    share = {"name": "files", "size": 1, "share_type": "with-servers", "share_network": "net"}
    base = [*network("net", "10.0.0.0/24"), {"share_network": {"name": "net", "subnet": "net"}}]
    mount = {"security_group": {"name": "mount", "description": ref("share", "files", "export_location")}}
    entries = [*base, {"share": share}, {"share_access": {"share": "files", "access_to": "10.0.0.0/24"}}, mount]
    modules.run("topology", name="files", resources=entries)
    assert project.sdk.network.find_security_group("mount").description.startswith("10.0.0.")
    assert "holds data" in modules.refuses("topology", name="files", resources=base, prune=True)

    modules.run("share_access", share="files", access_to="0.0.0.0/0")
    audit = modules.run("topology", name="files", resources=entries, audit=True, report_unmanaged=True)
    assert (audit["changes"], [one["name"] for one in audit["undeclared"]]) == ([], ["files ip 0.0.0.0/0"])

    modules.run("share", name="files", share_type="default", allow_replace=True)
    assert len(modules.run("share_access_info", share="files")["rules"]) == 2
    modules.run("topology", name="files", resources=entries, state="absent")
    assert project.sdk.network.find_network("net") is None


def test_no_empty_share_takes_the_place_of_one_in_the_recycle_bin(modules, project):
    stack = {"name": "shop", "resources": [{"share": {"name": "home", "size": 1}}]}
    made = modules.run("topology", **stack)["resources"]["share"]["home"]["id"]
    call_manila(project.sdk, "POST", f"/shares/{made}/action", soft_delete=None)
    try:
        assert f"recycle bin ({made})" in modules.is_blocked("topology", **stack)
        assert not modules.run("share", name="home", state="absent")["changed"]
    finally:
        call_manila(project.sdk, "POST", f"/shares/{made}/action", restore=None)
    again = modules.run("topology", **stack)
    assert (again["changes"], again["marked"]) == ([], [])
