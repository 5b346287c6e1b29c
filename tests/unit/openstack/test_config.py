"""clouds.yaml as people save it gives the clean result, or a message that names the cause."""

import json
import os

import pytest
import yaml
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import InvalidInput
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.run_cache import RunCache
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.api.config import load_region

CLEAN = """\
clouds:
  shop:
    region_name: One
    auth:
      auth_url: http://127.0.0.1:9/v3
      username: zoë
      password: hunter2
      project_id: abc
"""
AUTH = yaml.safe_load(CLEAN)["clouds"]["shop"]["auth"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for variable in [name for name in os.environ if name.startswith(("OS_", "XDG_"))]:
        monkeypatch.delenv(variable)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def auth_of(**options):
    return load_region(options, RunCache(), 60).config["auth"]


def refusal(**options):
    with pytest.raises(InvalidInput) as caught:
        load_region(options, RunCache(), 60)
    assert "hunter2" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("file", "text"), [("clouds.yaml", CLEAN), ("clouds.json", json.dumps(yaml.safe_load(CLEAN), indent="\t"))]
)
def test_encodings_and_line_endings_make_no_difference(folder, file, text, encoding):
    (folder / file).write_text(text, encoding=encoding, newline="\r\n")
    (folder / "secure.yaml").write_text("clouds:\n  shop:\n    auth: {password: é}\n", encoding=encoding)
    assert auth_of() == AUTH | {"password": "é"}


@pytest.mark.parametrize("password", ["007", "123456", "1.10", "1_000", "12:30", "0x1F", "2024-13-45", "a{b}c{", "="])
def test_a_password_stays_as_written(folder, password):
    (folder / "clouds.yaml").write_text(CLEAN.replace("hunter2", password))
    assert auth_of()["password"] == password


def test_clouds_may_share_settings_through_anchors(folder):
    shared = CLEAN.replace("auth:", "auth: &login").replace("One", "&region One")
    (folder / "clouds.yaml").write_text(shared + "  blog: {region_name: *region, auth: {<<: *login, project_id: b}}\n")
    assert auth_of(cloud="blog") == AUTH | {"project_id": "b"}


def test_blank_entries_and_numeric_names_do_no_harm(folder):
    (folder / "clouds.yaml").write_text(CLEAN.replace("shop", "2024") + "    cacert:\n  old:\ncache:\n")
    (folder / "secure.yaml").write_text("# Nothing yet.\n")
    assert auth_of(cloud=2024) == AUTH


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CLEAN.replace("      password", "\tpassword"), "line 7. Use spaces instead of tabs"),
        (CLEAN.replace("hunter2", "*hunter2"), "line 7. Check the indentation, and put quotes"),
        (CLEAN.replace("hunter2", "!hunter2"), "line 7"),
        (CLEAN.replace("hunter2", "&hunter2 too"), "line 7 that starts with ! or &"),
        (CLEAN + "      project_id: other\n", "gives a key twice, at lines 8 and 9"),
        (CLEAN.replace("hunter2", "'hunter2"), "starts at line 7"),
        (CLEAN.replace("hunter2", "hunter2\0"), "control character at line 7"),
        (CLEAN.replace("hunter2", "yes"), "password is not text"),
        (CLEAN.replace("hunter2", "{hunter2}"), "password is not text"),
        (CLEAN.replace("hunter2", ""), "no password"),
        (CLEAN.replace("One", "'{hunter2}'"), "braces"),
        (CLEAN.replace("  shop:", "- shop:"), "`clouds` must be a mapping of keys to values, but is a list"),
        (CLEAN.replace("clouds:", "cloud:"), "has no cloud under `clouds:`"),
        (CLEAN.replace("username", "user_nmae"), "takes no 'user_nmae'"),
        ("", "has no cloud under `clouds:`"),
        ("- shop", "the top level must be a mapping"),
        ("export OS_PASSWORD=hunter2", "the top level must be a mapping"),
        ("clouds:\n  shop:\n", "Cannot tell how to log in to cloud 'shop'"),
        ("clouds:\n  shop:\n    auth: hunter2\n", "`auth` of cloud 'shop' must be a mapping"),
        ("[" * 5000, "nested too deeply"),
        ("#" * 2_000_000, "larger than the limit"),
    ],
    ids=lambda value: value[:30] if len(value) < 80 else "file",
)
def test_a_flawed_file_is_named_and_no_other_takes_its_place(folder, text, words):
    (folder / "clouds.yaml").write_text(text)
    (folder / "clouds.yml").write_text(CLEAN)
    assert words in refusal(cloud="shop")


def test_other_encodings_and_bad_json_are_named_with_their_line(folder):
    (folder / "clouds.json").write_text('{\n"clouds": {},\n}')
    assert "clouds.json is not valid JSON at line" in refusal()
    (folder / "clouds.yaml").write_text(CLEAN, encoding="cp1252")
    assert "clouds.yaml is not UTF-8 text at line 6" in refusal()


def test_an_unknown_cloud_or_region_lists_the_known_ones(folder):
    (folder / "clouds.yaml").write_text(CLEAN + "  test:\n")
    assert "has: shop, test. Did you mean 'shop'?" in refusal(cloud="Shop")
    assert "has: shop, test." in refusal()
    assert "Valid choices are One" in refusal(cloud="shop", region_name="one")


def test_a_chosen_file_that_is_missing_is_not_replaced_by_another(folder, monkeypatch):
    monkeypatch.setenv("OS_CLIENT_CONFIG_FILE", "typo.yaml")
    assert "typo.yaml" in refusal(cloud="shop")
    (folder / "clouds.yaml").write_text(CLEAN)
    assert "Refusing to fall back" in refusal(cloud="shop")


def test_a_stray_variable_does_not_hide_the_sole_cloud(folder, monkeypatch):
    (folder / "clouds.yaml").write_text(CLEAN)
    monkeypatch.setenv("OS_FAMILY", "Debian")
    assert auth_of() == AUTH


def test_the_tasks_project_beats_the_files(folder):
    (folder / "clouds.yaml").write_text(CLEAN)
    auth = auth_of(cloud="shop", auth={"project_name": "other"})
    assert (auth["project_name"], auth["password"], "project_id" in auth) == ("other", "hunter2", False)


def test_a_task_with_its_own_url_gets_nothing_from_the_sole_cloud(folder):
    (folder / "clouds.yaml").write_text(CLEAN)
    own = {"auth_url": "http://127.0.0.1:10/v3", "username": "me"}
    assert "no password" in refusal(auth=own)
    assert auth_of(cloud={"auth": own | {"password": "mine"}}) == own | {"password": "mine"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN + "    api_timeout: 30s\n", "api_timeout: must be a number, not '30s'"),
        (CLEAN.replace(":9/", ":PORT/"), "auth_url has no valid host and port"),
    ],
)
def test_a_setting_that_no_request_could_use_is_named(folder, text, cause):
    (folder / "clouds.yaml").write_text(text, encoding="utf-8")
    assert cause in refusal()
