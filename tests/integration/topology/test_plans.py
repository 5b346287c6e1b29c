"""What was approved is what runs, entries can be renamed and picked, and attributes flow from one entry to another."""

import hashlib
import json
from pathlib import Path

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._ansible import plan_file
from ansible_collections.plumbline.cloud.plugins.module_utils._ansible.references import reference_word
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.templates import Attribute

from tests.lab.projects import temporary_project
from tests.support import faults
from tests.support.modules import Modules, ref
from tests.support.playbook import Ansible
from tests.support.scenario import network

pytestmark = pytest.mark.slow

SERVER = {"image": "cirros", "flavor": "m1.tiny", "network": "shop"}
SHOP = network("shop", "10.0.0.0/24")
# What plan-format-1.json approves.
SAMPLED = [
    *SHOP,
    {"router": {"name": "shop", "interfaces": ["shop"], "tags": ["edge"]}},
    {"security_group": {"name": "web", "security_group_rules": [{"protocol": "icmp"}]}},
    {"port": {"name": "vip", "network": "shop", "fixed_ips": [{"ip_address": "10.0.0.9"}]}},
    {"volume": {"name": "data", "size": 1}},
]


class Shop:
    def __init__(self, modules, file):
        self.modules, self.file = modules, str(file)

    def plan(self, resources, **options):
        return self.modules.check("topology", name="shop", resources=resources, save_plan=self.file, **options)["plan"]

    def apply(self, resources, **options):
        return self.modules.run("topology", name="shop", resources=resources, plan_file=self.file, **options)

    def refuses(self, resources, **options):
        return self.modules.refuses("topology", **{"name": "shop"} | options, resources=resources, plan_file=self.file)

    def deploy(self, resources, **options):
        return self.modules.run("topology", name="shop", resources=resources, **options)


@pytest.fixture
def shop(modules, tmp_path):
    return Shop(modules, tmp_path / "shop.plan")


def actions(result):
    return sorted((one["action"], one["kind"], one["name"]) for one in result["changes"])


@pytest.mark.exhaustive
def test_a_plan_has_a_line_for_each_resource_with_the_drastic_ones_first(shop, tmp_path):
    shop.deploy([*SHOP, {"volume": {"name": "old", "size": 1}}])
    changed = [
        {"network": {"name": "shop", "mtu": 1300}},
        network("shop", "10.0.1.0/24")[1],
        {"router": {"name": "```"}},
    ]
    options = {"prune": True, "allow_replace": True, "allow_data_loss": True}
    lines = shop.plan(changed, save_markdown=str(tmp_path / "plan.md"), **options)
    assert [line for line in lines if not line.startswith(" ")] == [
        "-   delete volume 'old'",
        "-/+ replace subnet 'shop'",
        "~   update network 'shop'",
        "+   create router '```'",
        "Plan: 1 to create, 1 to update, 1 to replace, 1 to delete.",
    ]
    assert "cidr: 10.0.0.0/24 -> 10.0.1.0/24 (forces replacement)" in map(str.strip, lines)
    assert lines[1].strip().startswith("lost: volume 'old'")
    assert "\n````diff\n" in (tmp_path / "plan.md").read_text()
    assert shop.apply(changed, **options)["plan"][-1] == "Done: 1 created, 1 updated, 1 replaced, 1 deleted."


