import json

import pytest
from ansible.errors import AnsibleFilterError
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts.masking import masked_diff
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts.options import described
from ansible_collections.plumbline.cloud.plugins.plugin_utils._nova_ha.config_file import to_oslo_config
from ansible_collections.plumbline.cloud.plugins.plugin_utils._nova_ha.overrides import oslo_overrides
from hypothesis import example, given, settings
from hypothesis import strategies as st
from oslo_config import cfg

from tests.support.playbook import Ansible

PIECES = ["$", "$$", "\\", "$host", "${a}", "%", "%s", "'", '"', " ", "\t", "\n", "#", ";", "=", ":", "[a]", "é", "a"]


def option(section, name, kind="String", **details):
    blank = {"repeats": False, "choices": [], "min": None, "max": None, "formerly": []}
    return {"section": section, "name": name, "type": kind} | blank | details


OPTIONS = [
    option("DEFAULT", "debug", "Boolean"),
    option("scheduler", "max_attempts", "Integer", min=1),
    option("filter_scheduler", "enabled_filters", "List", formerly=[["default", "scheduler_default_filters"]]),
    option("libvirt", "virt_type", choices=["kvm", "qemu"]),
    option("pci", "alias", repeats=True),
]


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=5).map("".join))
@example("a\n[other]\nkey = 1")
def test_oslo_config_reads_back_the_same_text(tmp_path_factory, text):
    try:
        content = to_oslo_config({"a": {"value": text, "after": "x"}})
    except AnsibleFilterError:
        assert any(not line or line != line.strip() for line in text.split("\n")[1:])
        return
    file = tmp_path_factory.getbasetemp() / "read-back.conf"
    file.write_text(content)
    config = cfg.ConfigOpts()
    config.register_opts([cfg.StrOpt("value"), cfg.StrOpt("after")], "a")
    config(["--config-file", str(file)])
    assert (config.a.value, config.a.after) == (text, "x")


@pytest.mark.parametrize("sections", [{"a]\n[b": {"x": 1}}, {"a": {"x = 1\ny": 1}}, {"a": {"x": "1\ry = 2"}}])
def test_what_would_become_another_option_is_refused(sections):
    with pytest.raises(AnsibleFilterError):
        to_oslo_config(sections)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ("scheduler_max_attempts=20", "Use [scheduler] max_attempts."),
        ({"filter_scheduler": {"max_attempts": 20}}, "Use [scheduler] max_attempts."),
        ("scheduler_default_filters=A,B", "Use [filter_scheduler] enabled_filters."),
        ({"scheduler": {"max-attempts": 2}}, "Use [scheduler] max_attempts."),
        ({"sheduler": {"max_atempts": 2}}, "Did you mean '[scheduler] max_attempts'?"),
        ({"nothing": {"like_it": 2}}, "would be ignored"),
        ({"scheduler": {"max_attempts": "many"}}, "takes a whole number"),
        ({"scheduler": {"max_attempts": 0}}, "takes at least 1"),
        ({"debug": "perhaps"}, "takes true or false"),
        ({"libvirt": {"virt_type": "xen"}}, "one of kvm, qemu"),
        ({"debug": True, "default": {"debug": False}}, "given twice"),
        ("debug", "key=value"),
        (["debug=true"], "options by section"),
    ],
)
def test_a_bad_override_is_explained(overrides, message):
    with pytest.raises(AnsibleFilterError) as refusal:
        oslo_overrides(overrides, OPTIONS)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("declared", "good", "bad"),
    [
        (cfg.StrOpt("value", choices=["rbd"]), "rbd", "RBD"),
        (cfg.URIOpt("value"), "http://a", "junk"),
        (cfg.IPOpt("value"), "10.0.0.1", "host"),
        (cfg.DictOpt("value"), {"a": 1}, "a"),
        (cfg.ListOpt("value", item_type=cfg.types.Integer()), [1, 2], [1, "two"]),
    ],
)
def test_a_value_is_refused_if_its_option_would_refuse_it(declared, good, bad):
    def check(value):
        overrides = {"Section": {"value": value}}
        return oslo_overrides(overrides, [described("section", declared, oslo_overrides(overrides))])

    assert "value" in check(good)["section"]
    with pytest.raises(AnsibleFilterError, match="value takes"):
        check(bad)


def test_lists_take_the_form_of_their_option():
    overrides = {"debug": True, "Filter_Scheduler": {"enabled_filters": ["A", "B"]}, "pci": {"alias": [{"a": 1}, "b"]}}
    text = to_oslo_config(oslo_overrides(overrides | {"mdev_a": {"device_addresses": [1, 2]}}, OPTIONS))
    assert "[DEFAULT]\ndebug = true\n" in text
    assert "[filter_scheduler]\nenabled_filters = A,B\n" in text
    assert 'alias = {"a": 1}\nalias = b\n' in text
    assert "device_addresses = 1,2\n" in text


@pytest.mark.parametrize(
    "line",
    [
        "password = hush",
        "#admin_password: hush",
        "metadata_proxy_shared_secret=hush\n  hush",
        "memcache_secret_key = hush",
        "connection = mysql://nova:hush@db/nova?charset=utf8",
        "connection = mysql://nova:a@hush/hush,hush@db/nova",
        "transport_url = rabbit://a:hush@one:5672,a:hush@two:5672/",
        "transport_url = rabbit://a:hush@one:5672,\n  a:hush@two:5672/",
    ],
)
def test_a_diff_shows_no_secret(line):
    assert "hush" not in masked_diff("f", line + "\nx = 1\n", line.replace("hush", "hush2") + "\nx = 2\n")


def test_a_diff_shows_what_changed_beside_a_secret():
    before = "url = rabbit://a:hush@one:1,a:hush@two:1/\npassword = hush\n"
    diff = masked_diff("f", before, before.replace("one", "three").replace("= hush", "= other"))
    assert "+url = rabbit://a:********@three:1,a:********@two:1/\n" in diff
    assert "-password = ********\n" in diff


def test_the_module_writes_once_and_keeps_secrets(tmp_path):
    ansible, file = Ansible(tmp_path), tmp_path / "nova.conf"
    file.write_text("[a]\npassword = hush-old\nworkers = 9\n")
    content = "{{ sections | plumbline.cloud.to_oslo_config }}"
    write = {"plumbline.cloud.oslo_config_file": {"path": str(file), "content": content, "mode": "0640"}}
    variables = ansible.write("vars.json", json.dumps({"sections": {"a": {"password": "hush-$", "workers": 1}}}))
    run = ansible.run(ansible.play([write | {"check_mode": True}, write, dict(write)]), "-D", "-vvv", f"-e@{variables}")
    assert run.count("changed") == 2
    assert "-workers = 9" in run.output
    assert "hush" not in run.output
    assert file.read_text().endswith("[a]\npassword = hush-\\$\nworkers = 1\n")
    assert file.stat().st_mode & 0o777 == 0o640
