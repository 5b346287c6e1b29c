"""The decisions behind running without a controller, replacing one, and maintaining hosts."""

import pytest
from ansible.errors import AnsibleFilterError
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts import hypervisors, ovn_survivor, updates
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts.health import risks
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts.host import HostError
from ansible_collections.plumbline.cloud.plugins.plugin_utils._nova_ha.layout import nova_ha_layout
from ansible_collections.plumbline.cloud.plugins.plugin_utils._nova_ha.replacement import nova_ha_replacement

from tests.unit.nova_ha.test_layout import SETTINGS, facts

DEAD = {}


def run(controllers, replaced=(), computes=None):
    return nova_ha_layout(SETTINGS | {"replaced": replaced}, controllers, computes or {})


def deployed(size=3, roster=None):
    """The hosts' facts after a run."""
    empty = {f"ctl{number}": facts(number) for number in range(1, size + 1)}
    return {host: own | {"authority": "a", "roster": roster or run(empty)["roster"]} for host, own in empty.items()}


def refusal(*arguments, function=run, **options):
    with pytest.raises(AnsibleFilterError) as raised:
        function(*arguments, **options)
    return str(raised.value)


@pytest.mark.parametrize("dead", ["ctl1", "ctl2", "ctl3"])
def test_a_dead_controller_changes_no_setting_of_the_others(dead):
    whole, without = run(deployed()), run(deployed() | {dead: DEAD})
    assert without["absent"] == [dead]
    assert dead not in (*without["present"], without["authority_host"])
    assert {key for key in whole if whole[key] != without[key]} <= {"absent", "present", "survivors", "authority_host"}


def test_a_run_needs_a_majority_and_a_record_of_the_others():
    assert run(deployed(5) | {"ctl1": DEAD, "ctl2": DEAD})["present"] == ["ctl3", "ctl4", "ctl5"]
    assert "needs most of the 3" in refusal(deployed() | {"ctl1": DEAD, "ctl2": DEAD})
    assert "addresses are unknown" in refusal({"ctl1": facts(1), "ctl2": facts(2), "ctl3": DEAD})


def test_a_first_run_that_was_cut_short_is_no_loss():
    assert run(deployed() | {"ctl2": facts(2, authority="a")})["lost"] == {}


def test_the_holders_own_address_is_refused_as_a_new_virtual_ip():
    controllers = deployed()
    controllers["ctl1"]["addresses"] |= {"192.0.2.10/24": "eth"}
    assert run(controllers)["members"]["public"]["ctl1"] == "192.0.2.1"
    slip = SETTINGS | {"vips": "192.0.2.1 10.0.0.10"}
    assert "192.0.2.1 is ctl1's own address" in refusal(slip, controllers, {}, function=nova_ha_layout)


def test_a_newer_format_is_refused():
    assert "newer release" in refusal(deployed(roster={"version": 2}))


LOSSES = {
    "has been reinstalled": ({"ctl3": facts(3)}, []),
    "no longer has the address 10.0.0.3": ({"ctl3": facts(4, authority="a")}, ["10.0.0.3", "10.0.1.3"]),
    "is not in nova_controllers": ({"ctl3": None, "ctl4": facts(4)}, ["10.0.0.3", "10.0.1.3"]),
}


@pytest.mark.parametrize("reason", LOSSES)
def test_a_lost_controller_has_to_be_named_and_is_then_lost_once(reason):
    changes, retired = LOSSES[reason]
    controllers = {host: own for host, own in (deployed() | changes).items() if own}
    assert f"ctl3 {reason}" in refusal(controllers)
    after = run(controllers, ["ctl3"])
    assert (list(after["lost"]), after["survivors"], after["roster"]["retired"]) == (
        ["ctl3"],
        ["ctl1", "ctl2"],
        retired,
    )
    # A kill may leave the new roster on any one host.
    for holder in controllers:
        written = {host: own | {"authority": "a"} for host, own in controllers.items()}
        written[holder] |= {"roster": after["roster"]}
        again = run(written, ["ctl3"])
        assert (again["lost"], again["roster"]) == ({}, after["roster"])


def test_the_name_of_a_removed_controller_is_kept_until_a_host_has_it_again():
    earlier = {key: value for key, value in run(deployed())["roster"].items() if key != "former"}
    staying = {host: own for host, own in deployed(roster=earlier).items() if host != "ctl3"}
    roster = run(staying | {"ctl4": facts(4)}, ["ctl3"])["roster"]
    assert roster["former"] == ["ctl3"]
    staying = {host: own | {"roster": roster} for host, own in staying.items()}
    assert run(staying | {"ctl5": facts(5)}, ["ctl4"])["roster"]["former"] == ["ctl3", "ctl4"]
    assert run(staying | {"ctl3": facts(3)}, ["ctl4"])["roster"]["former"] == ["ctl4"]


def test_a_named_controller_that_has_its_data_is_not_lost():
    assert run(deployed(), ["ctl3"])["lost"] == {}


