"""Routers under routes and floating IPs, on dual-stack networks, and among several external networks."""

import pytest

from tests.support import faults
from tests.support.scenario import network

pytestmark = pytest.mark.exhaustive

SLAAC = {"ipv6_ra_mode": "slaac", "ipv6_address_mode": "slaac"}
ROUTE = {"destination": "192.0.2.0/24", "nexthop": "10.0.0.99"}


@pytest.fixture(scope="module")
def tasks(shared_modules, shared_project):
    """With a second external network, "outer", which no other project can use."""
    outer = shared_modules.run_all(
        {"network": {"name": "outer"}},
        {"subnet": {"name": "outer1", "network": "outer", "cidr": "198.51.100.0/25"}},
        {"subnet": {"name": "outer2", "network": "outer", "cidr": "198.51.100.128/25"}},
        {"subnet": {"name": "outer6", "network": "outer", "cidr": "2001:db8:f::/64", **SLAAC}},
    )[0]
    shared_project.sdk.network.create_rbac_policy(
        action="access_as_external", object_type="network", object_id=outer["id"], target_project_id=shared_project.id
    )
    return shared_modules


def addresses(project, router):
    ports = project.sdk.network.ports(device_id=router["id"], device_owner="network:router_interface")
    return sorted(address["ip_address"] for port in ports for address in port.fixed_ips)


def test_a_router_follows_the_gateway_address_unless_that_cuts_something_off(tasks, shared_project, proxy):
    moved = {"name": "a", "gateway_ip": "10.0.0.254", "allocation_pools": [{"start": "10.0.0.10", "end": "10.0.0.200"}]}
    tasks.run_all(*network("a", "10.0.0.0/24"), {"port": {"name": "a", "network": "a", "fixed_ips": ["10.0.0.50"]}})
    router = tasks.run("router", name="a", network="public", interfaces=["a"])
    assert "in the allocation pool" in tasks.is_blocked("subnet", name="a", gateway_ip="10.0.0.254")
    assert "router 'a'" in tasks.is_blocked("subnet", name="a", disable_gateway_ip=True)

    refusal = faults.answer(403, {"NeutronError": {"message": "No"}})
    for path, left in (("/subnets/", ["10.0.0.1"]), ("/add_router_interface", [])):
        proxy.add(refusal, method="PUT", path=path, times=1)
        assert tasks.through(proxy).attempt("subnet", **moved)["failed"]
        assert addresses(shared_project, router) == left
    assert tasks.run("subnet", **moved)["subnet"]["gateway_ip"] == "10.0.0.254"
    assert addresses(shared_project, router) == ["10.0.0.254"]

    tasks.run_all({"router": {"name": "a", "routes": [ROUTE]}}, {"floating_ip": {"port": "a"}})
    message = tasks.is_blocked("subnet", name="a", gateway_ip="10.0.0.253")
    assert ("serves the floating IP" in message, "via 10.0.0.99" in message) == (True, True)
    assert "through the gateway" in tasks.is_blocked("router", name="a", network="outer")
    message = tasks.is_blocked("router", name="a", interfaces=[])
    assert ("through an interface" in message, "via 10.0.0.99 leaves by subnet 'a'" in message) == (True, True)

    tasks.run("floating_ip", port="a", state="absent")
    rejoined = tasks.run("router", name="a", interfaces=[{"subnet": "a", "portip": "10.0.0.2"}], routes=[ROUTE])
    assert (addresses(shared_project, router), rejoined["router"]["routes"]) == (["10.0.0.2"], [ROUTE])


def test_a_route_comes_off_and_goes_back_while_its_subnet_is_replaced(tasks):
    def stack(cidr, **routes):
        subnet = {"name": "b", "network": "b", "cidr": cidr, "allow_replace": True}
        router = {"name": "b", "interfaces": ["b"], **routes}
        return {"name": "b", "resources": [{"network": {"name": "b"}}, {"subnet": subnet}, {"router": router}]}

    tasks.run("topology", **stack("10.0.0.0/24", routes=[ROUTE]))
    assert "List it in `routes`" in tasks.is_blocked("topology", **stack("10.0.0.0/23"))
    widened = tasks.run("topology", **stack("10.0.0.0/23", routes=[ROUTE]))
    assert widened["resources"]["router"]["b"]["routes"] == [ROUTE]
    assert not tasks.run("topology", **stack("10.0.0.0/23", routes=[ROUTE]))["changed"]


