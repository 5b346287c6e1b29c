"""The modules `auth` and `config`."""

import json
import os

import pytest
import yaml

from tests.support.modules import Modules

SECRET = "not-for-logs"
LOGIN = {"auth_url": "http://127.0.0.1:9/v3", "username": "ada", "project_name": "shop"}
CLOUDS = {
    "two": {"auth": LOGIN, "regions": ["north", "south"], "key": "client.pem", "s3": {"secret_key": SECRET}},
    "bare": {"auth": LOGIN, "compute_endpoint_override": f"http://ada:{SECRET}@127.0.0.1:9"},
    "robot": {
        "auth_type": "v3applicationcredential",
        "auth": {"application_credential_id": "a", "application_credential_secret": SECRET},
    },
}


def test_auth_returns_a_token_that_works(shared_modules, shared_project, admin_sdk):
    result = shared_modules.check("auth")
    token = admin_sdk.identity.get("/auth/tokens", headers={"X-Subject-Token": result["auth_token"]}).json()["token"]
    assert (token["project"]["id"], token["user"]["id"]) == (shared_project.id, result["user_id"])
    assert "member" in result["roles"]
    assert not result["changed"]


@pytest.fixture
def configured(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("OS_")]:
        monkeypatch.delenv(name)
    files = {"CONFIG": CLOUDS, "SECURE": {"two": {"auth": {"password": SECRET}}}}
    for name, clouds in files.items():
        (tmp_path / name).write_text(yaml.safe_dump({"clouds": clouds}, sort_keys=False))
        monkeypatch.setenv(f"OS_CLIENT_{name}_FILE", str(tmp_path / name))
    return Modules(None, tmp_path)


def test_config_leaves_out_secrets_unless_asked(configured, monkeypatch):
    for name, value in {"AUTH_URL": LOGIN["auth_url"], "USERNAME": "eve", "PASSWORD": SECRET}.items():
        monkeypatch.setenv(f"OS_{name}", value)
    clouds = configured.run("config", cloud="ignored")["clouds"]
    assert [(one["name"], one["config"]["region_name"]) for one in clouds[:2]] == [("two", "north"), ("two", "south")]
    assert [one["name"] for one in clouds[2:]] == ["bare", "robot", "envvars"]
    assert (clouds[0]["config"]["auth"], clouds[0]["config"]["key"]) == (LOGIN, "client.pem")
    assert clouds[-1]["config"]["auth"]["username"] == "eve"
    assert SECRET not in json.dumps(clouds)
    shown = configured.run("config", clouds=["two"], show_secrets=True)["clouds"]
    assert [one["config"]["auth"]["password"] for one in shown] == [SECRET, SECRET]


def test_config_names_an_unknown_cloud(configured):
    assert "Did you mean 'robot'?" in configured.refuses("config", clouds=["robbot"])