def test_only_the_approved_changes_run(shop, modules, project, tmp_path):
    def stack(description="new", **more):
        return [{"network": {"name": "shop", "description": description, **more}}, {"router": {"name": "shop"}}]

    neutron = project.sdk.network
    shop.deploy(stack("old")[:1])
    shop.plan(stack())
    assert "description should be 'other', and the plan has another value" in shop.refuses(stack("other"))
    assert "mtu is" in shop.refuses(stack(mtu=1300))
    assert "security_group 'more' (entry 3): to create it is not" in shop.refuses(
        [*stack(), {"security_group": {"name": "more"}}]
    )
    assert "tags is not as in the plan" in shop.refuses([stack()[0], {"router": {"name": "shop", "tags": ["a"]}}])
    assert "is for topology 'shop'" in shop.refuses(stack(), name="other")
    assert "is to deploy" in shop.refuses(stack(), state="absent")
    with temporary_project("test", quick_login=True) as other:
        assert f"project {other.name}" in Shop(Modules(other.cloud, tmp_path), shop.file).refuses(stack())

    neutron.update_network(neutron.find_network("shop"), description="by hand")
    assert "description is now 'by hand', which the plan did not show" in shop.refuses(stack())
    neutron.update_network(neutron.find_network("shop"), description="old")
    stranger = neutron.create_router(name="shop")
    assert "someone else has made" in shop.refuses([stack()[0], {"router": {"name": "shop", "adopt": True}}])
    neutron.delete_router(stranger)

    assert "Not done, as the file no longer asks for it: create router 'shop'" in shop.apply(stack()[:1])["plan"]
    assert len(shop.apply(stack())["changes"]) == 1
    assert not shop.apply(stack())["changed"]

    shop.plan([*stack(), {"security_group": {"name": "ssh", "security_group_rules": []}}])
    applied = [*stack(), {"security_group": {"name": "ssh", "security_group_rules": []}}]
    group = shop.apply(applied)["resources"]["security_group"]["ssh"]
    neutron.create_security_group_rule(security_group_id=group["id"], direction="ingress", protocol="icmp")
    assert "security_group_rules is now" in shop.refuses(applied)
    neutron.delete_security_group(group["id"])
    modules.run("server_group", name="spread", policy="affinity")
    assert "to claim it" in shop.refuses([*stack(), {"server_group": {"name": "spread", "adopt": True}}])

    shop.plan(stack(), state="absent")
    shop.deploy([*stack(), {"security_group": {"name": "later"}}])
    assert "security_group 'later': to delete it is not in the plan" in shop.refuses(stack(), state="absent")
    modules.run("security_group", name="later", state="absent")
    assert len(shop.apply(stack(), state="absent")["changes"]) == 2


@pytest.mark.exhaustive
def test_the_same_plan_finishes_a_half_finished_run(shop, modules, proxy):
    rules = [{"protocol": "tcp", "port_range_min": 22, "port_range_max": 22}]
    shop.deploy([*SHOP, {"security_group": {"name": "old"}}])
    stack = [
        *network("shop", "10.0.1.0/24"),
        {"security_group": {"name": "ssh", "security_group_rules": rules, "tags": ["a"]}},
        {"router": {"name": "shop", "interfaces": ["shop"]}},
    ]
    options = {"name": "shop", "resources": stack, "prune": True, "allow_replace": True, "concurrency": 1}
    shop.plan(stack, prune=True, allow_replace=True)
    refusal = faults.answer(400, {"NeutronError": {"message": "Not now.", "type": "BadRequest"}})
    runs = 0
    while (runs := runs + 1) < 40:
        # Every run gets a few writes further, and then all of its writes fail.
        sent = len(proxy.writes)
        proxy.rules.clear()
        proxy.add(
            refusal, write=True, when=lambda request, sent=sent: len(proxy.writes) - sent > 4 and not request.is_lease
        )
        result = modules.through(proxy).attempt("topology", plan_file=shop.file, **options)
        assert "plan did not show" not in result.get("msg", ""), result["msg"]
        if not result.get("failed"):
            break
    assert 2 < runs < 40
    assert not shop.deploy(stack, prune=True)["changed"]


def test_a_plan_hides_secrets_and_notices_that_one_changed(shop, project, tmp_path):
    """The secrets are no hexadecimal numbers, which a plan's random digests would now and then contain."""

    def stack(pin):
        return [{"server": {"name": "web", "image": "cirros", "flavor": "m1.tiny", "nics": [], "userdata": pin}}]

    lines = shop.plan(stack("pin-lynx"))
    first = (tmp_path / "shop.plan").read_text()
    board = project.sdk.network.find_security_group("default").id
    assert not any(
        text in first + "".join(lines) for text in ("lynx", board, hashlib.sha256(b"pin-lynx").hexdigest()[:12])
    )
    message = shop.refuses(stack("pin-lyre"))
    assert "userdata is not as in the plan" in message
    assert not any(word in message for word in ("lynx", "lyre"))
    shop.plan(stack("pin-lynx"))
    digests = [
        json.loads(text)["plumbline_plan"]["changes"][0]["options"]
        for text in (first, (tmp_path / "shop.plan").read_text())
    ]
    assert digests[0]["userdata"] != digests[1]["userdata"]


