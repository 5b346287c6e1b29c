"""What pools and clusters do on Nutanix beyond the lifecycle that all clouds share."""

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import Timeout
from ansible_collections.plumbline.cloud.plugins.module_utils._pools import machines as pool_machines

from tests.support.modules import summary
from tests.support.prism.api import CATEGORIES, ID, VMS, Reply
from tests.support.prism.modules import DOMAIN, EVERY_OPTION, TEMPLATE

INSTALLER = "kubernetes-io-cluster-prod-x1"


def domains(*elements):
    return [DOMAIN | {"name": f"rack-{element[-1]}", "prism_element": element} for element in elements]


def names(collection):
    return sorted(one["name"] for one in collection.values())


def test_failure_domains_are_filled_in_turn_each_with_its_own_subnet_and_container(nutanix_site, prism):
    template = {name: value for name, value in EVERY_OPTION.items() if name != "gpus"}
    pool = nutanix_site.pool(replicas=4, template=template, failure_domains=domains("pe-c", "pe-a", "pe-b"))
    machines = nutanix_site.changes("machine_pool", **pool)["machine_pool"]["machines"]
    assert [one["prism_element"] for one in machines] == ["pe-c", "pe-a", "pe-b", "pe-c"]
    assert all(one["addresses"] for one in machines)
    vm = prism.vms[machines[0]["id"]]
    assert prism.category_names(vm) == [
        "Environment:Dev",
        "plumbline.categories.prod:Environment",
        "plumbline.cluster:prod",
        "plumbline.pool.prod:workers",
    ]

    nutanix_site.run("machine_pool", **pool | {"replicas": 6, "failure_domains": None})
    assert sorted(one.zone for one in nutanix_site.machines()) == sorted(["pe-a", "pe-b", "pe-c"] * 2)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"failure_domains": domains("pe-a", "pe-x")}, "failure domain 'rack-x': prism_element: there is no"),
        ({"template": TEMPLATE | {"gpus": ["Tesla T4"]}}, "there is no gpu 'Tesla T4' in prism_element 'pe-b'"),
        ({"failure_domains": [DOMAIN, DOMAIN | {"subnets": []}]}, "subnets: must not be empty"),
        ({"failure_domains": None}, "requires: failure_domains"),
        ({"template": {"image": "debian-13"}}, "requires: memory_mib"),
    ],
)
def test_a_mistake_is_found_even_in_a_domain_that_gets_no_machine_yet(nutanix_site, prism, options, words):
    assert words in nutanix_site.refuses("machine_pool", **nutanix_site.pool(replicas=1, **options))
    assert not prism.writes


@pytest.mark.parametrize(
    "write",
    [VMS, VMS + ID + r"/\$actions/power-on", VMS + ID + r"/\$actions/disassociate-categories"],
    ids=["create", "power on", "finish marking"],
)
def test_a_run_that_is_cut_short_heals(nutanix_site, prism, write):
    prism.intercept("POST", write, lambda call: Reply(403, "Cuts the run short."))
    assert nutanix_site.attempt("machine_pool", **nutanix_site.pool(replicas=1))["failed"]
    nutanix_site.changes("machine_pool", **nutanix_site.pool(replicas=1))
    assert nutanix_site.states() == ["running"]
    assert "plumbline.starting:prod" not in prism.category_names(*prism.vms.values())


@pytest.mark.parametrize("power", [{"powerState": "UNDETERMINED"}, {"powerState": "$UNKNOWN"}, {}])
def test_an_unreadable_power_state_deletes_nothing_unasked(nutanix_site, prism, monkeypatch, power):
    def time_runs_out(cloud, kind, machine):
        raise Timeout

    monkeypatch.setattr(pool_machines, "settled", time_runs_out)
    pool, spares = nutanix_site.pool(replicas=1), {"name": "ci", "size": 1, "template": nutanix_site.blueprint()}
    nutanix_site.run("machine_pool", **pool)
    nutanix_site.run("cluster_pool", **spares)
    for vm in prism.vms.values():
        del vm["powerState"]
        vm |= power
    prism.calls.clear()
    assert "UNDETERMINED" in nutanix_site.refuses("machine_pool", **pool)
    assert "UNDETERMINED" in nutanix_site.refuses("cluster_pool", **spares)
    assert "cannot tell whether it runs" in nutanix_site.refuses("cluster", name="prod", state="hibernated")
    assert not nutanix_site.run("machine_pool", **pool, wait=False)["changed"]
    assert {call.body["key"] for call in prism.writes if call.method == "POST"} == {"plumbline.notice"}
    assert len(prism.vms) == 2

    nutanix_site.run("machine_pool", **pool, allow_replace=True)
    nutanix_site.run("cluster_pool", name="ci", state="absent")
    assert nutanix_site.states() == ["running"]


