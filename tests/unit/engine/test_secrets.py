"""Secrets stay out of messages, and masking leaves data alone. No cloud is reached."""

import json
import subprocess
import sys

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._ansible.sentences import summary
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.plan import HIDDEN, Action, Difference
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.planning.differences import AS_BUILT
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.planning.item import cannot_change
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.key_manager.secret import Secret

from tests.support.modules import Modules, load_module

URI = "https://me:p%40ss-word@images.example.com/debian.raw?expires=1&signature=0123456789abcdef0123"
SIGNED = URI.replace("me:p%40ss-word@", "")


@pytest.mark.parametrize(
    "typo",
    [
        {"password:hunter2": None},
        {"password=hunter2": None},
        {"password hunter2": None},
        {"pasword:hunter2": "the rest after a colon"},
        {"password": "before the comma", "hunter2": None},
    ],
)
def test_a_typo_is_refused_without_its_value(typo, tmp_path):
    modules = Modules("no-such-cloud", tmp_path)
    messages = [
        modules.refuses("identity_user", name="me", **typo),
        modules.refuses("topology", name="shop", resources=[{"identity_user": {"name": "me"} | typo}]),
    ]
    assert ["unknown option" in message and "hunter2" not in message for message in messages] == [True, True], messages


@pytest.mark.parametrize(
    "options",
    [
        {"auth": {"password:hunter2": None}},
        {"cloud": {"auth": {"password:hunter2": None}}},
        {"resources": [{"identity_user": {"name": "me"}, "password:hunter2": None}]},
        {"resources": [{"password:hunter2": None}]},
        {"resources": [{"server": {"name": "web", "metadata": {"password:hunter2": None}}}]},
    ],
)
def test_a_typo_elsewhere_is_refused_without_its_value(options, tmp_path):
    message = Modules("no-such-cloud", tmp_path).refuses("topology", **{"name": "shop", "resources": []} | options)
    assert "'password...'" in message
    assert "hunter2" not in message


def test_a_module_started_without_its_action_plugin_repeats_no_typo(tmp_path):
    file = tmp_path / "arguments.json"
    file.write_text(json.dumps({"ANSIBLE_MODULE_ARGS": {"name": "me", "password:hunter2": None}}))
    module = "ansible_collections.plumbline.cloud.plugins.modules.identity_user"
    run = subprocess.run([sys.executable, "-m", module, file], capture_output=True, text=True, check=False)
    assert "unknown option 'password...'" in json.loads(run.stdout)["msg"]
    assert "hunter2" not in run.stdout + run.stderr


def test_messages_are_masked_and_data_is_not():
    def result(word):
        change = {"name": "shop-data", "fields": {"msg": {"after": "shop"}}, "msg": word, "blockers": [word]}
        data = {"resources": [{"volume": {"name": "shop-data", "metadata": {"msg": "shop"}}}]}
        return data | {"msg": word, "exception": word, "blockers": [word], "failures": [change]}

    mask = load_module("topology_info").mask({"auth": {"password": "shop"}})
    assert mask.result(result("shop")) == result("********")


@pytest.mark.parametrize(
    ("uri", "echo"),
    [(URI, URI), (URI, URI[:16]), (URI, "p@ss-word"), (SIGNED, SIGNED[:-5]), (SIGNED, "0123456789abcdef0123")],
)
def test_an_images_uri_is_masked_whole_or_in_part(uri, echo):
    image = {"name": "debian", "uri": uri}
    tasks = {
        "image": image,
        "topology": {"resources": [{"plumbline.cloud.image": image}]},
        "cluster_pool": {"template": {"topology_resources": [{"image": image}]}},
    }
    for name, arguments in tasks.items():
        assert load_module(name).mask(arguments).text(f"Cannot fetch {echo} now") == "Cannot fetch ******** now"


@pytest.mark.parametrize("sides", [Difference(HIDDEN, HIDDEN), AS_BUILT])
def test_a_refusal_does_not_contrast_two_hidden_values(sides):
    blocker = cannot_change({"payload": sides, "size": Difference(1, 2)}, "Advice.")
    assert blocker.message.endswith(": payload differs (its value is secret); size is 1 but should be 2. Advice.")


@pytest.mark.parametrize(
    ("sides", "sentence"),
    [
        (Difference(HIDDEN, HIDDEN), "It differs, and its value is secret."),
        (AS_BUILT, "It differs, and its value is secret."),
        (Difference({"key": HIDDEN}, {"key": HIDDEN}), "It differs in a part that is secret."),
        (Difference(None, HIDDEN), "Found: none. Declared: (secret)."),
        (Difference(HIDDEN, None), "Found: (secret). Declared: none."),
    ],
)
def test_a_summary_does_not_contrast_two_hidden_values(sides, sentence):
    assert summary(Secret(), "key", Action.UPDATE, {"payload": sides}) == [f"payload: {sentence}"]