def test_a_name_that_has_come_to_mean_another_resource_is_not_approved(shop, modules):
    def stack(*groups):
        return [*SHOP, {"port": {"name": "vip", "network": "shop", "security_groups": list(groups)}}]

    shop.deploy(stack())
    modules.run("security_group", name="theirs")
    shop.plan(stack("theirs"))
    modules.run("security_group", name="theirs", state="absent")
    modules.run("security_group", name="theirs")
    assert "now means another resource" in shop.refuses(stack("theirs"))


def test_the_markdown_hides_a_secret_that_another_option_repeats(shop, tmp_path):
    words = " ".join(f"word{number}" for number in range(30))
    server = {"name": "web", "image": "cirros", "flavor": "m1.tiny", "nics": [], "userdata": words}
    lines = shop.plan([{"server": server | {"description": words}}], save_markdown=str(tmp_path / "plan.md"))
    assert "word2" not in "".join(lines) + (tmp_path / "plan.md").read_text()


def test_a_plan_replaces_only_a_plan_and_a_damaged_one_is_refused(shop, modules, tmp_path):
    file = tmp_path / "shop.plan"
    file.write_text("topology_name: shop\n")
    refused = modules.attempt("topology", check_mode=True, name="shop", resources=SHOP, save_plan=str(file))
    assert ("Name another file" in refused["msg"], file.read_text()) == (True, "topology_name: shop\n")
    assert "is not a plan" in shop.refuses(SHOP)
    file.unlink()
    shop.plan(SHOP)
    text = file.read_text()
    file.write_text(text.replace('"format": 1', '"format": 2'))
    assert "needs a later release" in shop.refuses(SHOP)
    file.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert len(shop.apply(SHOP)["changes"]) == 2
    assert shop.plan(network("shop", "10.0.1.0/24"))[-1].startswith("Plan, which a real run refuses")
    assert not file.exists()


def test_a_plan_of_format_1_is_applied(shop, project, monkeypatch):
    """The sample was saved with another project's key, which stands in for this one's."""
    monkeypatch.setattr(plan_file, "_key_material", lambda cloud: "the key of the sample")
    sample = json.loads(Path(__file__).with_name("plan-format-1.json").read_text())
    sample["plumbline_plan"]["target"]["project_id"] = project.id
    Path(shop.file).write_text(json.dumps(sample))
    assert "size is not as in the plan" in shop.refuses([*SAMPLED[:-1], {"volume": {"name": "data", "size": 2}}])
    assert len(shop.apply(SAMPLED)["changes"]) == len(SAMPLED)


@pytest.mark.exhaustive
def test_a_rename_replaces_nothing_and_changes_no_port(shop, project):
    def stack(name, **former):
        return [
            {"network": {"name": name, **former}},
            {"subnet": {"name": name, "network": name, "cidr": "10.0.0.0/24", **former}},
            {"security_group": {"name": name, **former}},
            {"security_group_rule": {"security_group": name, "protocol": "icmp"}},
            {"volume": {"name": name, "size": 1, **former}},
            {
                "server": {
                    "name": name,
                    **SERVER,
                    "network": name,
                    "security_groups": [name],
                    "volumes": [name],
                    **former,
                }
            },
        ]

    before = shop.deploy(stack("old"))["resources"]["server"]["old"]
    renamed = stack("new", renamed_from="old")
    shop.plan(renamed, prune=True)
    result = shop.apply(renamed, prune=True, allow_replace=True)
    assert {(one["action"], *one["fields"]) for one in result["changes"]} == {("update", "name")}
    after = result["resources"]["server"]["new"]
    assert (after["id"], after["interfaces"][0]["port_id"]) == (before["id"], before["interfaces"][0]["port_id"])
    audit = shop.deploy(renamed, audit=True, prune=True)
    assert (audit["changes"], audit["undeclared"], audit["marked"]) == ([], [], [])

    project.sdk.network.create_router(name="db")
    assert (
        shop.modules.run(
            "topology", name="x", state="absent", resources=[{"router": {"name": "pg", "renamed_from": "db"}}]
        )["changes"]
        == []
    )

    project.sdk.network.create_network(name="taken")
    taken = [{"network": {"name": "taken", "renamed_from": "new"}}]
    assert "cannot be renamed from 'new'" in shop.modules.is_blocked("topology", name="shop", resources=taken)