def test_an_unreadable_power_state_is_waited_for(nutanix_site, prism):
    def come_round(call):
        vm["powerState"] = "ON"
        return prism.answer(call)

    nutanix_site.run("machine_pool", **nutanix_site.pool(replicas=1))
    (vm,) = prism.vms.values()
    vm["powerState"] = "UNDETERMINED"
    prism.intercept("GET", VMS + ID, come_round)
    assert not nutanix_site.run("machine_pool", **nutanix_site.pool(replicas=1))["changed"]


def test_a_template_is_compared_by_what_it_means(nutanix_site, prism):
    def differences(**changes):
        plan = nutanix_site.check("machine_pool", **nutanix_site.pool(replicas=2, template=EVERY_OPTION | changes))
        return plan["changes"][0]["fields"] if plan["changed"] else {}

    first, second = (prism.clusters.named(name)["extId"] for name in ("pe-a", "pe-b"))
    (share,) = prism.gpus[first]["virtual"]
    prism.gpus[second] = prism.gpus[first] | {"virtual": [share | {"deviceId": 231}]}
    prism.projects["0" * 8 + "-0000" * 3 + "-" + "0" * 12] = "other"
    nutanix_site.changes("machine_pool", **nutanix_site.pool(replicas=2, template=EVERY_OPTION))
    image, vm = prism.images.named("debian-13")["extId"], prism.vms.named("prod-workers-0")
    vm["disks"].append({"diskAddress": {"busType": "SCSI", "index": 2}, "backingInfo": {}})
    assert differences(image=image, gpus=["GRID T4-2Q", "Tesla T4", "Tesla T4"]) == {}

    assert differences(image="debian-14") == {"image": {"before": "debian-13", "after": "debian-14"}}
    assert differences(project="other") == {"project": {"before": "platform", "after": "other"}}
    assert list(differences(gpus=["Tesla T4", "GRID T4-2Q"])) == ["gpus"]
    assert list(differences(data_disks=EVERY_OPTION["data_disks"][:1])) == ["data_disks"]
    assert list(differences(user_data="other")) == ["user_data"]
    del prism.images[image]
    prism.add_image("debian-13")
    assert differences() == {}
    assert differences(follow_image=True) == {"image": {"before": image, "after": "debian-13"}}


def test_the_most_disks_fit_into_the_description(nutanix_site):
    disks = [{"image": "debian-14"}] * 12 + [{"size_gib": 1}] * 20
    pool = nutanix_site.pool(replicas=1, template=TEMPLATE | {"data_disks": disks, "project": "platform"})
    nutanix_site.run("machine_pool", **pool)
    pool["template"] |= {"sockets": 2}
    nutanix_site.changes("machine_pool", **pool, allow_replace=True)


def test_the_boot_disk_stands_in_for_a_wiped_description(nutanix_site, prism):
    nutanix_site.run("machine_pool", **nutanix_site.pool(replicas=1))
    vm = prism.vms.named("prod-workers-0")
    vm["description"] = "Ours"
    result = nutanix_site.run("machine_pool", **nutanix_site.pool(replicas=1))
    assert (result["changed"], result["unchecked"]) == (False, [])
    other = nutanix_site.pool(replicas=1, template=TEMPLATE | {"image": "debian-14"})
    assert list(nutanix_site.check("machine_pool", **other)["changes"][0]["fields"]) == ["image"]

    del vm["disks"][0]["backingInfo"]["dataSource"]
    result = nutanix_site.run("machine_pool", **nutanix_site.pool(replicas=1))
    assert (result["changed"], [one["field"] for one in result["unchecked"]]) == (False, ["image"])


def test_categories_and_labels_change_in_place(nutanix_site, prism):
    def pool(*categories, tier):
        template = TEMPLATE | {"categories": list(categories)}
        return nutanix_site.pool(replicas=1, template=template, labels={"example.org/tier": tier})

    def carried():
        return [name for name in prism.category_names(vm) if not name.startswith("plumbline.")]

    backup, team = prism.add_category("Backup", "daily"), prism.add_category("Team", "web")
    nutanix_site.changes("machine_pool", **pool("Environment:Dev", tier="worker"))
    (vm,) = prism.vms.values()
    assert carried() == ["Environment:Dev", "example.org_tier:worker"]

    vm["categories"].append({"extId": backup})
    result = nutanix_site.changes("machine_pool", **pool("Team:web", "Environment:Production", tier="edge"))
    assert result["changes"][0]["fields"]["categories"]["before"] == ["Environment:Dev"]
    assert carried() == ["Backup:daily", "Environment:Production", "Team:web", "example.org_tier:edge"]
    assert not nutanix_site.run("machine_pool", **pool("Environment:Production", team, tier="edge"))["changed"]

    vm["categories"].remove({"extId": team})
    nutanix_site.changes("machine_pool", **pool("Team:web", tier="edge"))
    assert carried() == ["Backup:daily", "Team:web", "example.org_tier:edge"]

    assert not nutanix_site.run("machine_pool", **nutanix_site.pool(replicas=1))["changed"]
    nutanix_site.changes("machine_pool", **nutanix_site.pool(replicas=1, labels={}))
    assert carried() == ["Backup:daily", "Team:web"]
    nutanix_site.changes("machine_pool", **nutanix_site.pool(replicas=1, template=TEMPLATE | {"categories": []}))
    assert carried() == ["Backup:daily"]
    assert list(prism.vms.values()) == [vm]
    nutanix_site.run("cluster", name="prod", state="absent")
    assert [name for name in nutanix_site.leftovers() if name.startswith("plumbline.")] == []


