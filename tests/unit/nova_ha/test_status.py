"""The verdict on what the hosts say of themselves."""

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts import reporters
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts.health import faults, obstacles
from ansible_collections.plumbline.cloud.plugins.plugin_utils._nova_ha import status
from hypothesis import given, settings
from hypothesis import strategies as st

VIP, GIB, DAY = "192.0.2.10", 2**30, 86400
UNITS = ["mariadb", "galera-agent", "rabbitmq-server", "ovn-northd", "keepalived", "nova-conductor", "glance-replicas"]


def controller(name, names, down):
    up = [other for other in names if other not in down]
    leads = name == up[0]
    member = {"connected": len(up) > len(names) // 2, "leader": leads, "members": len(names)}
    return {
        "units": dict.fromkeys([*UNITS, "nova-backup.timer"], "active") | {"nova-backup": "inactive"},
        "addresses": [VIP] if leads else [],
        "restoring": False,
        "errors": {},
        "fit": True,
        "database": {"synced": member["connected"], "writer": leads, "members": len(up)},
        "queue": {"members": len(names), "running": len(up), "troubles": [], "critical": False},
        "ovn": {"nb": dict(member), "sb": dict(member)},
        "backends": [
            {"service": "nova-api", "host": other, "status": "UP" if other in up else "DOWN"}
            | {"check": "* L7OK", "is_own": other == name}
            for other in names
        ],
        "reporters": [
            {"name": service, "host": other, "up": other in up, "enabled": True, "in_maintenance": False}
            for service in ("nova-conductor", "nova-scheduler", "nova-compute")
            for other in names
        ],
        "images": {"missing": []},
        "disks": [{"path": "/", "free": 50 * GIB, "size": 100 * GIB}],
        "certificates": {"virtual IPs": 60, "host": 3000},
        "clock": {"synchronized": True},
        "backups": {"copy": 3600, "name": "2030-01-01T000000Z", "fetched": DAY, "timer": 30 * DAY},
    }


def hosts(size=3, down=()):
    names = [f"ctl{number}" for number in range(1, size + 1)]
    return {name: None if name in down else controller(name, names, down) for name in names}


def judge(controllers, clocks=None):
    unread = {name: "it is unreachable" for name, health in controllers.items() if not health}
    return status.judge(status.Cloud(controllers, {}, unread, [VIP], clocks or {}, 1, 8))


def test_a_healthy_cloud_fits_one_screen():
    report = judge(hosts())
    assert (report["status"], report["problems"]) == ("healthy", [])
    lines = list(status.screen(report))
    assert len(lines) <= 24
    assert f"addresses     healthy   {VIP} on ctl1" in lines
    assert not list(faults(hosts()["ctl1"]))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.sampled_from([1, 3, 5, 7]), st.sets(st.integers(1, 7)))
