import pytest

from tests.controller import guests as real_guests
from tests.controller.deployment import Deployment


@pytest.fixture(scope="session")
def cloud():
    return Deployment()


@pytest.fixture(scope="session")
def guests(cloud):
    return real_guests.deploy(cloud)
