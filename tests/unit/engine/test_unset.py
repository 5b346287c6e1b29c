"""What null and empty text do to every option of every module, taken from the field tables. No cloud is reached."""

import re

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._ansible.query import QueryModule
from ansible_collections.plumbline.cloud.plugins.module_utils._ansible.resource import ResourceModule
from ansible_collections.plumbline.cloud.plugins.module_utils._ansible.specs import suboptions
from ansible_collections.plumbline.cloud.plugins.module_utils._ansible.topology import TOPOLOGY_MODULES
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import InvalidInput
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.containers import ListOf, Struct
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.declaration import declare
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.fields import Role
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.references import Ref
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.values import Text
from ansible_collections.plumbline.cloud.plugins.module_utils._nutanix.provider import NUTANIX
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.provider import OPENSTACK

from tests.support.modules import load_module
from tests.support.playbook import Ansible
from tests.support.recording import WAYS, choosing, record, task

MODULES = [
    *(
        ResourceModule(cloud, name)
        for cloud in (OPENSTACK, NUTANIX)
        for name, kind in cloud.kinds.items()
        if kind.summary
    ),
    *(QueryModule(cloud, name) for cloud in (OPENSTACK, NUTANIX) for name in cloud.queries),
    *(module(OPENSTACK) for module in TOPOLOGY_MODULES),
]
# Stated here by name, so that a new table cannot pass by describing itself wrongly.
FREE_TEXT = re.compile(r"description|(user_?)?data|opt_value|\w+_reason")
GUARDS = re.compile(
    r"remote_\w+|port_range_\w+|allowed_cidrs|security_groups|security_group_rules|is_public|visibility"
    r"|project(_id)?|owner|(user_|group_|role_|project_|owner_)?domain(_id)?|(client_)?ca_tls_container_ref"
)
LEFT_OUT = "left out"


def walk(path, fields):
    for field in (field for field in fields if field.option):
        yield f"{path}.{field.name}", field
        yield from walk(f"{path}.{field.name}", suboptions(field.type))


OPTIONS = dict(pair for module in MODULES for pair in walk(module.name, module.options))


def outcome(field, given):
    """The value in a list, LEFT_OUT or the message of the refusal."""
    try:
        values = Struct((field,)).parse({field.name: given})
    except InvalidInput as error:
        return str(error)
    return list(values.values()) or LEFT_OUT


def is_refused(field, given, words=""):
    result = outcome(field, given)
    return isinstance(result, str) and result != LEFT_OUT and words in result


def offenders(is_wrong, among=lambda field: True):
    chosen = {path: field for path, field in OPTIONS.items() if among(field)}
    assert chosen
    return [path for path, field in chosen.items() if is_wrong(field)]


def is_name(field):
    """`declare` refuses an empty one unless the entry has a `twin_id`."""
    return field.name == "name" and field.required


def is_ironic_id(field):
    return any(field is one for path, one in OPTIONS.items() if re.fullmatch(r"baremetal_\w+\.id", path))


def test_null_is_never_a_value():
    assert offenders(lambda field: isinstance(outcome(field, None), list)) == []


@pytest.mark.parametrize("empty", ["", " "])
def test_empty_text_is_a_value_only_for_free_text(empty):
    def is_other(field):
        return not (FREE_TEXT.fullmatch(field.name) or is_name(field))

    assert offenders(lambda field: isinstance(outcome(field, empty), list), is_other) == []


def test_a_description_can_be_emptied():
    def is_description(field):
        return field.name == "description" and field.compared

    assert offenders(lambda field: outcome(field, "") != [""], is_description) == []


@pytest.mark.parametrize("unset", ["", None])
def test_an_unset_variable_widens_no_access_and_picks_no_target(unset):
    def is_guard(field):
        is_quota = field is OPTIONS.get(f"quota.{field.name}")  # a count that is named after what it counts
        # Without its `id`, one of Ironic's resources is found by its name or address, which is unique too.
        selects = field.role in (Role.KEY, Role.SCOPE) and not is_name(field) and not is_ironic_id(field)
        return selects or (GUARDS.fullmatch(field.name) and not is_quota)

    assert offenders(lambda field: not is_refused(field, unset), is_guard) == []
    assert is_refused(OPTIONS["security_group.security_group_rules.protocol"], unset)