def test_at_risk_means_that_one_more_failure_is_an_outage(size, numbers):
    down = {f"ctl{number}" for number in numbers if number <= size}
    next_to_fail = set(hosts(size)) - down
    after = {judge(hosts(size, down | {name}))["status"] for name in next_to_fail}
    now = judge(hosts(size, down))["status"]
    assert (now == "outage") == (len(down) > size // 2)
    assert now == "outage" or (now == "at_risk") == ("outage" in after)
    assert now != "healthy" or not down


def on(*names, **parts):
    def change(controllers):
        for name in names:
            for part, value in parts.items():
                controllers[name][part] = controllers[name][part] | value if isinstance(value, dict) else value

    return change


ALL = ("ctl1", "ctl2", "ctl3")


@pytest.mark.parametrize(
    ("change", "expected", "words"),
    [
        (on("ctl2", units={"nova-conductor": "inactive"}), "degraded", "ctl2 does not run nova-conductor"),
        (on("ctl2", "ctl3", units={"nova-conductor": "failed"}), "at_risk", "nova-conductor: 1 of 3"),
        (on("ctl2", "ctl3", units={"keepalived": "inactive"}), "at_risk", "can hold them: 1 of 3"),
        (on("ctl2", units={"nova-backup": "failed"}), "degraded", "last run of nova-backup on ctl2 failed"),
        (on("ctl2", addresses=[VIP]), "outage", "has 2 holders"),
        (on("ctl3", database={"synced": False}), "at_risk", "members in step: 2 of 3"),
        (on("ctl3", database=None, errors={"database": "refused"}), "at_risk", "ctl3: refused"),
        (on(*ALL, queue={"members": 4}), "at_risk", "members in the cluster: 3 of 4"),
        (on("ctl1", queue={"critical": True}), "at_risk", "without ctl1"),
        (on("ctl1", queue={"troubles": ["a disk alarm"]}), "outage", "a disk alarm"),
        (on("ctl1", images={"missing": ["abc.1"]}), "degraded", "copies of abc: 2 of 3"),
        (on("ctl1", "ctl2", images={"missing": ["abc.1"]}), "at_risk", "copies of abc: 1 of 3"),
        (on(*ALL, reporters=None), "outage", "could list"),
        (on(*ALL, certificates={"virtual IPs": 20}), "degraded", "has 20 days left"),
        (on("ctl3", certificates={"virtual IPs": 6}), "at_risk", "has 6 days left"),
        (on("ctl3", certificates={"host": -1}), "outage", "certificate of ctl3 has expired"),
        (on("ctl1", disks=[{"path": "/", "free": 5 * GIB, "size": 100 * GIB}]), "degraded", "5.0 GiB free"),
        (on("ctl1", disks=[{"path": "/", "free": GIB // 2, "size": GIB}]), "at_risk", "0.5 GiB free"),
        (on("ctl1", clock={"synchronized": False}), "degraded", "keeps ctl1 in time"),
        (on(*ALL, backups={"copy": 9 * DAY}), "degraded", "not been copied"),
        (on(*ALL, backups={"fetched": None}), "degraded", "no backup has been fetched"),
        (on("ctl1", restoring=True), "outage", "unfinished restore"),
    ],
)
def test_a_fault_is_named_with_its_weight(change, expected, words):
    controllers = hosts()
    change(controllers)
    report = judge(controllers)
    assert report["status"] == expected
    assert any(words in problem for problem in report["problems"]), report["problems"]


def test_a_new_cloud_is_healthy_before_its_first_copy():
    controllers = hosts()
    on(*ALL, backups={"copy": None, "fetched": None, "timer": 3600})(controllers)
    report = judge(controllers)
    assert report["status"] == "healthy"
    assert report["checks"]["backups"]["summary"].endswith("never, which is allowed in a cloud's first 8 days")


def test_a_host_that_is_cut_off_does_not_speak_for_the_backends():
    controllers = hosts()
    on("ctl3", fit=False, backends=controller("ctl3", ALL, ["ctl1", "ctl2"])["backends"])(controllers)
    assert judge(controllers)["checks"]["backends"]["status"] == "healthy"


def test_clocks_may_differ_by_the_time_that_it_took_to_read_them():
    assert [judge(hosts(), {"ctl1": 0.0, "ctl2": ahead})["status"] for ahead in (5.5, 6.5)] == ["healthy", "degraded"]


def test_a_host_names_its_own_faults():
    health = hosts()["ctl1"]
    health["units"]["nova-api"], health["backends"][0]["check"] = "failed", "L7STS"
    assert list(faults(health)) == ["nova-api is failed.", "nova-api fails HAProxy's check."]


@pytest.mark.parametrize(("reason", "expected"), [(reporters.MAINTENANCE_REASON, "degraded"), ("Bad fan", "healthy")])
def test_an_unfinished_maintenance_is_told_from_an_operators_choice(reason, expected):
    controllers = hosts()
    service = {"binary": "nova-compute", "host": "compute1", "disabled_reason": reason}
    controllers["ctl1"]["reporters"].append(reporters._reporter(service, is_up=True, is_enabled=False))
    assert judge(controllers)["status"] == expected


def test_a_controller_may_not_leave_while_another_is_drained_or_full():
    health = hosts()["ctl1"]
    health["backends"][1]["status"] = "DRAIN"
    assert not list(obstacles(health, "ctl2"))
    assert "has ctl2 drained" in next(obstacles(health, "ctl3"))
    health["disks"][0]["free"] = GIB // 2
    assert list(obstacles(health, "ctl2")) == ["/ has only 512 MiB free."]