@pytest.mark.exhaustive
def test_only_changes_the_named_entries_and_what_they_need(shop):
    shop.deploy([{"security_group": {"name": name}} for name in ("dropped", "also dropped")])
    stack = [*SHOP, *network("other", "10.0.1.0/24"), {"port": {"name": "vip", "network": "shop"}}]
    result = shop.deploy(stack, only=["port.vip"], prune=True)
    assert actions(result) == [("create", "network", "shop"), ("create", "port", "vip"), ("create", "subnet", "shop")]
    assert actions(shop.deploy(stack, only=["security_group.dropped"], prune=True)) == [
        ("delete", "security_group", "dropped")
    ]
    assert "Did you mean 'port.vip'" in shop.modules.refuses(
        "topology", name="shop", resources=stack, only=["port.vpi"]
    )
    assert actions(shop.deploy(stack, only=["port.vip"], state="absent")) == [("delete", "port", "vip")]


@pytest.mark.exhaustive
def test_attributes_flow_between_entries(shop, project):
    address = ref("server", "db", "access_ipv4")
    stack = [
        {
            "server": {
                "name": "web",
                **SERVER,
                "userdata": f"echo ${{HOME}} {address}",
                "metadata": {"db": f"at {address}"},
            }
        },
        {"security_group_rule": {"security_group": "web", "protocol": "icmp", "remote_ip_prefix": f"{address}/32"}},
        {"security_group": {"name": "web"}},
        {"server": {"name": "db", **SERVER}},
        {"floating_ip": {"server": "db"}},
        {"router": {"name": "shop", "network": "public", "interfaces": ["shop"]}},
        *SHOP,
    ]
    lines = shop.plan(stack)
    assert "+   create security_group_rule 'web icmp from (known after apply)'" in lines
    result = shop.apply(stack)
    (public,) = result["outputs"]["server"]["db"]["public"]
    assert len(result["changes"]) == len(stack)
    assert f"server 'db' is at {public}" in result["plan"]
    assert result["resources"]["server"]["web"]["metadata"]["db"] == f"at {public}"
    assert [rule.remote_ip_prefix for rule in project.sdk.network.security_group_rules(protocol="icmp")] == [
        f"{public}/32"
    ]

    audit = shop.deploy(stack, audit=True, prune=True)
    assert (audit["changes"], audit["undeclared"]) == ([], [])
    plain = stack[0]["server"] | {"userdata": f"echo ${{HOME}} {public}", "metadata": {"db": f"at {public}"}}
    assert not shop.deploy([{"server": plain}, *stack[1:]])["changed"]

    stack[4] = {"floating_ip": {"server": "db", "tags": ["labelled"]}}
    assert [one["kind"] for one in shop.deploy(stack, prune=True)["changes"]] == ["floating_ip"]
    assert len(shop.deploy(stack, state="absent")["changes"]) >= len(stack) - 1