def test_empty_text_is_no_list_and_no_mapping():
    assert offenders(lambda field: not is_refused(field, ""), lambda field: field.type.shape in ("list", "dict")) == []


@pytest.mark.parametrize("items", [[""], [None], ","])
def test_no_item_of_a_list_is_empty(items):
    def is_list(field):
        return isinstance(field.type, ListOf) and field is not OPTIONS["topology.resources"]  # see test_entries.py

    assert offenders(lambda field: not is_refused(field, items), is_list) == []


def test_false_clears_what_empty_text_may_not():
    def is_wrong(field):
        return outcome(field, False) != [""] or not is_refused(field, "", "Write `false` for none")

    assert offenders(is_wrong, lambda field: field.clearable) == []
    assert outcome(OPTIONS["router.network"], "false") == ["false"]


@pytest.mark.parametrize(
    "path",
    ["volume.availability_zone", "volume.image", "server.key_name", "server.server_group", "server.nics.fixed_ip"],
)
def test_an_empty_name_of_something_optional_is_left_out(path):
    assert outcome(OPTIONS[path], "") == LEFT_OUT


@pytest.mark.parametrize("misread", [1.10, True])
def test_a_float_or_boolean_is_no_name(misread):
    def is_naming(field):
        return isinstance(field.type, Ref) or (isinstance(field.type, Text) and field.name == "name")

    assert offenders(lambda field: not is_refused(field, misread, "quote it"), is_naming) == []
    assert outcome(OPTIONS["topology.name"], 2026) == ["2026"]
    assert is_refused(OPTIONS["server.nics"], [misread], "quote it")


@pytest.mark.parametrize("options", [{"security_groups": None}, {"volumes": ""}, {"nics": [{"floating_ip": ""}]}])
def test_a_task_an_entry_and_a_template_are_refused_alike(options):
    with pytest.raises(InvalidInput) as entry:
        declare(OPENSTACK.kinds["server"], {"name": "web"} | options)
    assert load_module("server").refusal({"name": "web"} | options) == f"server: {entry.value}"
    pool = {"name": "web", "template": options}
    assert load_module("machine_pool").refusal(pool) == f"machine_pool: template: {entry.value}"


def test_server_metadata_takes_null_only_to_remove_a_key():
    kind, options = OPENSTACK.kinds["server_metadata"], {"name": "web", "metadata": {"owner": None}}
    assert declare(kind, options | {"state": "absent"}).values["keys"] == ["owner"]
    with pytest.raises(InvalidInput, match="key 'owner': must not be null"):
        declare(kind, options)


@pytest.mark.parametrize("way", WAYS)
def test_a_task_tells_null_from_omitted_in_both_ways_of_running(way, tmp_path):
    rule, accepted = {"security_group": "db", "cloud": "nowhere"}, "Unknown cloud 'nowhere'"
    cases = {
        "omitted": ("security_group_rule", rule, accepted),
        "unset": ("security_group_rule", rule | {"remote_ip_prefix": "{{ office }}"}, "remote_ip_prefix: is empty"),
        "nested": (
            "security_group",
            {"name": "db", "security_group_rules": [{"protocol": None}]},
            "protocol: is empty",
        ),
        "cleared": ("router", {"name": "edge", "network": False, "cloud": "nowhere"}, accepted),
        "misread": ("topology", {"name": 1.10, "resources": []}, "quote it"),
        "typo": ("identity_user", {"name": "me", "password:hunter2": None}, "unknown option 'password...'"),
    }
    tasks = {name: task(module, options) for name, (module, options, words) in cases.items()}
    played = record(Ansible(tmp_path), tasks, environment=choosing(way), vars={"office": None})
    assert played.way("cleared").startswith(way)
    assert [name for name, (module, options, words) in cases.items() if words not in played.failure(name)] == []
    assert "hunter2" not in str(played.results)


def test_no_refusal_advises_leaving_out_what_restricts_access():
    guards = {path: field for path, field in OPTIONS.items() if GUARDS.fullmatch(field.name)}
    assert "security_group_rule.remote_address_group" in guards
    assert [path for path, field in guards.items() if "leave" in str(outcome(field, None))] == []
