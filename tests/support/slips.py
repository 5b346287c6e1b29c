"""A user who edits, mistypes, renames by hand and is interrupted, against any cloud that a `World` stands for."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

DATA, PLAIN, UNMARKED = "data", "plain", "unmarked"  # the sorts of resource: a volume, a network and a keypair, say
NAMES = st.sampled_from("ab")
LEAVE = st.fixed_dictionaries({"prune": st.booleans(), "allow_data_loss": st.booleans()})


class Row(NamedTuple):
    """A resource as the cloud itself tells it."""

    sort: str
    name: str
    details: object


class World:
    def entry(self, sort, name, variant):
        """Variant 1 differs from 0 in what can change in place, and variant 2 in what cannot."""
        raise NotImplementedError

    def run(self, entries, **options):
        """The result of a topology task, failed or not."""
        raise NotImplementedError

    def run_until_killed(self, writes, entries, **options):
        raise NotImplementedError

    def rows(self):
        """Every resource by its id."""
        raise NotImplementedError

    def add_stranger(self, sort, name):
        raise NotImplementedError

    def rename(self, resource_id, name):
        raise NotImplementedError

    def close(self):
        pass


class Slips(RuleBasedStateMachine):
    world: World

    def __init__(self, world):
        super().__init__()
        self.world, self.stack = world, {(DATA, "a"): 0, (PLAIN, "a"): 0, (UNMARKED, "a"): 0}
        for sort in (DATA, PLAIN, UNMARKED):
            world.add_stranger(sort, "theirs")
        self.strangers = world.rows()
        self.data = set()  # the ids of the topology's data that a finished run has put to use

    def teardown(self):
        self.world.close()

    def entries(self, stack=None):
        """The stranger's keypair is listed, as two stacks often share one."""
        listed = (self.stack if stack is None else stack) | {(UNMARKED, "theirs"): 0}
        return [self.world.entry(sort, name, variant) for (sort, name), variant in listed.items()]

    def own(self):
        return {key: row for key, row in self.world.rows().items() if key not in self.strangers}

    def account_for_data(self, has_leave):
        left = self.data & self.world.rows().keys()
        assert has_leave or left == self.data, "data went without leave"
        self.data = left

    def converge(self, **options):
        """Deploy. That either is refused with nothing written, or leaves nothing to do."""
        before = self.world.rows()
        result = self.world.run(self.entries(), allow_replace=True, **options)
        self.account_for_data(options["allow_data_loss"])
        if result.get("failed"):
            assert "holds data" in result["msg"]
            assert not options["allow_data_loss"]
            assert self.world.rows() == before
            return False
        again = self.world.run(self.entries(), allow_replace=True, check_mode=True, **options)
        assert (again["changes"], again["marked"], again["blockers"]) == ([], [], [])
        own = self.own()
        names = sorted((row.sort, row.name) for row in own.values())
        assert [one for one in names if options["prune"] or one in self.stack] == sorted(self.stack)
        self.data |= {key for key, row in own.items() if row.sort == DATA}
        return True

    @initialize()
    def start(self):
        assert self.converge(prune=False, allow_data_loss=False)

    @rule(options=LEAVE)
    def deploy(self, options):
        self.converge(**options)

    @rule(sort=st.sampled_from([DATA, PLAIN, UNMARKED]), name=NAMES, variant=st.sampled_from([0, 1, 2, None]))
    def edit(self, sort, name, variant):
        self.stack.pop((sort, name), None)
        self.stack |= {} if variant is None else {(sort, name): variant}

    @precondition(lambda self: self.data)
    @rule()
    def mistype_and_prune(self):
        before = self.world.rows()
        mistyped = {(sort, name + "x" * (sort == DATA)): variant for (sort, name), variant in self.stack.items()}
        assert "holds data" in self.world.run(self.entries(mistyped), prune=True, allow_replace=True)["msg"]
        assert self.world.rows() == before

    @rule(sort=st.sampled_from([DATA, PLAIN]), name=NAMES, new_name=st.sampled_from(["a", "b", "theirs", "other"]))
    def rename_by_hand(self, sort, name, new_name):
        if (sort, name) in self.stack and self.converge(prune=True, allow_data_loss=False):
            before = self.own()
            (resource_id,) = (key for key, row in before.items() if (row.sort, row.name) == (sort, name))
            self.world.rename(resource_id, new_name)
            assert self.converge(prune=True, allow_data_loss=False)
            assert self.own().keys() == before.keys()

    @rule(writes=st.integers(0, 8), options=LEAVE)
    def get_killed_and_rerun(self, writes, options):
        self.world.run_until_killed(writes, self.entries(), allow_replace=True, **options)
        self.account_for_data(options["allow_data_loss"])
        self.converge(**options)

    @rule(options=LEAVE)
    def race_a_second_runner(self, options):
        with ThreadPoolExecutor() as pool:
            runs = [pool.submit(self.world.run, self.entries(), allow_replace=True, **options) for runner in "AB"]
        messages = [run.result()["msg"] for run in runs if run.result().get("failed")]
        assert all("holds data" in message for message in messages), messages
        assert self.converge(**options) == (not messages)

    @rule(is_listed=st.booleans(), killed_after=st.none() | st.integers(0, 4))
    def destroy(self, is_listed, killed_after):
        entries = self.entries() if is_listed else []
        if killed_after is not None:
            self.world.run_until_killed(killed_after, entries, state="absent")
        result = self.world.run(entries, state="absent")
        assert not result.get("failed"), result["msg"]
        assert self.own() == {}
        self.data = set()

    @rule()
    def destroy_under_a_name_that_was_never_deployed(self):
        before = self.world.rows()
        assert self.world.run([*self.entries(), self.world.entry(DATA, "theirs", 0)], state="absent", name="other")[
            "failed"
        ]
        assert self.world.rows() == before

    @invariant()
    def nothing_unowned_is_touched(self):
        rows = self.world.rows()
        assert {key: rows.get(key) for key in self.strangers} == self.strangers