@pytest.mark.exhaustive
def test_a_rule_that_is_found_by_a_reference_is_pruned_only_once_that_is_known(shop, project):
    source = ref("router", "edge", "external_gateway_info.external_fixed_ips.0.ip_address")
    rule = {"security_group_rule": {"security_group": "web", "protocol": "icmp", "remote_ip_prefix": f"{source}/32"}}

    def stack(**options):
        return [{"security_group": {"name": "web"}}, {"router": {"name": "edge", "network": "public"} | options}, rule]

    def rules():
        return list(project.sdk.network.security_group_rules(protocol="icmp"))

    shop.deploy([{"router": {"name": "edge"}}])
    shop.plan(stack(), prune=True)
    shop.apply(stack(), prune=True)
    (first,) = rules()
    assert actions(shop.deploy(stack(is_admin_state_up=False), prune=True)) == [("update", "router", "edge")]
    named = [f"security_group_rule.web icmp from {first.remote_ip_prefix}"]
    assert "names no entry" in shop.modules.refuses("topology", name="shop", resources=stack(), only=named, prune=True)
    assert [one.id for one in rules()] == [first.id]


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        ([{"router": {"name": "a", "description": ref("network", "shop", "mut")}}], "no such attribute"),
        ([{"router": {"name": "a", "description": ref("network", "shp", "id")}}], "Did you mean 'shop'"),
        (
            [
                {"port": {"name": "p", "network": "shop"}},
                {"router": {"name": "a", "description": ref("port", "p", "fixed_ips.0.ip_adress")}},
            ],
            "Did you mean 'ip_address'",
        ),
        ([{"router": {"name": ref("network", "shop", "id")}}], "cannot hold a reference"),
        ([{"router": {"name": "a", "description": ref("network", "shop", "id").upper()}}], "a filter has changed"),
        ([{"router": {"name": "a", "description": ref("network", "shop", "id").replace(".", "-")}}], "a filter has"),
        ([{"volume": {"name": "a", "size": ref("network", "shop", "mtu")}}], "only text"),
        (
            [{"router": {"name": a, "description": ref("router", b, "id")}} for a, b in ("ab", "ba")],
            "in a circle",
        ),
    ],
)
@pytest.mark.exhaustive
def test_a_bad_reference_fails_before_any_write(shared_modules, entries, words):
    assert words in shared_modules.refuses("topology", name="shop", resources=[*SHOP, *entries])


def test_a_reference_is_only_what_this_run_signed(shop, modules):
    word = ref("network", "shop", "id")
    forged = reference_word(Attribute("network", "shop", "id"), "the key of another run")
    made = shop.deploy([{"network": {"name": "shop", "description": forged}}])["resources"]["network"]["shop"]
    assert made["description"] == forged
    assert "only in a topology's entries" in modules.refuses("network", name="lone", description=word)


@pytest.mark.exhaustive
def test_the_playbooks_keep_to_a_plan_and_refuse_what_would_slip_past_it(project, tmp_path):
    ansible, plan = Ansible(tmp_path, only=project.cloud), ["-e", "plan_file=shop.plan"]
    group = "{{ lookup('plumbline.cloud.ref', 'security_group', 'db', 'id') %s}}"

    def write(filters=""):
        entries = [
            {"security_group": {"name": "web", "description": group % filters}},
            {"security_group": {"name": "db"}},
        ]
        ansible.write("shop.yml", {"topology_name": "shop", "topology_resources": entries})

    def attempt(playbook, *arguments):
        return ansible.attempt(f"plumbline.cloud.{playbook}", "-e", "@shop.yml", *arguments)

    write()
    assert "description: (known after apply)" in attempt("plan", *plan, "-e", "topology_prune=true").output
    slips = attempt("destroy", "-e", "planfile=shop.plan", "-e", "plan_from_audit=ture audit_ignores=x").output
    assert all(words in slips for words in ("Use -e plan_file=FILE", "plan_from_audit: ", "mean 'audit_ignore'"))
    lines = attempt("deploy", *plan).output.splitlines()
    assert "The plan was made with `prune: true`, and this run has false." in lines
    assert "Done: 2 created, 0 updated, 0 replaced, 0 deleted." in lines
    assert not any(line.startswith("Not done") for line in lines)
    neutron = project.sdk.network
    assert neutron.find_security_group("web").description == neutron.find_security_group("db").id

    write("| b64encode ")
    assert "a filter has changed or dropped a reference" in attempt("plan", *plan).output
    assert not (tmp_path / "shop.plan").exists()
