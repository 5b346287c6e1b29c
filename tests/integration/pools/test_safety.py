"""What keeps the machines of pools from being lost, replaced or built twice, alike on every cloud."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine import reconcile
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.applying import execution
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.applying.lease import Lease
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import Failure
from ansible_collections.plumbline.cloud.plugins.module_utils._pools import blueprint, cluster_claim, cluster_pool
from ansible_collections.plumbline.cloud.plugins.module_utils._pools.ledger import Member

PATIENCE = 600  # seconds after which a thread gives up on another that has failed


def actions(result):
    return sorted(change["action"] for change in result["changes"])


def spares(site, **options):
    return {"name": "ci", "size": 1, "running_count": 1, "template": site.blueprint()} | options


def cluster_names(result):
    return [cluster["name"] for cluster in result["cluster_pool"]["clusters"]]


def before_next_lease(monkeypatch, interfere):
    """Let something happen after the next run has planned, and before it writes."""
    enter = Lease.__enter__

    def once(lease):
        monkeypatch.setattr(Lease, "__enter__", enter)
        interfere()
        return enter(lease)

    monkeypatch.setattr(Lease, "__enter__", once)


def test_a_protected_pool_loses_no_machine_until_a_run_lifts_that(site):
    site.run("machine_pool", **site.pool(replicas=1))
    site.changes("machine_pool", **site.pool(replicas=2, protect=True))
    machines = site.machines()
    for options in (
        {"replicas": 1},
        {"replicas": 0, "protect": False},
        {"replicas": 2, "template": site.changed_template, "allow_replace": True},
        {"state": "absent"},
    ):
        assert "is protected" in site.is_blocked("machine_pool", **site.pool(**options))
    assert "is protected" in site.is_blocked("cluster", name="prod", state="absent")
    assert site.machines() == machines

    site.changes("machine_pool", name="workers", cluster="prod", protect=False)
    site.run("cluster", name="prod", state="absent")
    assert site.leftovers() == []


def test_a_claim_with_a_protected_machine_stays_whole(site):
    site.run("cluster_pool", **spares(site))
    claim = {"name": "job", "pool": "ci"}
    nodes = {"name": "nodes", "cluster": site.run("cluster_claim", **claim)["cluster_claim"]["cluster"]}
    site.run("machine_pool", **nodes, protect=True)
    assert "is protected" in site.is_blocked("cluster_claim", **claim, state="absent")
    assert not site.run("cluster_claim", **claim)["changed"]
    site.run("machine_pool", **nodes, protect=False)
    site.run("cluster_claim", **claim, state="absent")
    assert site.leftovers() == []


def test_a_machine_that_never_came_up_does_not_block_a_protected_pool(site):
    assert site.attempt("machine_pool", **site.pool(replicas=1, protect=True, template=site.failing_template()))[
        "failed"
    ]
    assert actions(site.run("machine_pool", **site.pool(replicas=1, protect=True))) == ["replace"]
    assert site.states() == ["running"]


def test_ignored_options_count_only_for_new_machines(site):
    def pool(replicas, userdata, *ignored):
        return site.pool(
            replicas=replicas, template=site.template | {"userdata": userdata}, ignore_changes=list(ignored)
        )

    site.run("machine_pool", **pool(1, "first", "replicas"))
    assert not site.run("machine_pool", **pool(0, "first", "replicas"))["changed"]
    assert not site.run("machine_pool", **pool(2, "second", "replicas", "template.userdata"))["changed"]
    assert actions(site.changes("machine_pool", **pool(2, "second", "template.userdata"))) == ["create"]
    assert [(one["name"], one["action"]) for one in site.check("machine_pool", **pool(2, "second"))["changes"]] == [
        ("prod-workers-0", "replace")
    ]
    assert "no option 'colour'" in site.refuses("machine_pool", **pool(2, "second", "template.colour"))
    assert "can ignore only" in site.refuses("machine_pool", **pool(2, "second", "max_surge"))


def test_a_refreshed_image_is_for_new_machines_unless_it_is_followed(site):
    name, old = site.publish_image()
    pool = site.pool(replicas=1, template=site.template | {"image": name})
    site.run("machine_pool", **pool)
    name, new = site.publish_image()
    assert not site.run("machine_pool", **pool, allow_replace=True)["changed"]
    pool["replicas"] = 2
    assert actions(site.run("machine_pool", **pool)) == ["create"]
    assert site.image_ids() == [old, new]
    assert "allow_replace" in site.refuses("machine_pool", **pool, follow_image=True)
    assert actions(site.changes("machine_pool", **pool, follow_image=True, allow_replace=True)) == ["replace"]
    assert site.image_ids() == [new, new]


@pytest.mark.parametrize("ledger", ["current", "0.1.0"])
@pytest.mark.exhaustive
def test_a_cluster_pool_grows_after_an_image_refresh(site, monkeypatch, ledger):
    name, old = site.publish_image()
    pool = spares(site, template=site.blueprint(site.template | {"image": name}))
    with monkeypatch.context() as patch:
        if ledger == "0.1.0":
            initialise = blueprint.Blueprint.__init__

            def with_one_digest(self, *arguments):
                initialise(self, *arguments)
                self.digests = self.digests[:1]

            patch.setattr(blueprint.Blueprint, "__init__", with_one_digest)
            patch.setattr(cluster_pool, "_newcomer", lambda pool: Member(pool, "ci-3fa9c1"))
        (first,) = cluster_names(site.run("cluster_pool", **pool))
    assert not site.run("cluster_pool", **pool, follow_image=True)["changed"]
    name, new = site.publish_image()
    pool |= {"size": 2, "running_count": 2}
    kept, second = cluster_names(site.run("cluster_pool", **pool))
    assert (kept, sorted(site.image_ids())) == (first, sorted([old, new]))
    assert first in site.refuses("cluster_pool", **pool, follow_image=True)
    assert second in cluster_names(site.run("cluster_pool", **pool, follow_image=True, allow_replace=True))
    assert site.image_ids() == [new, new]


@pytest.mark.parametrize("module", ["machine_pool", "cluster_pool"])
def test_two_runners_fill_one_pool_once(site, monkeypatch, module):
    """Threads share no lock file, as a process's file locks are its own."""
    both_have_planned, enter = Barrier(2, timeout=PATIENCE), Lease.__enter__

    def together(lease):
        both_have_planned.wait()
        return enter(lease)

    monkeypatch.setattr(Lease, "__enter__", together)
    task = site.pool(replicas=2) if module == "machine_pool" else spares(site, size=2, running_count=2)
    with ThreadPoolExecutor(2) as threads:
        results = list(threads.map(lambda runner: site.run(module, **task), range(2)))
    assert sorted(result["changed"] for result in results) == [False, True]
    assert site.states() == ["running"] * 2


