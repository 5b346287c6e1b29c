"""The verification, as a plain member of a cloud with provider networks only."""

import pytest

from tests.support.modules import Modules
from tests.support.verification import WRITE, refused, verify


def test_a_stack_goes_through_its_life(modules, project):
    run, report = verify(modules, WRITE, "verify_network=public")
    assert (run.code, set(report["phases"].values())) == (0, {"passed"}), run.output
    assert refused(report["findings"]).keys() >= {"router", "floating_ip", "loadbalancer", "server_group.rules"}
    assert [*project.sdk.compute.servers(), *project.sdk.block_storage.volumes()] == []


def test_a_region_with_only_neutron_lists_what_is_missing(shared_modules, tmp_path):
    east = Modules(shared_modules.cloud | {"region_name": "east"}, tmp_path)
    run, report = verify(east)
    assert run.code == 0, run.output
    assert refused(report["findings"]).keys() >= {"Nova", "Cinder", "Glance"}
    assert "no public endpoint in region east" in east.refuses("volume", name="a", size=1)


def test_an_external_network_needs_routers_and_that_is_no_bug(shared_modules):
    run, report = verify(shared_modules, "verify_external_network=public")
    assert (bool(run.code), "to a bug" in run.output) == (True, False)
    assert ["offers no routers" in one["message"] for one in report["errors"]] == [True]


@pytest.mark.parametrize(("region", "words"), [(None, "in several regions"), ("west", "Check `region_name`")])
def test_a_slip_in_the_region_is_told_once(shared_modules, tmp_path, region, words):
    entry = {name: value for name, value in (shared_modules.cloud | {"region_name": region}).items() if value}
    assert Modules(entry, tmp_path).refuses("cloud_info").count(words) == 1


def test_a_login_without_a_project_is_told_once_and_is_no_bug(operator_modules, tmp_path):
    auth = {name: value for name, value in operator_modules.cloud["auth"].items() if not name.startswith("project")}
    run, report = verify(Modules(operator_modules.cloud | {"auth": auth}, tmp_path))
    assert (bool(run.code), "to a bug" in run.output) == (True, False)
    assert ["not scoped to a project" in one["message"] for one in report["errors"]] == [True]