def test_a_gateway_changes_along_with_the_routes_that_leave_by_it(tasks, shared_project):
    gateway = tasks.run("router", name="c", network="outer")["router"]["external_gateway_info"]
    (ipv4,) = (one for one in gateway["external_fixed_ips"] if "." in one["ip_address"])
    chosen = shared_project.sdk.network.get_subnet(ipv4["subnet_id"])
    tasks.run("router", name="c", routes=[ROUTE | {"nexthop": chosen.gateway_ip}])
    assert "leaves by the gateway" in tasks.is_blocked("router", name="c", network=False)
    assert "router 'c'" in tasks.is_blocked("network", name="outer", external=False)
    routes = [ROUTE | {"nexthop": "198.18.0.1"}]
    assert tasks.run("router", name="c", network="public", routes=routes)["router"]["routes"] == routes


def test_autoconfigured_addresses_join_no_subnet_and_are_no_drift(tasks, admin_modules, shared_project):
    def converge(*interfaces):
        """Only admins may choose the gateway's addresses."""
        router = {"name": "d", "network": "outer", "external_fixed_ips": [{"subnet": "outer2"}]}
        return admin_modules.run("router", **router, project=shared_project.id, interfaces=list(interfaces))

    tasks.run_all(
        *network("d", "10.0.4.0/24"), {"subnet": {"name": "d6", "network": "d", "cidr": "2001:db8:d::/64", **SLAAC}}
    )
    ipv4, ipv6 = {"subnet": "d", "portip": "10.0.4.9"}, {"subnet": "d6", "portip": "2001:db8:d::9"}
    made = converge(ipv4)
    assert addresses(shared_project, made) == ["10.0.4.9"]
    assert len(made["router"]["external_gateway_info"]["external_fixed_ips"]) == 2
    assert [converge(ipv4, ipv6)["changed"] for attempt in (1, 2)] == [True, False]
    converge(ipv4, ipv6 | {"portip": "2001:db8:d::a"})
    assert addresses(shared_project, made) == ["10.0.4.9", "2001:db8:d::a"]


def test_a_rival_may_make_the_same_change_of_interfaces(tasks, shared_project, proxy):
    tasks.run_all(*network("e", "10.0.5.0/24"), *network("f", "10.0.6.0/24"))
    router = tasks.run("router", name="e", interfaces=["e"])
    proxy.add(lambda request, forward: forward(request) and forward(request), path="_router_interface$")
    tasks.through(proxy).run("router", name="e", interfaces=["f"])
    assert addresses(shared_project, router) == ["10.0.6.1"]
    assert [write.status >= 400 for write in proxy.writes] == [True, True]


def test_a_floating_ip_comes_from_the_network_that_its_router_leads_to(tasks):
    resources = [
        entry
        for name, outside in (("g", "public"), ("h", "outer"))
        for entry in (
            *network(name, "10.0.7.0/24"),
            {"router": {"name": name, "network": outside, "interfaces": [name]}},
            {"port": {"name": name, "network": name}},
            {"floating_ip": {"port": name}},
        )
    ]
    made = tasks.run("topology", name="g", resources=resources)["resources"]["floating_ip"]
    assert [made[name]["floating_ip_address"].split(".")[1] for name in "gh"] == ["18", "51"]
    assert "'outer', 'public'" in tasks.refuses("floating_ip", name="nowhere")


def test_a_floating_ip_comes_from_the_subnet_that_is_named(tasks, shared_project, proxy):
    def last_number(**options):
        return int(tasks.run("floating_ip", name="picked", **options)["floating_ip"]["floating_ip_address"][11:])

    neutron = shared_project.sdk.network
    first = neutron.find_subnet("outer1")
    neutron.create_ip(floating_network_id=first.network_id, subnet_id=first.id)
    assert last_number(subnet="outer2", reuse=True) > 128
    assert not tasks.run("floating_ip", name="picked", network="outer", subnet="outer2")["changed"]
    assert "subnet is 'outer2' but should be 'outer1'" in tasks.refuses("floating_ip", name="picked", subnet="outer1")
    assert last_number(subnet="outer1", allow_replace=True) < 128
    assert "IPv4 only" in tasks.refuses("floating_ip", name="other", subnet="outer6")

    proxy.add(faults.answer(404, {"NeutronError": {"message": "Hidden"}}), path="/subnets/")
    proxy.add(faults.answer(200, {"subnets": []}), path="/subnets$")
    blind = [tasks.through(proxy).run("floating_ip", name="blind", subnet=first.id) for attempt in (1, 2)]
    assert [result["changed"] for result in blind] == [True, False]
    assert int(blind[0]["floating_ip"]["floating_ip_address"][11:]) < 128


