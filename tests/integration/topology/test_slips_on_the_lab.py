"""A short run of the unit tests' slips against the real services."""

import itertools
from contextlib import ExitStack

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.applying import lease
from hypothesis import Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.lab.projects import temporary_project
from tests.lab.steps import wait_for
from tests.support import faults
from tests.support.fault_proxy import FaultProxy
from tests.support.modules import Modules
from tests.support.scenario import PUBLIC_KEY
from tests.support.slips import DATA, PLAIN, UNMARKED, Row, Slips, World

pytestmark = pytest.mark.slow

SORTS = {DATA: "volume", PLAIN: "security_group", UNMARKED: "keypair"}
VARIANTS = {
    DATA: [{"size": 1, "description": ""}, {"size": 1, "description": "edited"}, {"size": 1, "image": "cirros"}],
    PLAIN: [{"description": ""}, {"description": "edited"}, {"tags": ["edited"]}],
    UNMARKED: [{"public_key": PUBLIC_KEY}] * 3,
}


class LabWorld(World):
    def __init__(self, directory):
        self._cleanup = ExitStack()
        self.project = self._cleanup.enter_context(temporary_project("test", quick_login=True))
        self.modules = Modules(self.project.cloud, directory)

    def close(self):
        self._cleanup.close()

    def entry(self, sort, name, variant):
        return {SORTS[sort]: {"name": name, **VARIANTS[sort][variant]}}

    def run(self, entries, name="shop", **options):
        return self.modules.attempt("topology", name=name, resources=entries, **options)

    def run_until_killed(self, writes, entries, **options):
        """From the cloud's side, a killed run is one whose writes stop arriving."""
        count = itertools.count()
        with FaultProxy() as proxy:
            proxy.add(faults.answer(400), write=True, when=lambda request: next(count) >= writes)
            self.modules.through(proxy).attempt("topology", name="shop", resources=entries, **options)
        volumes = self.project.sdk.block_storage.volumes
        wait_for("Cinder to finish", lambda: all(volume.status == "available" for volume in volumes()))

    def rows(self):
        sdk, owned = self.project.sdk, {"project_id": self.project.id}
        groups = (group for group in sdk.network.security_groups(**owned) if group.name != "default")
        return (
            {one.id: Row(DATA, one.name, (one.description, one.metadata)) for one in sdk.block_storage.volumes()}
            | {one.id: Row(PLAIN, one.name, one.revision_number) for one in groups}
            | {one.name: Row(UNMARKED, one.name, one.fingerprint) for one in sdk.compute.keypairs()}
        )

    def add_stranger(self, sort, name):
        self.modules.run(SORTS[sort], name=name, **VARIANTS[sort][0])

    def rename(self, resource_id, name):
        if self.rows()[resource_id].sort == DATA:
            self.project.sdk.block_storage.update_volume(resource_id, name=name)
        else:
            self.project.sdk.network.update_security_group(resource_id, name=name)


def test_no_slip_loses_anything(tmp_path, monkeypatch):
    monkeypatch.setattr(lease, "LIFETIME", 8)
    short = settings(
        max_examples=2, stateful_step_count=12, derandomize=True, deadline=None, database=None, phases=[Phase.generate]
    )
    run_state_machine_as_test(lambda: Slips(LabWorld(tmp_path)), settings=short)