def test_a_retired_address_is_shut_out_until_an_empty_host_has_it():
    forgotten = run(deployed() | {"ctl3": DEAD}, ["ctl3"])
    assert (forgotten["forgotten"], forgotten["roster"]["retired"]) == (["ctl3"], ["10.0.0.3", "10.0.1.3"])
    survivors = deployed(roster=forgotten["roster"])
    assert run(survivors | {"ctl3": DEAD}, ["ctl3"])["lost"] == {}
    for named in ([], ["ctl3"]):
        assert "ctl3 has the data of a controller" in refusal(survivors | {"ctl3": deployed()["ctl3"]}, named)
    assert run(survivors | {"ctl3": facts(3)})["roster"]["retired"] == []
    assert run(survivors | {"ctl3": facts(4)})["roster"]["retired"] == ["10.0.0.3", "10.0.1.3"]
    assert run(survivors | {"ctl3": facts(4)}, computes={"compute": facts(3)})["roster"]["retired"] == []


def test_a_member_that_was_only_renamed_or_moved_is_not_replaced_by_itself():
    controllers = deployed()
    renamed = {"ctl1": controllers["ctl1"], "ctl2": controllers["ctl2"], "other": controllers["ctl3"]}
    assert "other has the data of a controller" in refusal(renamed, ["ctl3"])
    moved = controllers["ctl3"] | {"addresses": facts(4)["addresses"]}
    assert "ctl3 has the data of a controller" in refusal(controllers | {"ctl3": moved}, ["ctl3"])


def backend(host, status, check):
    return {"service": "nova-api", "host": host, "status": status, "check": check}


def health(**changes):
    return {
        "database": {"synced": True, "members": 2},
        "queue": {"members": 3, "running": 2, "critical": False},
        "ovn": {"nb": {"connected": True, "members": 3}, "sb": {"connected": True, "members": 3}},
        "backends": [backend("ctl1", "UP", "L7OK"), backend("ctl3", "DOWN", "* L4TOUT")],
        "images": {"missing": []},
        "errors": {},
    } | changes


def plan(first=None, second=None, force=False):
    layout = run(deployed() | {"ctl3": DEAD}, ["ctl3"])
    return nova_ha_replacement(layout, {"ctl1": health(**first or {}), "ctl2": health(**second or {})}, force)


def test_force_starts_nothing_anew_that_works():
    found = plan(force=True)
    assert not any(found[key] for key in ("losses", "starts_database", "empties_queue", "ovn_founder"))
    assert plan({"database": None, "queue": None, "images": {"missing": ["a.1"]}})["queue_host"] == "ctl2"


@pytest.mark.parametrize(
    "alive",
    [
        {"backends": [backend("ctl3", "DOWN", "* L7STS")]},
        {"database": {"synced": True, "members": 3}},
        {"queue": {"members": 3, "running": 3}},
    ],
)
def test_force_does_not_forget_a_host_that_is_alive(alive):
    assert "so it is not dead" in refusal(alive, force=True, function=plan)


@pytest.mark.parametrize(
    ("state", "loss"),
    [
        ({"database": {"synced": False, "members": 0}}, "whatever ctl3 wrote"),
        ({"queue": None}, "the queue's messages"),
        ({"queue": {"members": 1, "running": 1}}, "the queue's messages"),
        ({"images": {"missing": ["a.1"]}}, "the images a,"),
        ({"images": None}, "none can list"),
    ],
)
def test_a_loss_is_named_and_needs_force(state, loss):
    assert loss in refusal(state, state, function=plan)
    assert loss in plan(state, state, force=True)["losses"][0]


def test_a_failed_reading_is_not_taken_for_a_lost_majority():
    running = {"queue": None, "units": {"rabbitmq-server": "active"}}
    paused, slow = (running | {"errors": {"queue": text}} for text in ("`rabbitmqctl cluster_status` ended", "timeout"))
    assert plan(paused, paused, force=True)["empties_queue"]
    for state in (slow, {"database": None, "errors": {"database": "refused"}}):
        assert "cannot tell" in refusal(state, state, force=True, function=plan)


def test_a_rerun_of_a_forced_start_does_not_count_on_the_apis():
    layout = run(deployed(), ["ctl3"])
    for status, serves in (("UP", True), ("DOWN", False)):
        healths = {"ctl1": health(database=None, backends=[backend("ctl1", status, "L7STS")])}
        found = nova_ha_replacement(layout, healths, force=False)
        assert found.keys() == plan().keys()
        assert (found.pop("serves"), any(found.values())) == (serves, False)


def test_half_or_less_of_ovn_makes_a_new_cluster_and_nothing_is_made_from_nothing():
    layout = run(deployed() | {"ctl1": facts(1), "ctl3": DEAD}, ["ctl1", "ctl3"])
    alone = health(database=None, queue=None, backends=None)
    assert nova_ha_replacement(layout, {"ctl2": alone}, force=True)["ovn_founder"] == "ctl2"
    assert "Restore a backup" in refusal(layout, {}, force=True, function=nova_ha_replacement)


def test_no_cluster_starts_anew_behind_the_back_of_a_member_that_may_return():
    layout = run(deployed(5) | {"ctl4": DEAD, "ctl5": DEAD}, ["ctl5"])
    healths = dict.fromkeys(layout["survivors"], health(queue=None, backends=None))
    assert "must be named as lost" in refusal(layout, healths, force=True, function=nova_ha_replacement)


