"""Nova's services, hypervisors and Placement's traits. No test here writes to a host that runs servers."""

import pytest

from tests.lab.layout import COMPUTES
from tests.support import faults
from tests.support.back_ends import retired_compute_host
from tests.support.servers import TINY

pytestmark = pytest.mark.exhaustive


@pytest.fixture
def service(project):
    with retired_compute_host(f"retired-{project.name}") as host:
        yield {"host": host, "binary": "nova-compute"}


def state(admin_sdk, service):
    return [(one.status, one.disabled_reason, one.is_forced_down) for one in admin_sdk.compute.services(**service)]


def test_a_service_is_disabled_forced_down_enabled_and_deleted(admin_modules, admin_sdk, service, proxy):
    modules = admin_modules.through(proxy)
    for options, expected in (
        ({"status": "disabled", "disabled_reason": "new disks"}, [("disabled", "new disks", False)]),
        ({"status": "disabled", "disabled_reason": "new fans"}, [("disabled", "new fans", False)]),
        ({"is_forced_down": True}, [("disabled", "new fans", True)]),
        ({"status": "enabled", "disabled_reason": "unused", "forced_down": False}, [("enabled", None, False)]),
        ({"state": "absent"}, []),
    ):
        written = len(proxy.writes)
        plan = modules.check("compute_service", **service, **options)
        assert (plan["changed"], len(proxy.writes)) == (True, written)
        result = modules.run("compute_service", **service, **options)
        assert result["diff"] == plan["diff"]
        assert state(admin_sdk, service) == expected
        assert [one["status"] for one in result["compute_services"]] == [one[0] for one in expected]
        assert not modules.run("compute_service", **service, **options)["changed"]
        assert len(proxy.writes) == written + 1


def test_what_a_task_omits_stays(admin_modules, admin_sdk, service):
    admin_modules.run("compute_service", **service, status="disabled", disabled_reason="new disks")
    assert not admin_modules.run("compute_service", **service, status="disabled")["changed"]
    assert not admin_modules.run("compute_service", **service)["changed"]
    assert "stays disabled without `status: enabled`" in admin_modules.warnings[-1]
    assert "needs `status: disabled`" in admin_modules.refuses("compute_service", **service, disabled_reason="other")
    assert state(admin_sdk, service) == [("disabled", "new disks", False)]


def test_a_service_that_is_not_known_is_an_error(admin_modules, service, proxy):
    message = admin_modules.refuses("compute_service", **service | {"host": service["host"] + "x"}, status="disabled")
    assert f"Did you mean '{service['host']}'?" in message
    proxy.add(faults.answer(200, {"services": [service | {"status": "UNKNOWN"}]}), path="/os-services")
    assert "cannot reach the cell" in admin_modules.through(proxy).refuses("compute_service", **service, state="absent")


@pytest.mark.guard
def test_a_host_with_servers_keeps_its_service(admin_modules, admin_sdk, proxy):
    server = admin_modules.run("server", name="db", nics=[], **TINY)
    host = admin_sdk.compute.get_server(server["id"]).compute_host
    proxy.add(faults.answer(400, {"message": "A test must not delete this."}), write=True)
    message = admin_modules.through(proxy).refuses("compute_service", host=host, binary="nova-compute", state="absent")
    assert "its host has servers" in message
    assert proxy.writes == []


def test_services_and_hypervisors_are_listed(admin_modules):
    (service,) = admin_modules.run("compute_service_info", host=COMPUTES[0], binary="nova-compute")["compute_services"]
    assert (service["host"], service["status"], service["is_forced_down"]) == (COMPUTES[0], "enabled", False)
    assert {one["host"] for one in admin_modules.run("hypervisor_info")["hypervisors"]} == set(COMPUTES)
    (hypervisor,) = admin_modules.run("hypervisor_info", host=COMPUTES[0], filters={"state": "up"})["hypervisors"]
    assert hypervisor["vcpus"] > 0
    assert admin_modules.run("hypervisor_info", name=hypervisor["name"])["hypervisors"][0]["id"] == hypervisor["id"]
    (back_end,) = admin_modules.run("volume_service_info", binary="cinder-volume")["volume_services"]
    on_host = admin_modules.run("volume_service_info", host=back_end["host"].partition("@")[0])["volume_services"]
    assert {"cinder-volume", "cinder-scheduler"} <= {one["binary"] for one in on_host}


def test_a_trait_that_is_standard_or_in_use_stays(admin_modules, admin_sdk, project):
    assert not admin_modules.run("trait", id="HW_CPU_X86_AVX")["changed"]
    assert "standard trait" in admin_modules.keeps("trait", id="HW_CPU_X86_AVX")
    name, placement = f"CUSTOM_{project.id.upper()}", admin_sdk.placement
    stack = {"name": "traits", "prune": True}
    admin_modules.run("topology", **stack, resources=[{"trait": {"id": name}}])
    provider = placement.create_resource_provider(name=project.name)
    try:
        body = {"traits": [name], "resource_provider_generation": 0}
        placement.put(f"/resource_providers/{provider.id}/traits", json=body, microversion="1.6", raise_exc=True)
        assert "a resource provider has it" in admin_modules.keeps("trait", id=name)
    finally:
        placement.delete_resource_provider(provider)
    pruned = admin_modules.run("topology", **stack, resources=[{"security_group": {"name": "other"}}])
    assert ("trait", "delete") in [(one["kind"], one["action"]) for one in pruned["changes"]]
