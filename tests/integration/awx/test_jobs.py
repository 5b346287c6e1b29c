"""The example's job templates on the lab, through ansible-runner's transmit, worker and process."""

import re

import pytest
import yaml

from tests.lab.layout import PASSWORD
from tests.support.awx import Awx, built_in_credential, custom_credential

pytestmark = pytest.mark.exhaustive

FERNET_TOKEN = re.compile(r"gAAAAA[\w-]{40}")
AWKWARD_SECRET = "s3cr3t: \"a\" 'b' \\n #{c} {{ d }} <e>& \u00e9"


def succeeded(jobs):
    (job,) = jobs
    assert job.status == "successful", job.output
    return job


def networks(project):
    return [network.name for network in project.sdk.network.networks(project_id=project.id)]


def assert_no_secret_came_back(awx, secret):
    for job in awx.jobs:
        assert "runs in the controller's process" in job.returned  # only a verbose run says so
        assert secret not in job.returned
        assert not FERNET_TOKEN.search(job.returned)


@pytest.fixture
def application_credential(project):
    identity, user = project.sdk.identity, project.sdk.current_user_id
    return identity.create_application_credential(user, name="awx", secret=AWKWARD_SECRET)


def test_deploy_audit_and_destroy_with_the_built_in_credential(project, tmp_path):
    awx = Awx(tmp_path, {"shop": {}}, built_in_credential(project.cloud))

    deploy = succeeded(awx.launch("OpenStack deploy", verbosity=4))
    assert deploy.artifacts["topology"] == {"changed": True, "changes": 2}
    assert networks(project) == ["base"]

    project.sdk.network.update_network(project.sdk.network.find_network("base"), mtu=1300)
    (audit,) = awx.launch("OpenStack audit", verbosity=4)
    assert audit.status == "failed"
    counts = {"resources": 2, "changes": 1, "undeclared": 0, "unmanaged": 0, "errors": 0}
    assert audit.artifacts["drift"].items() >= {"status": "drifted", "drifted": True, **counts}.items()
    assert "network base: mtu: Found: 1300. Declared: 1400." in audit.output

    destroy = succeeded(awx.launch("OpenStack destroy", {"topology_hosts": "shop"}, verbosity=4))
    assert destroy.artifacts["topology"] == {"changed": True, "changes": 2}
    assert networks(project) == []
    assert_no_secret_came_back(awx, PASSWORD)


def test_an_application_credential_serves_its_own_project_only(project, application_credential, tmp_path):
    credential = custom_credential(
        "OpenStack application credential",
        auth_url=project.cloud["auth"]["auth_url"],
        credential_id=application_credential.id,
        credential_secret=AWKWARD_SECRET,
    )
    awx = Awx(tmp_path, {"own": {}, "wrong": {"topology_project": "another"}}, credential)

    own, wrong = awx.launch("OpenStack deploy", verbosity=4)
    assert (own.status, wrong.status) == ("successful", "failed"), own.output
    # It speaks for no other slice.
    assert sorted(name.rpartition("_")[0] for name in own.artifacts) == ["topology_outputs", "topology_slice"]
    assert networks(project) == ["base"]
    assert_no_secret_came_back(awx, "s3cr3t")


def test_a_whole_clouds_yaml_as_the_credential(project, application_credential, tmp_path):
    auth = {
        "auth_url": project.cloud["auth"]["auth_url"],
        "application_credential_id": application_credential.id,
        "application_credential_secret": AWKWARD_SECRET,
    }
    clouds = {"paris": {"auth_type": "v3applicationcredential", "auth": auth}, "oslo": {}}
    credential = custom_credential("OpenStack clouds.yaml", clouds_yaml=yaml.safe_dump({"clouds": clouds}))
    awx = Awx(tmp_path, {"shop": {"cloud": "paris"}}, credential)

    succeeded(awx.launch("OpenStack deploy", verbosity=4))
    assert networks(project) == ["base"]
    assert_no_secret_came_back(awx, "s3cr3t")
