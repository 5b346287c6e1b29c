import pytest

from tests.lab.configuration import cloud_entry
from tests.lab.profiles import CONTRARY, PROFILE
from tests.support.modules import Modules


@pytest.fixture(scope="session", autouse=True)
def _contrary_profile():
    """A run over the parent folder leaves this one out, but a file that is named outright is still collected."""
    if PROFILE is not CONTRARY:
        pytest.fail("these tests need PLUMBLINE_LAB_PROFILE=contrary, which `make test-contrary` sets", pytrace=False)


@pytest.fixture
def operator_modules(tmp_path):
    """An admin whose user and project are outside the default domain."""
    return Modules(cloud_entry("operator", PROFILE.operator_domain), tmp_path)
