import copy
import os

import pytest

from tests.lab.configuration import cloud_entry
from tests.lab.lifecycle import require
from tests.lab.profiles import CONTRARY, PROFILE
from tests.lab.projects import admin_connection, find_role, temporary_project
from tests.lab.services import OPTIONAL
from tests.support.fault_proxy import FaultProxy
from tests.support.modules import Modules
from tests.support.prism.modules import PrismModules
from tests.support.prism.server import Prism, make_certificates
from tests.support.prism.site import NutanixSite

collect_ignore = [] if PROFILE is CONTRARY else ["contrary"]


def _optional_services(item):
    """Those that a test names as fixtures, or that its row does."""
    rows = item.callspec.params.values() if hasattr(item, "callspec") else ()
    named = {name for row in rows for name in getattr(row, "services", getattr(row, "SERVICES", ()))}
    return {service.name for service in OPTIONAL} & {*item.fixturenames, *named}


def pytest_collection_modifyitems(items):
    """Workers take groups of tests in this order, and finish together only if the short ones come last.

    A running service adds to every audit and to the clean-up of every project, so optional ones start last.
    """
    slow_files = {item.path for item in items if item.get_closest_marker("slow")}
    is_late = {item: bool(_optional_services(item)) for item in items}
    for item in items:
        item.add_marker(pytest.mark.xdist_group(f"{item.nodeid.partition('::')[0]} {is_late[item]}"))
    items.sort(key=lambda item: (is_late[item], item.path not in slow_files))


def _starter(name):
    """Session scope makes pytest start the service before it sets up a project, whose catalog then lists it."""

    @pytest.fixture(scope="session", name=name)
    def start():
        require(name)

    return start


# Each optional service of the lab is a fixture of its name: `@pytest.mark.usefixtures("designate")`.
globals().update({f"_start_{service.name}": _starter(service.name) for service in OPTIONAL})


@pytest.fixture
def project():
    """An empty project with a member of its own. `project.sdk` changes things behind the modules' back."""
    with temporary_project("test", quick_login=True) as created:
        yield created


@pytest.fixture
def modules(project, tmp_path):
    return Modules(project.cloud, tmp_path)


@pytest.fixture(scope="module")
def shared_project():
    """One project for all the tests of a file, which must then use names of their own."""
    with temporary_project("test", quick_login=True) as created:
        yield created


@pytest.fixture(scope="module")
def shared_modules(shared_project, tmp_path_factory):
    return Modules(shared_project.cloud, tmp_path_factory.mktemp("run"))


@pytest.fixture(scope="session")
def admin_sdk():
    return admin_connection()


@pytest.fixture
def admin_modules(project, admin_sdk, tmp_path):
    """The lab's admin, logged in to the test's project."""
    admin_sdk.identity.assign_project_role_to_user(project.id, admin_sdk.current_user_id, find_role("admin"))
    cloud = copy.deepcopy(cloud_entry("admin"))
    cloud["auth"]["project_name"] = project.name
    return Modules(cloud, tmp_path)


@pytest.fixture
def proxy():
    with FaultProxy() as running:
        yield running


@pytest.fixture(scope="session")
def prism_certificates(tmp_path_factory):
    return make_certificates(tmp_path_factory.mktemp("certificates"))


@pytest.fixture
def prism(prism_certificates, monkeypatch):
    """The caller's own settings are cleared, so that no test can reach a real Prism Central."""
    for name in [name for name in os.environ if name.startswith("NUTANIX_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")
    with Prism(prism_certificates) as running:
        yield running


@pytest.fixture
def nutanix(prism, tmp_path):
    return PrismModules(prism, tmp_path)


@pytest.fixture
def nutanix_site(nutanix, prism):
    return NutanixSite(nutanix, prism)
