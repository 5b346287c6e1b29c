from collections import Counter

from ansible_collections.plumbline.cloud.plugins.module_utils._pools.roll import roll
from ansible_collections.plumbline.cloud.plugins.module_utils._pools.spread import Machine, spread
from hypothesis import assume, given, settings
from hypothesis import strategies as st

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=300)
PLACES = 3
TRAITS = st.tuples(st.sampled_from([None, *range(PLACES)]), st.booleans(), st.booleans(), st.booleans())
MACHINES = st.lists(TRAITS, max_size=12).map(lambda traits: [Machine(n, *one) for n, one in enumerate(traits)])


def places_after(layout):
    return [*(machine.place for machine in layout.kept), *layout.added, *layout.replaced.values()]


@SEEDED
@given(MACHINES, st.integers(0, 12), st.booleans())
def test_every_machine_has_one_fate_and_the_next_plan_is_empty(machines, count, rebalance):
    layout = spread(machines, PLACES, count, rebalance=rebalance)
    assert Counter([*layout.kept, *layout.surplus, *layout.replaced]) == Counter(machines)
    assert not any(machine.outdated or machine.place is None for machine in layout.kept)
    after = places_after(layout)
    totals = [after.count(place) for place in range(PLACES)]
    assert sum(totals) == count
    assert layout.is_even == (max(totals) - min(totals) <= 1)
    assert layout.is_even if rebalance else all(one.outdated or one.place is None for one in layout.replaced)
    again = spread([Machine(*one) for one in enumerate(after)], PLACES, count, rebalance=rebalance)
    assert (again.surplus, again.added, again.replaced) == ([], [], {})


@SEEDED
@given(MACHINES, st.integers(0, 12))
def test_scaling_down_keeps_as_many_machines_with_traffic_as_it_can(machines, count):
    surplus = spread(machines, PLACES, count, rebalance=False).surplus
    serving = [machine for machine in machines if not machine.gets_no_traffic]
    assert len(set(serving) - set(surplus)) == min(len(serving), count)


@SEEDED
@given(st.integers(0, 12), st.integers(0, 12))
def test_scaling_is_round_robin(before, count):
    layout = spread([Machine(n, n % PLACES) for n in range(before)], PLACES, count, rebalance=False)
    assert places_after(layout) == [n % PLACES for n in range(count)]


@SEEDED
@given(st.integers(1, 8), st.integers(0, 3), st.integers(0, 3), st.integers(0, 3), st.data())
def test_a_roll_keeps_within_its_bounds_in_any_order_and_a_failure_halts_it(outdated, short, surge, unavailable, data):
    assume(surge + unavailable)
    old, new = [f"old{n}" for n in range(outdated)], [f"new{n}" for n in range(short + outdated)]
    needs = {step: set() for step in (*old, *new)} | {step: set(of) for step, of in roll(old, new, surge, unavailable)}
    failing, done = data.draw(st.sampled_from([None, *new])), set()
    while ready := [step for step in needs if step not in done and needs[step] <= done and step != failing]:
        step = data.draw(st.sampled_from(ready))
        done.add(step)
        standing = len(set(old) - done)
        started = sum(needs[machine] <= done for machine in new)
        assert standing + started <= len(new) + surge
        assert step in new or standing + len(done & set(new)) >= len(new) - unavailable
    if failing:
        assert len(done & set(old)) <= max(new.index(failing) - short + unavailable, 0)
    else:
        assert done == set(needs)
