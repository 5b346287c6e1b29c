"""The life of every kind on the lab. The rows are in scenarios/, one file a service."""

from dataclasses import replace

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.planning.composite import Composite
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.provider import OPENSTACK

from tests.lab.profiles import CONTRARY, PROFILE
from tests.lab.projects import grant
from tests.support.cloud_state import Reader
from tests.support.modules import load_module
from tests.support.plan_check import Witness
from tests.support.scenario import filled, scenarios_by_service, undone

pytestmark = pytest.mark.slow

SCENARIOS = [row for rows in scenarios_by_service().values() for row in rows]

# The rows that the contrary profile cannot take, each with the words that its refusal must have.
_REFUSED = {"router": ("extension", "router"), "floating_ip": ("extension", "router"), "server_group": ("2.64", "2.60")}
_REFUSED |= dict.fromkeys(("router_interface", "port_forwarding"), ("extension", "router"))
_REFUSED |= {name: ("extension", name.removeprefix("network_")) for name in ("trunk", "network_segment")}
_REFUSED |= {"qos_policy": ("extension", "qos")}
# It takes such a row with these changes.
_REDUCED = {
    "server_group": {
        "options": {"policy": "anti-affinity"},
        "bad": ({"policy": "apart"}, "must be one of"),
        "replace": {"policy": "soft-affinity"},
    },
}
REFUSED = _REFUSED if PROFILE is CONTRARY else {}
LIVES = [
    replace(row, **_REDUCED[row.kind]) if row.kind in REFUSED else row
    for row in SCENARIOS
    if row.kind not in REFUSED or row.kind in _REDUCED
]


def test_every_kind_has_a_scenario():
    resources = {name for name, kind in OPENSTACK.kinds.items() if kind.summary and not kind.is_action}
    # A composite stands for many resources, and has a lifecycle suite of its own in pools/.
    assert {row.kind for row in SCENARIOS} == {n for n in resources if not isinstance(OPENSTACK.kinds[n], Composite)}


class Story:
    """Runs each step in check mode, for real and again, and holds the real run to what check mode showed."""

    def __init__(self, row, modules, proxy, reader):
        self.witness = Witness(modules, proxy, reader)
        self.row, self.modules, self.proxy, self.project = row, self.witness.modules, proxy, reader.project

    def filled(self, options):
        return filled(options, self.project)

    def without_writes(self, run, options):
        before = len(self.proxy.writes)
        outcome = run(self.row.kind, **self.filled(self.row.key | options))
        assert self.proxy.writes[before:] == []
        return outcome

    def unchanged(self, options):
        result = self.without_writes(self.modules.run, options)
        assert (result["changed"], result["changes"]) == (False, [])
        return result

    def change(self, action, options):
        plan, result, _evidence = self.witness.run(self.row.kind, **self.filled(self.row.key | options))
        assert plan["changed"]
        assert result["changed"]
        assert [change["action"] for change in plan["changes"]] == [action]
        assert plan["diff"] == result["diff"]
        assert plan.keys() - {"target"} == result.keys()  # check mode names its cloud for the drift report
        assert self.unchanged(options).get("id") == result.get("id")
        return result


@pytest.mark.parametrize("row", LIVES, ids=lambda row: row.kind)
def test_life_of_a_resource(row, request, proxy, admin_sdk):
    for service in row.services:  # before the project logs in, so that its catalog lists them
        request.getfixturevalue(service)
    project = request.getfixturevalue("project")
    if row.kind.startswith(("loadbalancer", "lb_")):
        for role in PROFILE.withheld_roles:
            grant(project, role)
    reader = Reader(project, admin_sdk if row.admin else None)
    story = Story(row, request.getfixturevalue("admin_modules" if row.admin else "modules"), proxy, reader)
    modules, options = story.modules, row.options

    # In an empty project, a missing parent is a warning.
    forecast = story.without_writes(modules.check, options)
    assert [change["action"] for change in forecast["changes"]] == [row.first_action]
    modules.warnings.clear()
    story.unchanged({"state": "absent"})
    modules.run_all(*story.filled(row.given))

    assert row.bad[1] in story.without_writes(modules.refuses, options | row.bad[0])

    created = story.change(row.first_action, options)
    story.unchanged({})  # omitted means untouched
    if row.info:
        name, query = row.info
        found = modules.run(name, **story.filled(query))[load_module(name).query.returned_as]
        assert [resource["id"] for resource in found] == [created["id"]]

    row.drift(admin_sdk if row.admin else project.sdk, created)
    repaired = story.change("update" if row.drifted else "create", options)
    if row.drifted:
        assert sorted(repaired["changes"][0]["fields"]) == sorted(row.drifted)

    if row.update:
        options = options | row.update
        updated = story.change("update", options)
        assert updated["id"] == repaired["id"]
        assert len(updated["changes"][0]["fields"]) == len(row.update)

    if row.replace:
        options = options | row.replace
        assert story.without_writes(modules.check, options)["changes"][0]["action"] == "replace"
        modules.warnings.clear()
        message = story.without_writes(modules.is_blocked, options)
        assert all(word in message for word in (*row.replace, "allow_replace: true"))
        story.change("replace", options | {"allow_replace": True})

    story.change("delete", {"state": "absent"})
    # Check mode warns of a project's Swift and Barbican, which run only if an earlier test has started them.
    assert [warning for warning in modules.warnings if not warning.startswith("A plan borrows no role")] == []
    if row.admin:  # what belongs to no project would outlive this one
        modules.run_all(*undone(story.filled(row.given)))


if REFUSED:  # With no rows, pytest would report a skip.

    @pytest.mark.parametrize("row", [row for row in SCENARIOS if row.kind in REFUSED], ids=lambda row: row.kind)
    def test_what_the_cloud_lacks_is_refused_before_any_write(row, modules, proxy):
        modules.run_all(*(entry for entry in row.given if entry.keys().isdisjoint(REFUSED)))
        watched, task = modules.through(proxy), row.key | row.options
        message = watched.refuses(row.kind, **task)
        assert all(word in message for word in REFUSED[row.kind]), message
        forecast = watched.attempt(row.kind, check_mode=True, **task)
        assert message in (forecast.get("msg"), "\n".join(forecast.get("blockers", ())))
        assert not watched.run(row.kind, **row.key, state="absent")["changed"]
        assert proxy.writes == []
