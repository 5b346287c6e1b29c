"""Clouds that are full, page tightly or lack something."""

import re

import pytest

from tests.support.fault_proxy import FaultProxy
from tests.support.faults import call, edit_json, hide_extension, set_query
from tests.support.scenario import PUBLIC_KEY, network

pytestmark = pytest.mark.exhaustive

SERVER = {"image": "cirros", "flavor": "m1.tiny", "nics": []}


def test_a_quota_fails_at_once_and_is_named(modules, project, admin_sdk, proxy):
    modules.run_all(*network("a", "10.0.0.0/24"))
    admin_sdk.compute.put(f"/os-quota-sets/{project.id}", json={"quota_set": {"instances": 0}})
    admin_sdk.network.update_quota(project.id, routers=0)
    admin_sdk.block_storage.put(f"/os-quota-sets/{project.id}", json={"quota_set": {"volumes": 0}})
    admin_sdk.load_balancer.update_quota(project.id, load_balancers=0)
    cases = [
        ("server", SERVER, 403, "instances"),
        ("router", {}, 409, "router"),
        ("volume", {"size": 1}, 413, "volumes"),
        ("loadbalancer", {"vip_subnet": "a"}, 403, "Load ?Balancer"),
    ]
    for module, options, status, quota in cases:
        message = modules.through(proxy).refuses(module, name="more", **options)
        assert re.search(rf"create {module} 'more'.* {status}: .*{quota}.*\(request req-.*quota is used up", message)
    assert [write.status for write in proxy.writes] == [case[2] for case in cases]


@pytest.mark.guard
def test_pages_of_two_are_all_read_from_the_catalogs_endpoint(modules, proxy):
    def three(kind, **options):
        return [{kind: {"name": f"{kind}{number}", **options}} for number in range(3)]

    def point_elsewhere(page):
        for link in (link for key, links in page.items() if key.endswith("_links") for link in links):
            link["href"] = re.sub(r"^\w+://[^/]+", proxy.url("placement"), link["href"])

    resources = [
        *network("a", "10.0.0.0/24"),
        *three("network"),
        *three("keypair", public_key=PUBLIC_KEY),
        *three("server_group", policy="affinity"),
        *three("server", **SERVER),
        *three("volume", size=1),
        *three("image", filename=__file__, disk_format="raw"),
        *three("loadbalancer", vip_subnet="a"),
    ]
    modules.run("topology", name="many", resources=resources)
    proxy.add(edit_json(point_elsewhere), method="GET")
    proxy.add(set_query(limit=2), method="GET", path=r"[a-z]s(/detail)?$")
    paged = modules.through(proxy)
    assert paged.check("topology", name="many", resources=resources, prune=True)["changes"] == []
    for volume_type in ("__DEFAULT__", "fast", "multiattach"):
        paged.check(
            "topology", name="more", resources=[{"volume": {"name": "b", "size": 1, "volume_type": volume_type}}]
        )
    continued = {request.service for request in proxy.requests if "marker" in request.query}
    assert continued == {"nova", "neutron", "cinder", "glance", "octavia"}


@pytest.mark.guard
def test_a_listing_starts_again_when_its_marker_is_deleted(flaky, proxy, shared_project, name):
    sdk = shared_project.sdk.network
    made = {sdk.create_router(name=name).id for number in range(3)}
    proxy.add(set_query(limit=2), path="/routers$")
    delete = call(
        lambda request: (sdk.delete_router(request.query["marker"][0]), made.remove(*request.query["marker"]))
    )
    rule = proxy.add(delete, when=lambda request: "marker" in request.query, times=1)
    assert {router["id"] for router in flaky.run("routers_info")["routers"]} == made
    assert (rule.fired, len(made)) == (1, 2)


@pytest.mark.parametrize(
    ("extension", "option", "value"),
    [("standard-attr-tag", "tags", ["a"]), ("port-security", "port_security_enabled", False)],
)
def test_without_an_extension_only_its_option_is_refused(flaky, proxy, name, extension, option, value):
    rule = proxy.add(hide_extension(extension, option), service="neutron")
    needs = f"{option} needs Neutron's extension {extension}"
    assert needs in flaky.refuses("network", name=name, **{option: value})
    assert proxy.writes == []
    resources = [*network(name, "10.0.0.0/24"), {"port": {"name": name, "network": name}}]
    flaky.run("topology", name=name, resources=resources)
    assert needs in flaky.refuses("network", name=name, **{option: value})
    assert flaky.run("network", name=name, description="new")["network"]["description"] == "new"
    assert not flaky.run("topology", name=name, resources=resources)["changed"]
    assert len(flaky.run("topology", name=name, state="absent")["changes"]) == 3  # found by their marks alone
    assert rule.fired


def test_a_cloud_without_octavia_and_cinder_serves_what_needs_neither(shared_modules, name):
    with FaultProxy(omit=["octavia", "cinder"]) as proxy:
        small = shared_modules.through(proxy)
        resources = [{"server": {"name": name, **SERVER}}]
        small.run("topology", name=name, resources=resources, prune=True)
        assert "Cinder (block-storage) has no public endpoint" in small.refuses("volume", name="a", state="absent")
        assert len(small.run("topology", name=name, state="absent")["changes"]) == 1
