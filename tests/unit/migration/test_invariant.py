"""However a playbook is laid out, each task ends with the module, options and defaults that it had."""

import tempfile
from pathlib import Path

import yaml
from ansible_collections.plumbline.cloud.plugins.plugin_utils._migration.migration import migrate
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

MODULES = ("openstack.cloud.network", "openstack.cloud.vpn_service")
SHARED = {"cloud": "shared\n"}  # one object, so that the dumper writes an anchor

values = st.just(SHARED) | st.fixed_dictionaries({"cloud": st.text("a é😀:#\n", max_size=6)})
defaults = st.dictionaries(st.sampled_from([*MODULES, "group/openstack.cloud.openstack"]), values)
tasks = st.recursive(
    st.sampled_from(MODULES).map(lambda module: {module: {"name": module}}),
    lambda inner: st.fixed_dictionaries(
        {"block": st.lists(inner, min_size=1, max_size=3), "module_defaults": defaults}
    ),
    max_leaves=5,
)
layouts = st.fixed_dictionaries(
    {
        "default_flow_style": st.sampled_from([True, False, None]),
        "default_style": st.sampled_from([None, '"', "'"]),
        "line_break": st.sampled_from(["\n", "\r\n"]),
        "indent": st.integers(2, 5),
        "width": st.sampled_from([20, 200]),
        "sort_keys": st.booleans(),
    }
)


def effective(task, inherited):
    inherited = inherited | task.get("module_defaults", {})
    if "block" in task:
        return [found for child in task["block"] for found in effective(child, inherited)]
    ((name, options),) = task.items()
    collection, module = name.rsplit(".", 1)
    return [(collection, module, options, inherited.get(f"group/{collection}.openstack"), inherited.get(name))]


@settings(max_examples=60, database=None, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
@given(tasks, layouts)
def test_each_task_keeps_its_options_and_defaults(task, layout):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "tasks.yml")
        file.write_bytes(yaml.safe_dump([task], allow_unicode=True, **layout).encode())
        migrate(file, check_mode=False, with_diff=False)
        assert effective(yaml.safe_load(file.read_bytes())[0], {}) == [
            ("plumbline.cloud" if module == "network" else collection, module, *rest)
            for collection, module, *rest in effective(task, {})
        ]
        assert not migrate(file, check_mode=False, with_diff=False)["changed"]
