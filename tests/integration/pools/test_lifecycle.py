"""Machine pools, clusters, cluster pools and claims, alike on every cloud."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine import reconcile

pytestmark = pytest.mark.exhaustive


def actions(result):
    return sorted(change["action"] for change in result["changes"])


def ids(machines):
    return {machine.id for machine in machines}


def test_a_pool_scales_evenly_and_heals(site):
    site.add_stranger("prod-workers-0")
    (stranger,) = site.machines()
    assert "replicas" in site.refuses("machine_pool", **site.pool())
    pool = site.changes("machine_pool", **site.pool(replicas=4))["machine_pool"]
    assert [machine["name"] for machine in pool["machines"]] == [f"prod-workers-{n}" for n in (1, 2, 3, 4)]
    assert [machine.zone for machine in site.machines()[1:]] == [*site.zone_names] * 2
    assert not site.run("machine_pool", **site.pool(min_replicas=1, max_replicas=5))["changed"]

    broken = site.machines()[1]
    site.fail(broken)
    assert actions(site.changes("machine_pool", **site.pool(replicas=4))) == ["replace"]
    assert broken.id not in ids(site.machines())
    assert sorted(machine.zone for machine in site.machines()[1:]) == sorted([*site.zone_names] * 2)

    broken = site.machines()[1]
    site.fail(broken)
    assert actions(site.changes("machine_pool", **site.pool(min_replicas=1, max_replicas=2))) == ["delete"] * 2
    assert broken.id not in ids(site.machines())
    assert sorted(machine.zone for machine in site.machines()[1:]) == sorted(site.zone_names)
    (found,) = site.run("machine_pool_info", cluster="prod")["machine_pools"]
    assert (found["name"], found["replicas"]) == ("workers", 2)

    site.changes("machine_pool", name="workers", cluster="prod", state="absent")
    assert site.machines() == [stranger]


def test_uneven_zones_are_evened_out_only_when_listed_and_allowed(site):
    site.run("machine_pool", **site.pool(replicas=3, **site.one_zone))
    site.run("machine_pool", **site.pool(replicas=4))
    assert site.spread() == [3, 1]
    assert "unevenly" in site.modules.warnings[-1]
    unlisted = {"name": "workers", "cluster": "prod", "template": site.template}
    assert not site.run("machine_pool", **unlisted, replicas=4, allow_replace=True)["changed"]
    assert actions(site.run("machine_pool", **site.pool(replicas=4, allow_replace=True))) == ["replace"]
    assert site.spread() == [2, 2]


def test_a_changed_template_is_rolled_only_when_allowed(site):
    site.run("machine_pool", **site.pool(replicas=2, template=site.template | {site.user_data: "old-secret"}))
    old = site.machines()
    plan = site.check("machine_pool", **site.pool(replicas=2, template=site.template | {site.user_data: "new-secret"}))
    assert actions(plan) == ["replace"] * 2
    assert "-secret" not in str(plan)

    changed = site.pool(replicas=2, template=site.changed_template)
    message = site.refuses("machine_pool", **changed)
    assert "allow_replace" in message
    assert site.changed_field in message
    assert site.machines() == old

    site.modules.progress.clear()
    result = site.changes("machine_pool", **changed, allow_replace=True)
    assert actions(result) == ["replace"] * 2
    assert [line.split()[0] for line in site.modules.progress] == ["create", "delete"] * 2
    assert not ids(old) & ids(site.machines())
    assert site.spread() == [1, 1]


def test_a_failed_machine_halts_a_roll_which_then_resumes(site):
    pool = site.pool(min_replicas=2, max_replicas=5, allow_replace=True)
    site.run("machine_pool", **pool)
    old = site.machines()
    failing = pool | {"template": site.failing_template()}
    for _attempt in range(2):
        result = site.attempt("machine_pool", **failing)
        assert len(result["failures"]) == 1
        assert result["skipped_changes"]
        assert [machine for machine in site.machines() if machine.state == "running"] == old
        assert len(site.machines()) <= 3
    site.run("machine_pool", **pool)
    assert site.machines() == old


@pytest.mark.guard
def test_a_cluster_sleeps_wakes_and_goes_without_touching_its_neighbour(site):
    site.run("machine_pool", **site.pool(replicas=2))
    site.run("machine_pool", **site.pool(replicas=1, cluster="prod2"))
    assert "no cluster 'pro'" in site.refuses("cluster", name="pro", state="hibernated")

    site.changes("cluster", name="prod", state="hibernated")
    assert (site.states("prod-"), site.states("prod2-")) == (["stopped"] * 2, ["running"])
    assert not site.run("machine_pool", **site.pool(replicas=2))["changed"]
    found = site.run("cluster_info")["clusters"]
    assert [(one["name"], one["state"], one["machine_pools"]) for one in found] == [
        ("prod", "hibernated", ["workers"]),
        ("prod2", "running", ["workers"]),
    ]
    site.changes("cluster", name="prod", state="running")
    assert site.states() == ["running"] * 3

    site.fail(site.machines()[0])
    partial = site.attempt("cluster", name="prod", state="hibernated")
    assert [failure["name"] for failure in partial["failures"]] == ["prod-workers-0"]
    assert site.states("prod-") == ["failed", "stopped"]

    site.changes("cluster", name="prod", state="absent")
    assert [machine.name for machine in site.machines()] == ["prod2-workers-0"]
    site.run("cluster", name="prod2", state="absent")
    assert site.leftovers() == []


def test_a_cluster_pool_hands_out_and_takes_back(site):
    pool = {"name": "ci", "size": 2, "running_count": 1, "max_size": 3, "template": site.blueprint()}
    assert site.check("cluster_claim", name="early", pool="ci")["changed"]
    assert "no spare cluster" in site.refuses("cluster_claim", name="early", pool="ci")
    awake, asleep = site.changes("cluster_pool", **pool)["cluster_pool"]["clusters"]
    assert (site.states(awake["name"]), site.states(asleep["name"])) == (["running"], ["stopped"])

    for claim, cluster in (("a", awake), ("b", asleep)):
        assert site.changes("cluster_claim", name=claim, pool="ci")["cluster_claim"]["cluster"] == cluster["name"]
    assert site.states() == ["running"] * 2
    refilled = site.changes("cluster_pool", **pool)["cluster_pool"]
    assert (refilled["claimed"], refilled["spare"]) == (2, 1)
    assert site.run("cluster_pool_info")["cluster_pools"] == [refilled]
    assert [one["name"] for one in site.run("cluster_claim_info", pool="ci")["cluster_claims"]] == ["a", "b"]

    site.changes("cluster_claim", name="a", pool="ci", state="absent")
    assert site.states(awake["name"]) == []
    renewed = pool | {"size": 1, "template": site.blueprint(site.changed_template)}
    assert "allow_replace" in site.refuses("cluster_pool", **renewed)
    before = site.machines()
    site.changes("cluster_pool", **renewed, allow_replace=True)
    assert [machine.name for machine in site.machines() if machine in before] == [f"{asleep['name']}-nodes-0"]

    site.changes("cluster_pool", name="ci", state="absent")
    assert site.states() == ["running"]
    site.run("cluster_claim", name="b", pool="ci", state="absent")
    assert site.leftovers() == []


@pytest.mark.guard
def test_claims_that_plan_at_the_same_moment_get_different_clusters(site, monkeypatch):
    site.run("cluster_pool", name="ci", size=2, running_count=2, template=site.blueprint())
    planned, apply_plan, arrivals = Barrier(3), reconcile.apply_plan, []

    def once_all_have_planned(*arguments):
        arrivals.append(arguments)
        if len(arrivals) <= planned.parties:
            planned.wait(timeout=300)
        return apply_plan(*arguments)

    monkeypatch.setattr(reconcile, "apply_plan", once_all_have_planned)
    with ThreadPoolExecutor(3) as threads:
        results = list(threads.map(lambda name: site.attempt("cluster_claim", name=name, pool="ci"), "abc"))
    assert len({result["cluster_claim"]["cluster"] for result in results if not result.get("failed")}) == 2
    (loser,) = (result for result in results if result.get("failed"))
    assert "no spare cluster" in loser["msg"]
    assert not loser["changed"]


@pytest.mark.guard
def test_an_unfinished_cluster_is_never_handed_out(site):
    assert site.attempt("cluster_pool", name="ci", size=1, template=site.blueprint(site.failing_template()))["failed"]
    assert "no spare cluster" in site.refuses("cluster_claim", name="a", pool="ci")
    site.run("cluster_pool", name="ci", size=1, template=site.blueprint())
    assert site.states() == ["stopped"]
