import uuid

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine import polling, retry

from tests.support.modules import Modules


@pytest.fixture
def flaky(shared_project, proxy, tmp_path):
    """A new run whose every request goes through the proxy."""
    return Modules(shared_project.cloud, tmp_path).through(proxy)


@pytest.fixture
def name():
    """A name that no other test of the file has used."""
    return f"n{uuid.uuid4().hex[:8]}"


@pytest.fixture
def short_pauses(monkeypatch):
    """For tests of what is retried and how often, which need not sit out the real backoff."""
    monkeypatch.setattr(retry, "backoff", lambda **policy: polling.backoff(first=0.01, longest=0.05, growth=2))