def addresses_of(project, router):
    ports = project.sdk.network.ports(device_id=project.sdk.network.find_router(router).id)
    return sorted(address["ip_address"] for port in ports for address in port.fixed_ips)


@pytest.mark.parametrize(
    "joining",
    [
        {"router": {"name": "own", "interfaces": ["a"]}},
        {"router_interface": {"router": "edge", "subnet": "a"}},
    ],
    ids=lambda entry: next(iter(entry)),
)
def test_a_subnet_that_was_moved_by_hand_stops_the_run_or_comes_back(modules, project, proxy, joining):
    home = "own" if "router" in joining else "edge"
    modules.run("router", name="edge")
    stack = {"name": "shop", "resources": [*network("a", "10.0.0.0/24"), joining]}
    modules.run("topology", **stack)
    modules.run("router_interface", router=home, subnet="a", state="absent")
    modules.run("router", name="hand", interfaces=["a"])

    assert "10.0.0.1 in subnet 'a' is in use by router 'hand'" in modules.is_blocked("topology", **stack)
    ((kind, options),) = joining.items()
    assert "router 'hand'" in modules.is_blocked(kind, **options)

    # Without an order between the two routers, this delay would let the attachment come first.
    proxy.add(faults.delay(1), path="/remove_router_interface$")
    modules.through(proxy).run("topology", **stack, exact=True)
    assert (addresses_of(project, home), addresses_of(project, "hand")) == (["10.0.0.1"], [])


def test_a_subnet_stays_on_a_stray_router_that_serves_a_floating_ip(modules):
    stack = {"name": "shop", "resources": [*network("a", "10.0.0.0/24"), {"port": {"name": "a", "network": "a"}}]}
    modules.run("topology", **stack)
    modules.run("router", name="hand", network="public", interfaces=["a"])
    modules.run("floating_ip", port="a")
    stack["resources"].append({"router": {"name": "own", "interfaces": ["a"]}})
    message = modules.is_blocked("topology", **stack, exact=True, audit_ignore=["floating_ip.*"])
    assert "router 'hand' has to change first, but it serves the floating IP" in message


def test_entries_pass_a_subnet_on_unless_neutron_would_refuse(modules, project, proxy):
    def stack(first, second):
        routers = [{"router": {"name": name, "interfaces": one}} for name, one in (("x", first), ("y", second))]
        subnets = [*network("a", "10.0.0.0/24"), *network("b", "10.0.1.0/24"), *network("wide", "10.0.0.0/16")]
        return {"name": "shop", "resources": [*subnets, *routers]}

    assert "'x' is to have the same address in subnet 'a'" in modules.is_blocked("topology", **stack(["a"], ["a"]))
    modules.run("topology", **stack(["a"], ["b"]))
    assert "is in use by router 'x'" in modules.is_blocked("topology", **stack(["b"], ["a"]))
    assert "is in use by router 'y'" in modules.is_blocked("topology", **stack(["a", "b"], ["b"]))
    assert "overlaps subnet 'a'" in modules.is_blocked("topology", **stack(["a", "wide"], ["b"]))
    assert "overlaps subnet 'a'" in modules.is_blocked("router_interface", router="x", subnet="wide")

    modules.run("port", name="taken", network="a", fixed_ips=["10.0.0.9"])
    for router in "xy":
        assert "port 'taken'" in modules.is_blocked("router_interface", router=router, subnet="a", portip="10.0.0.9")

    proxy.add(faults.delay(1), path="/remove_router_interface$")
    modules.through(proxy).run("topology", **stack(["a", "b"], []))
    assert (addresses_of(project, "x"), addresses_of(project, "y")) == (["10.0.0.1", "10.0.1.1"], [])