def test_a_leftover_member_is_a_risk():
    whole = health(database={"members": 3})
    assert not list(risks(whole, 3))
    assert len(list(risks(whole | {"queue": {"members": 4, "critical": True}}, 3))) == 2


def test_ovns_members_are_found_by_their_whole_address():
    status = """Address: ssl:10.0.0.1:6643
Servers:
    a1b2 (a1b2 at ssl:10.0.0.1:6643) (self) next_index=2 match_index=9
    c3d4 (c3d4 at ssl:10.0.0.3:6643) next_index=10 match_index=9 last msg 90 ms ago
    e5f6 (e5f6 at ssl:10.0.0.30:6643)
    0708 (0708 at ssl:10.0.0.3:6643)
"""
    assert ovn_survivor.members_at(status, ["10.0.0.3"]) == ["c3d4", "0708"]
    with pytest.raises(HostError):
        ovn_survivor.members_at("Status: joining cluster", ["10.0.0.3"])


def test_only_a_new_major_version_is_another_release():
    found = updates.parse_simulation(
        "Inst python3-nova [2:31.0.0-6] (2:31.0.1-1~deb13u1 Debian:13.2/stable [all]) []\n"
        "Inst base-files:amd64 [13.8+deb13u1] (14 Debian:14/stable [amd64])\n"
        "Inst linux-image-6.12.9-amd64 (6.12.9-1 Debian:13.2/stable [amd64])\n"
        "Conf python3-nova (2:31.0.1-1~deb13u1 Debian:13.2/stable [all])\n"
    )
    assert [(one.package, one.changes_release(1)) for one in found] == [
        ("python3-nova", False),
        ("base-files", True),
        ("linux-image-6.12.9-amd64", False),
    ]
    assert updates.Update("rabbitmq-server", "4.0.5-6", "4.1.0-1").changes_release(2)
    assert not updates.Update("mariadb-server", "1:11.8.3-0", "1:11.8.10+ds-0").changes_release(2)


def test_the_updates_that_apt_keeps_back_are_named():
    upgraded = "The following packages will be upgraded:\n  zlib1g\n"
    kept = "The following packages have been kept back:\n  haproxy libssl3t64\n  sudo\n"
    assert updates.kept_back(kept + upgraded) == ["haproxy", "libssl3t64", "sudo"]
    assert updates.kept_back(upgraded) == []


@pytest.mark.parametrize(
    ("mapping", "expected"),
    [
        ("r-xp 00003000 08:01 7   /usr/lib/x86_64-linux-gnu/libz.so.1.3.1 (deleted)", True),
        ("r-xp 00003000 08:01 7   /usr/lib/x86_64-linux-gnu/libz.so.1.3.1", False),
        ("r--p 00000000 08:01 7   /usr/lib/locale/locale-archive (deleted)", False),
        ("r-xp 00000000 00:01 7   /memfd:vmem (deleted)", False),
    ],
)
def test_only_replaced_code_asks_for_a_reboot(mapping, expected):
    assert updates.maps_replaced_code(f"7f00-7f10 {mapping}\n") == expected


def server(status, power, task=None):
    return {"id": "1", "name": status, "status": status, "OS-EXT-STS:power_state": power, "OS-EXT-STS:task_state": task}


def test_every_guest_that_runs_or_may_soon_is_migrated_or_refused():
    moving = [server("ACTIVE", 1), server("PAUSED", 3), server("BUILD", 0), server("SHUTOFF", 4, "powering-on")]
    resting = [server("SHUTOFF", 4), server("SUSPENDED", 4), server("ERROR", 0)]
    assert hypervisors.to_migrate("one", moving + resting) == moving
    for status in ("ERROR", "RESCUE", "VERIFY_RESIZE"):
        with pytest.raises(HostError, match=status):
            hypervisors.to_migrate("one", [server(status, 1)])


def test_a_hypervisor_that_an_interrupted_run_has_disabled_does_not_keep_the_rerun_from_starting():
    ours = {"status": "disabled", "state": "down", "disabled_reason": "Under maintenance by plumbline.cloud"}
    assert hypervisors.takes_guests(ours, foreseeing=True)
    assert not hypervisors.takes_guests(ours, foreseeing=False)
    assert not hypervisors.takes_guests(ours | {"state": "up", "disabled_reason": "bad disk"}, foreseeing=True)
    assert hypervisors.takes_guests({"status": "enabled", "state": "up"}, foreseeing=False)


def test_servers_are_evacuated_only_when_allowed_and_all_can_be():
    hypervisors.check_evacuation("one", [], allowed=False)
    hypervisors.check_evacuation("one", [server("ACTIVE", 1), server("ERROR", 0)], allowed=True)
    with pytest.raises(HostError, match="loses what is on its local disks"):
        hypervisors.check_evacuation("one", [server("SHUTOFF", 4)], allowed=False)
    with pytest.raises(HostError, match="in PAUSED"):
        hypervisors.check_evacuation("one", [server("ACTIVE", 1), server("PAUSED", 3)], allowed=True)
