"""Reading and comparing the files of a Heat stack."""

import base64

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import InvalidInput
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.polling import Deadline
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.orchestration.definition import Definition
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.orchestration.sources import Sources, load

VERSION = "heat_template_version: 2018-08-31\n"
ROOT = VERSION + "resources:\n  a: {type: lib/inner.yaml}\n"
INNER = VERSION + "outputs:\n  o: {value: {get_file: data}}\n"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))


def read(folder, root=ROOT, inner=INNER, data=b"text"):
    (folder / "lib").mkdir(parents=True)
    for name, content in {"root.yaml": root, "lib/inner.yaml": inner, "lib/data": data}.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Definition().changed_by(load(str(folder / "root.yaml"), None, None, Deadline(1)))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_way_a_template_is_saved_is_no_change(tmp_path, encoding):
    root, inner = (f"# A comment\n\n{text}".replace("\n", "\r\n").encode(encoding) for text in (ROOT, INNER))
    assert read(tmp_path / "a", root, inner).template_outline("") == read(tmp_path / "b").template_outline("")


def test_a_change_in_an_included_file_shows_at_the_resource_that_leads_to_it(tmp_path):
    old, new = read(tmp_path / "a"), read(tmp_path / "b", data=b"\xff\x00")
    assert dict(new.template_outline("").items() - old.template_outline("").items()).keys() == {"resources.a"}
    assert new.files["lib/data"] == base64.b64encode(b"\xff\x00").decode()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"root": "resources: {}"}, "has no heat_template_version"),
        ({"root": VERSION + "a: [sesame\nb: }"}, "is not valid YAML at line 3"),
        ({"inner": VERSION + "a: [sesame\nb: }"}, "inner.yaml: is not valid YAML at line 3"),
        ({"root": "- a"}, "must hold a mapping"),
        ({"root": VERSION + "a: &a [*a]"}, "an alias of itself"),
        ({"root": VERSION + BOMB.replace("x", "x" * 1000)}, "expands to more than"),
        ({"inner": VERSION + "resources: {a: {type: ../root.yaml}}"}, "includes itself"),
        ({"inner": INNER.replace("data", "missing")}, "missing: cannot be read"),
    ],
)
def test_a_bad_file_is_named_and_not_quoted(tmp_path, files, message):
    with pytest.raises(InvalidInput, match=message) as raised:
        read(tmp_path, **files)
    assert "sesame" not in str(raised.value)


def test_a_value_counts_as_what_heat_makes_of_it():
    types = {"n": "number", "b": "boolean", "j": "json", "l": "comma_delimited_list", "s": "string"}
    template = {"parameters": {name: {"type": one} for name, one in types.items()}}
    typed = {"n": 3, "b": True, "j": {"a": 1}, "l": ["a", 1], "s": 7}
    as_text = {"n": "3", "b": "yes", "j": '{"a": 1}', "l": "a,1", "s": "7"}
    assert Definition(template, {}, typed).shown_parameters() == Definition(template, {}, as_text).shown_parameters()


def test_a_hidden_value_that_is_kept_is_never_sent_back_as_stars():
    template = {"parameters": {"password": {"type": "string", "hidden": True}, "size": {"type": "number"}}}
    current = Definition(template, {}, {"password": "******", "size": 1}, {}, frozenset({("parameters", "password")}))
    method, body = current.changed_by(Sources(template, None, None, {})).request(current)
    assert (method, body["parameters"], body["clear_parameters"]) == ("PATCH", {"size": 1}, [])
    method, body = current.changed_by(Sources(None, None, {"password": "new"}, {})).request(current)
    assert (method, body["parameters"]) == ("PUT", {"password": "new"})
