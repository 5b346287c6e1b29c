from uuid import uuid4

import pytest

from tests.support.swift import Account


@pytest.fixture
def account(swift, shared_project):
    return Account(shared_project)


@pytest.fixture
def tasks(swift, shared_modules, proxy):
    return shared_modules.through(proxy)


@pytest.fixture
def box(account):
    """The name of a new, empty container."""
    name = f"box-{uuid4().hex[:8]}"
    account.put(name)
    return name