def test_a_late_teardown_never_meets_another_claims_cluster(site):
    def fill_and_claim(job):
        site.run("cluster_pool", **spares(site))
        return site.run("cluster_claim", name=job, pool="ci")["cluster_claim"]["cluster"]

    first = fill_and_claim("a")
    site.run("cluster_claim", name="a", pool="ci", state="absent")
    assert site.leftovers() == []
    second = fill_and_claim("b")
    assert not site.run("cluster", name=first, state="absent")["changed"]
    assert site.states(second) == ["running"]


def test_a_pool_does_not_stop_a_spare_that_was_claimed_after_it_planned(site, monkeypatch):
    (claimed,) = cluster_names(site.run("cluster_pool", **spares(site)))
    apply_plan = reconcile.apply_plan

    def after_a_claim(*arguments):
        monkeypatch.setattr(reconcile, "apply_plan", apply_plan)
        site.run("cluster_claim", name="job", pool="ci")
        return apply_plan(*arguments)

    monkeypatch.setattr(reconcile, "apply_plan", after_a_claim)
    site.run("cluster_pool", **spares(site, running_count=0))
    assert (site.states(claimed), site.states()) == (["running"], ["running", "stopped"])


def test_a_claim_wakes_a_spare_that_was_stopped_after_it_planned(site, monkeypatch):
    site.run("cluster_pool", **spares(site))
    before_next_lease(monkeypatch, lambda: site.run("cluster_pool", **spares(site, running_count=0)))
    assert actions(site.run("cluster_claim", name="job", pool="ci")) == ["create", "update"]
    assert site.states() == ["running"]


def test_a_claim_waits_for_a_held_spare_which_a_rerun_lets_go(site, monkeypatch):
    def cut_short(*arguments):
        raise Failure("Cuts the run short.")

    (name,) = cluster_names(site.run("cluster_pool", **spares(site)))
    with monkeypatch.context() as patch:
        patch.setattr(execution._Run, "_update", cut_short)
        assert site.attempt("cluster_pool", **spares(site, running_count=0))["failed"]
    is_waiting, once_stopped = Event(), cluster_claim.ClusterClaim._once_stopped
    monkeypatch.setattr(
        cluster_claim.ClusterClaim,
        "_once_stopped",
        lambda self, *arguments: is_waiting.set() or once_stopped(*arguments),
    )
    with ThreadPoolExecutor(1) as thread:
        claim = thread.submit(site.run, "cluster_claim", name="job", pool="ci")
        assert is_waiting.wait(PATIENCE)
        site.run("cluster_pool", **spares(site, running_count=0))
    assert (claim.result()["cluster_claim"]["cluster"], site.states()) == (name, ["running"])


def test_a_new_spare_warms_up_once_before_it_is_stopped_or_claimed(site, monkeypatch):
    pauses = []

    def look_around(seconds):
        (cluster,) = site.run("cluster_pool_info")["cluster_pools"][0]["clusters"]
        pauses.append((seconds, site.states(), cluster["state"]))

    monkeypatch.setattr(execution, "sleep", look_around)
    site.run("cluster_pool", **spares(site, running_count=0, warm_up=90))
    assert site.states() == ["stopped"]
    site.run("cluster_pool", **spares(site, warm_up=90))
    assert pauses == [(90, ["running"], "unfinished")]