def test_a_machine_that_remembers_no_keys_does_not_differ(nutanix_site, prism):
    """Release 0.1.0 built such machines."""
    pool = nutanix_site.pool(replicas=1, labels={"tier": "worker"})
    nutanix_site.run("machine_pool", **pool)
    (vm,) = prism.vms.values()
    (remembered,) = (key for key, one in prism.categories.items() if one["key"] == "plumbline.labels.prod")
    vm["categories"].remove({"extId": remembered})
    assert not nutanix_site.run("machine_pool", **pool)["changed"]


def test_a_claim_too_long_for_its_record_is_refused_before_any_write(nutanix_site):
    nutanix_site.run("cluster_pool", name="ci", size=1, template=nutanix_site.blueprint())
    assert "must fit into 512 characters" in nutanix_site.refuses("cluster_claim", name="a" + "\x01" * 99, pool="ci")


def test_a_pool_takes_its_category_along_and_the_last_one_the_clusters(nutanix_site, prism):
    for name in ("workers", "masters"):
        nutanix_site.run("machine_pool", **nutanix_site.pool(name=name, replicas=1))
    nutanix_site.run("machine_pool", name="workers", cluster="prod", state="absent")
    assert [name for name in nutanix_site.leftovers() if "workers" in name] == []
    prism.intercept("DELETE", CATEGORIES + ID, lambda call: Reply(403, "Cuts the run short."))
    assert nutanix_site.attempt("machine_pool", name="masters", cluster="prod", state="absent")["failed"]
    nutanix_site.changes("machine_pool", name="masters", cluster="prod", state="absent")
    assert nutanix_site.leftovers() == []


def test_an_installers_cluster_goes_but_for_what_is_shared(nutanix_site, prism):
    owned, shared = (prism.add_category(INSTALLER, value) for value in ("owned", "shared"))
    neighbours = prism.add_category(f"{INSTALLER}2", "owned")
    for name, categories in (("master", [owned]), ("master", [owned]), ("bastion", [shared]), ("x12", [neighbours])):
        prism.add_vm(name, categories)
    for name, categories in (("ignition", [owned]), ("rhcos", [shared, neighbours]), ("both", [owned, shared])):
        prism.add_image(name, categories)
    template = TEMPLATE | {"categories": [f"{INSTALLER}:owned"]}
    nutanix_site.run("machine_pool", **nutanix_site.pool(replicas=1, template=template))
    assert "only for `state: absent`" in nutanix_site.refuses("cluster", name="prod", infra_id="prod-x1")

    result = nutanix_site.changes("cluster", name="prod", infra_id="prod-x1", state="absent")
    assert names(prism.vms) == ["bastion", "x12"]
    assert names(prism.images) == ["both", "debian-13", "debian-14", "installer.iso", "rhcos"]
    assert prism.category_names(prism.images.named("rhcos")) == [f"{INSTALLER}2:owned"]
    assert nutanix_site.leftovers() == ["bastion", f"{INSTALLER}2:owned", "x12"]
    assert ("sharing", f"{INSTALLER}:shared on image rhcos") in [change[:2] for change in summary(result)]


def test_a_pool_is_built_and_read_within_real_rate_limits(nutanix_site, prism):
    for number in range(250):
        prism.add_vm(f"other-{number}")
    prism.limits_rates = True
    nutanix_site.run("machine_pool", **nutanix_site.pool(replicas=12, concurrency=12))
    assert nutanix_site.states("prod-") == ["running"] * 12
    prism.calls.clear()
    assert not nutanix_site.run("machine_pool", **nutanix_site.pool(replicas=12))["changed"]
    assert len([call for call in prism.calls if call.reply.status == 200]) <= 10


@pytest.mark.parametrize("teardown", ["machine_pool", "cluster"])
def test_a_clone_is_in_no_pool_and_outlives_it(nutanix_site, prism, teardown):
    nutanix_site.run("machine_pool", **nutanix_site.pool(replicas=1))
    prism.clone_vm(prism.vms.named("prod-workers-0"), "prod-workers-1")
    assert not nutanix_site.run("machine_pool", **nutanix_site.pool(replicas=1))["changed"]
    nutanix_site.changes("machine_pool", **nutanix_site.pool(replicas=2))
    assert names(prism.vms) == ["prod-workers-0", "prod-workers-1", "prod-workers-2"]
    naming = {"name": "prod"} if teardown == "cluster" else {"name": "workers", "cluster": "prod"}
    nutanix_site.changes(teardown, **naming, state="absent")
    assert nutanix_site.leftovers() == ["prod-workers-1"]
