"""A server in a cell that Nova cannot reach is not absent."""

import uuid

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import ServiceError
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.run_cache import RunCache
from ansible_collections.plumbline.cloud.plugins.plugin_utils._inventory.servers import Selection, read_servers

from tests.support import faults
from tests.support.servers import TINY

STUB = {"id": str(uuid.uuid4()), "status": "UNKNOWN", "links": []}  # all that Nova tells of such a server


def cell_is_down(request, forward):
    """As Nova does, shows the stub only in a listing without filters."""
    stubs = [] if request.query.keys() - {"all_tenants"} else [STUB]
    return faults.edit_json(lambda page: page["servers"].extend(stubs))(request, forward)


@pytest.mark.parametrize(
    ("module", "options"),
    [
        ("server", {**TINY, "nics": []}),
        ("server", {"state": "absent"}),
        ("machine_pool", {"cluster": "prod", "replicas": 1, "template": TINY | {"nics": []}}),
    ],
)
def test_no_listing_passes_over_it(shared_modules, proxy, module, options):
    proxy.add(cell_is_down, service="nova", method="GET", path="/servers(/detail)?$")
    assert "cannot reach one of its cells" in shared_modules.through(proxy).refuses(module, name="web", **options)
    assert proxy.writes == []


@pytest.mark.parametrize("filters", [{}, {"tags": ["live"]}, {"name": "web"}], ids=["all", "tags", "name"])
def test_no_inventory_passes_over_it(shared_modules, proxy, filters):
    proxy.add(cell_is_down, service="nova", method="GET", path="/servers(/detail)?$")
    selection = Selection(all_projects=False, expand_hostvars=False, server_filters=filters, timeout=30)
    with pytest.raises(ServiceError, match="cannot reach one of its cells"):
        read_servers({"cloud": shared_modules.through(proxy).cloud}, selection, RunCache())


def with_full_first_page(request, forward):
    """Nova has no room for stubs there, and shows none on later pages."""
    link = {"rel": "next", "href": f"http://nova.test/servers?marker={STUB['id']}"}
    if "marker" in request.query:
        return faults.answer(200, {"servers": []})(request, forward)
    return faults.edit_json(lambda page: page.update(servers_links=[link]))(request, forward)


@pytest.mark.parametrize("listing", [with_full_first_page, faults.cap_microversion("2.60")], ids=["large", "old"])
@pytest.mark.parametrize("module", ["server", "topology"])
def test_a_listing_without_stubs_proves_no_absence(project, modules, proxy, listing, module):
    server = {"name": "web", **TINY, "nics": []}
    task = server if module == "server" else {"name": "shop", "resources": [{"server": server}]}
    proxy.add(listing, service="nova", method="GET", path="/servers(/detail)?$|^(/v2.1)?/?$")
    watched = modules.through(proxy)
    assert watched.check(module, **task)["changed"]

    proxy.add(faults.answer(500, {"computeFault": {"message": "DBConnectionError"}}), path="/os-simple-tenant-usage")
    assert "cannot reach one of its cells" in watched.refuses(module, **task)
    assert list(project.sdk.compute.servers()) == []


def test_without_the_usage_report_a_port_gives_its_server_away(project, modules, proxy):
    network = project.sdk.network.create_network(name="net")
    project.sdk.network.create_port(network_id=network.id, device_id=STUB["id"], device_owner="compute:nova")
    proxy.add(faults.cap_microversion("2.60"), service="nova", method="GET", path="^(/v2.1)?/?$")
    proxy.add(faults.answer(403, {"forbidden": {"message": "Policy doesn't allow it"}}), path="/os-simple-tenant-usage")
    watched, server = modules.through(proxy), {"name": "web", **TINY, "nics": []}
    assert watched.check("server", **server)["changed"]  # Nova says that the port's server is gone

    proxy.add(faults.answer(500, {"computeFault": {"message": "DBConnectionError"}}), service="nova", path=STUB["id"])
    assert "cannot reach one of its cells" in watched.refuses("server", **server)
    assert proxy.writes == []


def test_asking_by_id_names_the_cause(shared_modules, proxy):
    proxy.add(faults.answer(200, {"server": STUB}), service="nova", path=STUB["id"])
    message = shared_modules.through(proxy).refuses("server", name=STUB["id"], state="absent")
    assert "cannot reach one of its cells" in message
