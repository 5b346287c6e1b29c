"""The kinds that pools and clusters are made of."""

import base64
import json

import pytest

from tests.support.modules import summary
from tests.support.prism.api import CATEGORIES, ID, VMS, Reply
from tests.support.prism.estate import GIB
from tests.support.prism.modules import DOMAIN, EVERY_OPTION, TEMPLATE

MACHINE = {"name": "one", **TEMPLATE, **DOMAIN}


def test_every_option_reaches_the_machine(nutanix, prism):
    options = EVERY_OPTION | {"name": "it's one", "prism_element": "pe-a", "subnets": ["overlay", "machines"]}
    forecast = nutanix.check("machine", **options)
    assert not prism.writes
    result = nutanix.run("machine", **options)
    assert summary(result) == summary(forecast)
    assert "niemand" not in json.dumps([result, forecast])
    assert not nutanix.run("machine", **options)["changed"]

    vm, body = prism.vms[result["id"]], prism.creations[result["id"]]
    assert (vm["numSockets"], vm["numCoresPerSocket"], vm["memorySizeBytes"]) == (2, 4, 8 * GIB)
    assert (vm["machineType"], vm["bootConfig"]["isSecureBootEnabled"], vm["powerState"]) == ("Q35", True, "ON")
    assert [(*disk["diskAddress"].values(), disk["backingInfo"]["diskSizeBytes"] / GIB) for disk in vm["disks"]] == [
        ("SCSI", 0, 40),
        ("SCSI", 1, 100),
        ("PCI", 0, 3),
    ]
    assert prism.containers[vm["disks"][1]["backingInfo"]["storageContainer"]["extId"]]["name"] == "fast"
    assert [prism.subnets[nic["networkInfo"]["subnet"]["extId"]]["name"] for nic in vm["nics"]] == options["subnets"]
    card = {"deviceId": 7864, "mode": "PASSTHROUGH_COMPUTE", "vendor": "NVIDIA"}
    assert vm["gpus"] == [card, card, {"deviceId": 230, "mode": "VIRTUAL", "vendor": "NVIDIA"}]
    assert prism.category_names(vm) == ["Environment:Dev"]
    assert prism.projects[body["project"]["extId"]] == "platform"
    cloud_init = body["guestCustomization"]["config"]
    assert base64.b64decode(cloud_init["cloudInitScript"]["value"]).decode() == options["user_data"]
    assert json.loads(base64.b64decode(cloud_init["metadata"]))["hostname"] == "it's one"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"image": "debian13"}, "there is no image 'debian13'. Did you mean 'debian-13'?"),
        ({"image": "installer.iso"}, "is an ISO image"),
        ({"os_disk_gib": 2}, "needs a disk of 3 GiB"),
        ({"prism_element": "central"}, "there is no prism_element 'central'"),
        ({"subnets": ["nowhere"]}, "there is no subnet 'nowhere' in prism_element 'pe-a'"),
        ({"subnets": []}, "subnets: must not be empty"),
        ({"project": "other"}, "there is no project 'other'"),
        ({"categories": [{"Environment": "dev"}]}, "Did you mean 'Environment:Dev'?"),
        ({"categories": ["plumbline.cluster:prod"]}, "ownership marks"),
        ({"data_disks": [{"size_gib": 1, "storage_container": "slow"}]}, "there is no storage_container 'slow'"),
        ({"data_disks": [{"bus": "SATA"}]}, "needs `size_gib` or `image`"),
        ({"gpus": ["Tesla T4"], "prism_element": "pe-b"}, "there is no gpu 'Tesla T4' in prism_element 'pe-b'"),
        ({"data_disks": [{"image": "debian-14"}] * 13}, "13 are copies of images; the limit is 12"),
        ({"labels": {"plumbline.cluster": "prod"}}, "ownership marks"),
        ({"labels": {"tier": ""}}, "must not be empty"),
        ({"labels": {"Environment": "dev"}}, "exists as category 'Environment:Dev'"),
        ({"labels": {"Environment": "Test"}, "categories": ["Environment:Dev"]}, "sets 'Environment' too"),
        ({"user_data": "ü" * 48_001}, "is 96002 bytes long; the limit is 96000"),
    ],
)
def test_a_mistake_is_named_before_any_write(nutanix, prism, options, words):
    assert words in nutanix.refuses("machine", **MACHINE | options)
    assert not prism.writes


def test_two_images_of_one_name_are_not_guessed_between(nutanix, prism):
    twin = prism.add_image("debian-13")
    assert twin in nutanix.refuses("machine", **MACHINE)
    assert nutanix.run("machine", **MACHINE | {"image": twin})["changed"]


@pytest.mark.parametrize(("obeys", "actions"), [(True, ["shutdown"]), (False, ["shutdown", "power-off"])])
def test_a_guest_is_asked_before_it_is_powered_off(nutanix, prism, monkeypatch, obeys, actions):
    if not obeys:
        machine = "ansible_collections.plumbline.cloud.plugins.module_utils._nutanix.vmm.machine"
        monkeypatch.setattr(f"{machine}._SHUTDOWN_TIMEOUT", 0.5)
    prism.add_vm("one")
    prism.guests_obey = obeys
    nutanix.run("machine", name="one", power_state="stopped")
    assert [call.path.rpartition("/")[2] for call in prism.writes] == actions
    assert prism.vms.named("one")["powerState"] == "OFF"
    assert bool(nutanix.warnings) is not obeys


def test_a_refused_shutdown_is_not_blamed_on_the_guest(nutanix, prism):
    prism.add_vm("one")
    prism.intercept("POST", VMS + ID + r"/\$actions/shutdown", lambda call: Reply(403, "Not for this role."))
    assert nutanix.run("machine", name="one", power_state="stopped")["machine"]["power_state"] == "stopped"
    (warning,) = nutanix.warnings
    assert "answered 403: Not for this role" in warning
    assert "did not shut down" not in warning


def test_without_waiting_a_guest_is_only_asked(nutanix, prism):
    prism.add_vm("one")
    prism.guests_obey = False
    assert nutanix.run("machine", name="one", power_state="stopped", wait=False)["changed"]
    assert [call.path.rpartition("/")[2] for call in prism.writes] == ["shutdown"]


def test_a_record_is_made_once(nutanix, prism):
    record = {"ledger": "ci/ü", "name": "Job 'one'", "note": "line\n" * 40}
    assert nutanix.run("cluster_record", **record)["cluster_record"].items() >= record.items()
    assert not nutanix.run("cluster_record", **record)["changed"]
    assert nutanix.run("cluster_record", **record | {"name": "job 'one'"})["changed"]
    assert nutanix.run("cluster_record", **record, state="absent")["changed"]
    assert sum(name.startswith("plumbline.record:") for name in prism.category_names()) == 1


def test_the_loser_of_a_race_for_a_record_is_told(nutanix, prism):
    def rival_first(call):
        prism.add_category(call.body["key"], call.body["value"], description='["claims", "one", "theirs"]')
        return prism.answer(call)

    prism.intercept("POST", CATEGORIES, rival_first)
    assert "already exists" in nutanix.refuses("cluster_record", ledger="claims", name="one", note="ours")


def test_a_record_whose_answer_was_lost_is_still_won(nutanix, prism):
    prism.intercept("POST", CATEGORIES, lambda call: prism.answer(call) and None)
    assert nutanix.run("cluster_record", ledger="claims", name="one", note="ours")["cluster_record"]["note"] == "ours"
