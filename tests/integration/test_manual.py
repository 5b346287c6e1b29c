"""The manual's links and YAML examples. The examples that need only the lab also run there, in check mode."""

import importlib
import re

import pytest
import yaml
from ansible_collections.plumbline.cloud.plugins.inventory import openstack as inventory
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import InvalidInput
from ansible_collections.plumbline.cloud.plugins.plugin_utils._migration.advice import checked_options
from ansible_collections.plumbline.cloud.plugins.plugin_utils._migration.arguments import options_in
from ansible_collections.plumbline.cloud.plugins.plugin_utils._migration.nodes import parse

from tests.lab.layout import COMPUTES
from tests.support.network_agents import registered_agent
from tests.support.playbook import ROOT, Ansible
from tests.support.scenario import network

OURS = "plumbline.cloud."
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
EXAMPLES = {
    f"{page.name}-{number}": block
    for page in PAGES
    if page.name not in ("tutorial.md", "production.md")  # test_guide.py runs them
    for number, block in enumerate(re.findall(r"(?ms)^ *```ya?ml\n(.*?)^ *```", page.read_text()), 1)
}
NAMES_A_USERS_FILE = re.compile(r"template: heat/|_file: /etc/")
VARIABLES = {
    "disk_image": __file__,
    "failing_host": COMPUTES[0],
    "topology_resources": [{"network": {"name": "shop"}}],
    "billing_password": "correct horse",
    "bmc_password": "battery staple",
}
# What a topology file in the manual may take for granted.
GIVEN = [
    *network("shop", "10.0.0.0/24"),
    {"router": {"name": "shop", "network": "public", "interfaces": ["shop"]}},
    {"image": {"name": "debian-13", "filename": __file__, "disk_format": "raw"}},
    {"server": {"name": "web1", "image": "cirros", "flavor": "m1.tiny", "network": "shop"}},
]


def names(entries):
    return {(kind, options.get("name")) for entry in entries for kind, options in entry.items()}


def tasks_in(example):
    """A topology file counts as the task that deploys it."""
    if isinstance(example, dict):
        listed = example.get("topology_resources", [])
        resources = listed + [entry for entry in GIVEN if not names([entry]) <= names(listed)]
        return [{f"{OURS}topology": {"name": "manual", "resources": resources}}] if listed else []
    sections = ("pre_tasks", "tasks", "post_tasks", "handlers", "block", "rescue", "always")
    nested = [tasks_in([task for part in sections for task in item.get(part, ())]) or [item] for item in example]
    return [task for tasks in nested for task in tasks]


def calls(example):
    return [
        (key.removeprefix(OURS), options or {})
        for task in tasks_in(example)
        for key, options in task.items()
        if key.startswith(OURS)
    ]


def source_of(name):
    return importlib.import_module(f"ansible_collections.plumbline.cloud.plugins.modules.{name}")


def check_call(name, options):
    source = source_of(name)
    documented = yaml.safe_load(source.DOCUMENTATION)["options"]
    for option, about in documented.items():
        assert not about.get("required") or {option, *about.get("aliases", ())} & set(options), f"{name}: {option}"
    if hasattr(source, "MODULE"):
        checked_options(source.MODULE, options_in(parse(yaml.safe_dump(options))[0]))
    else:
        assert set(options) <= set(documented)
    if name == "topology" and isinstance(options.get("resources"), list):
        for entry in options["resources"]:
            ((kind, given),) = entry.items()
            check_call(kind.removeprefix(OURS), {k: v for k, v in given.items() if k not in ("twin_id", "marked_by")})


def check_variables(variables):
    """Each must be one that a playbook or role reads. A group of an inventory holds more of them."""
    files = (file for folder in ("playbooks", "roles") for file in (ROOT / folder).rglob("*.yml"))
    known = {word for file in files for word in re.findall(r"\w+", file.read_text())}
    for name, value in variables.items():
        if isinstance(value, dict) and value.keys() & {"hosts", "children", "vars"}:
            for inner in (value.get("vars"), value.get("children"), *(value.get("hosts") or {}).values()):
                check_variables(inner or {})
        else:
            assert name in known or name.startswith("ansible_") or value is None


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_valid(name):
    example = yaml.safe_load(EXAMPLES[name])
    for call in calls(example):
        check_call(*call)
    if isinstance(example, dict) and "plugin" in example:
        shared = {"compose", "groups", "keyed_groups", "strict", "cache", "cache_plugin", "cache_connection"}
        assert set(example) <= shared | set(yaml.safe_load(inventory.DOCUMENTATION)["options"])
    elif isinstance(example, dict):
        check_variables(example)


@pytest.mark.parametrize("entry", [{"subnet": {"name": "a", "cidr": "10/8"}}, {"network": {"name": "a", "size": 1}}])
def test_a_wrong_example_would_be_found(entry):
    with pytest.raises(InvalidInput):
        check_call("topology", {"name": "a", "resources": [entry]})


@pytest.mark.exhaustive
@pytest.mark.usefixtures("barbican", "designate", "heat", "ironic", "magnum", "manila", "swift")
def test_the_examples_are_planned_on_the_lab(admin_modules, tmp_path):
    texts = (text for text in EXAMPLES.values() if not NAMES_A_USERS_FILE.search(text))
    examples = [example for example in map(yaml.safe_load, texts) if calls(example)]
    on_the_lab = [one for one in examples if not any(name.startswith("nutanix_") for name, options in calls(one))]
    tasks = [task for example in on_the_lab for task in tasks_in(example)]
    ansible = Ansible(tmp_path, only=admin_modules.cloud)
    with registered_agent("network1", "L3 agent", "neutron-l3-agent"):
        run = ansible.run(ansible.play(tasks, vars=VARIABLES, ignore_errors=True), "--check")
    assert run.count("ignored") == 0, run.output
    assert run.count("ok") >= len(tasks) > 0


def anchors(page):
    prose = re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text())
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", prose)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
