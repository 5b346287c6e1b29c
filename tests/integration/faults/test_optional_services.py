"""An audit of a cloud with Heat, Magnum and Manila, while one of them is slow, down, closed to the user or too old."""

import threading

import pytest

from tests.support import faults

SERVICES = {"heat": "stack", "magnum": "coe_cluster_template", "manila": "share_network"}
LISTINGS = {"heat": "/stacks$", "magnum": "/clustertemplates$", "manila": "/share-networks/detail$"}
TOPOLOGY = {"name": "shop", "resources": [{"network": {"name": "shop"}}]}

pytestmark = [pytest.mark.exhaustive, pytest.mark.usefixtures(*SERVICES, "short_pauses")]


@pytest.fixture(scope="module")
def deployed(shared_modules):
    shared_modules.run("topology", **TOPOLOGY)
    shared_modules.run("network", name="shop", description="by hand")
    return shared_modules


def audit(modules):
    """Whatever the other services do, the change in Neutron is reported."""
    result = modules.attempt("topology", audit=True, report_unmanaged=True, timeout=30, **TOPOLOGY)
    assert [list(one["fields"]) for one in result["undeclared"]] == [["description"]]
    return result


def unchecked_kinds(result):
    return {one["kind"] for one in result["unchecked"] if not one.get("field")}


def test_the_services_are_asked_at_the_same_time(deployed, proxy):
    """Each listing is held back until all three have been asked for."""
    all_asked = threading.Barrier(len(SERVICES), timeout=20)
    hold = faults.call(lambda request: all_asked.wait())
    rules = [proxy.add(hold, service=service, path=path, times=1) for service, path in LISTINGS.items()]
    result = audit(deployed.through(proxy))
    assert ([rule.fired for rule in rules], all_asked.broken) == ([1, 1, 1], False)
    assert (result.get("msg"), unchecked_kinds(result)) == (None, set())


@pytest.mark.parametrize("service", SERVICES)
def test_a_service_that_is_down_is_an_error(deployed, proxy, service):
    proxy.add(faults.answer(500), service=service)
    result = audit(deployed.through(proxy))
    assert result["failed"]
    assert all(service in error.lower() for error in result["msg"].splitlines())


@pytest.mark.parametrize("service", SERVICES)
def test_a_service_that_refuses_the_user_is_unchecked(deployed, proxy, service):
    proxy.add(faults.answer(403), service=service, path="/(stacks|cluster|share)")
    result = audit(deployed.through(proxy))
    assert (result.get("msg"), unchecked_kinds(result) & set(SERVICES.values())) == (None, {SERVICES[service]})


def test_a_manila_that_is_too_old_is_unchecked(deployed, proxy):
    def as_stein(document):
        for version in document.get("versions", ()):
            version["version"] = "2.49"

    proxy.add(faults.edit_json(as_stein), service="manila")
    result = audit(deployed.through(proxy))
    assert (result.get("msg"), "share" in unchecked_kinds(result)) == (None, True)
