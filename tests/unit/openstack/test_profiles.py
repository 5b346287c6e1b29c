"""Vendors' profiles that are fetched over HTTP, here from a server on loopback."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine import polling, retry
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import ServiceError
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.run_cache import RunCache
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.api.config import load_region
from openstack.config import vendors

AUTH_URL = "http://127.0.0.1:9/v3"
PROFILE = (200, json.dumps({"name": "acme", "profile": {"auth": {"auth_url": AUTH_URL}, "regions": ["North"]}}))
DROPPED = (None, "")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, body = self.server.answers.pop(0)
        if status:
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body.encode())


@pytest.fixture
def vendor(tmp_path, monkeypatch):
    for variable in [name for name in os.environ if name.startswith(("OS_", "XDG_"))]:
        monkeypatch.delenv(variable)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(retry, "backoff", lambda **policy: polling.backoff(first=0.001, longest=0.001, growth=1))
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def task(vendor, tmp_path, monkeypatch):
    """Each task has a process of its own, in which the SDK knows only that `acme` is at this URL."""

    def load():
        known = {"acme": {"profile": f"http://127.0.0.1:{vendor.server_port}"}}
        monkeypatch.setattr(vendors, "_VENDOR_DEFAULTS", known)
        cloud = {"profile": "acme", "auth": {"username": "a", "password": "b", "project_id": "c"}}
        return load_region({"cloud": cloud}, RunCache(str(tmp_path)), 600).config["auth"]["auth_url"]

    return load


def test_a_profile_is_retried_and_then_shared(vendor, task):
    vendor.answers = [(503, ""), DROPPED, (200, "<p>Back soon</p>"), PROFILE, PROFILE]
    assert task() == task() == AUTH_URL
    assert vendor.answers == [PROFILE]


@pytest.mark.parametrize(
    ("answer", "attempts", "words"),
    [((404, ""), 1, "answered 404"), ((200, "{}"), 6, "is no profile"), (DROPPED, 6, "closed connection")],
)
def test_a_failure_names_its_cause(vendor, task, answer, attempts, words):
    vendor.answers = [answer] * attempts
    with pytest.raises(ServiceError, match=f"The profile 'acme' cannot be fetched: .*{words}.*clouds-public.yaml"):
        task()
    assert vendor.answers == []


def test_a_local_profile_needs_no_fetching(vendor, task, tmp_path):
    vendor.answers = [PROFILE]
    (tmp_path / "clouds-public.yaml").write_text(f"public-clouds: {{acme: {{auth: {{auth_url: '{AUTH_URL}'}}}}}}")
    assert task() == AUTH_URL
    assert vendor.answers == [PROFILE]
