import gzip
import json
import os
import re
import subprocess
from uuid import uuid4

import pytest

from tests.controller import cluster, runbook
from tests.controller.deployment import eventually
from tests.failover.traffic import Traffic

BACK_UP = "nova_controller_backup -e nova_backup_dir=DIRECTORY"
LEFTOVERS = "ls -d /var/backups/plumbline/staged-* /var/lib/glance/images/.staged-* ~/.ansible/tmp/*/piece; :"


@pytest.fixture(scope="module")
def large_image(cloud):
    """It takes more than one piece of a transfer."""
    data, image = os.urandom(2**24 + 4096), cloud.new_image("large")
    cloud.upload(image, data).raise_for_status()
    yield image, data
    cloud.call("DELETE", "glance", f"/images/{image}")


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    return tmp_path_factory.mktemp("backups") / "with space"


def back_up(cloud, directory, *options, refused=False):
    quoted = json.dumps(str(directory))
    return cloud.playbook(*runbook.arguments(BACK_UP, DIRECTORY=quoted), *options, refused=refused)


def test_check_mode_writes_nothing(cloud, directory):
    assert "changed=2" in back_up(cloud, directory, "--check")
    assert not directory.exists()
    assert [cloud.shell(host, LEFTOVERS) for host in cloud.controllers] == [""] * 3


def test_a_backup_under_load_fails_no_request_and_is_whole_and_private(cloud, guests, large_image, directory):
    def write():
        path, version = f"/traits/CUSTOM_{uuid4().hex.upper()}", {"OpenStack-API-Version": "placement 1.6"}
        return all(cloud.send(method, "placement", path, token, headers=version).ok for method in ("PUT", "DELETE"))

    token = cloud.token
    with (
        Traffic(lambda: cloud.send("GET", "nova", "/servers/detail", token).ok, 1) as reads,
        Traffic(write, 1) as writes,
    ):
        said = back_up(cloud, directory, "-vvvv")
    assert (reads.failed, writes.failed, min(reads.sent, writes.sent) > 0) == (0, 0, True)

    (backup,) = directory.glob("2*")
    subprocess.run(["sha512sum", "--check", "--quiet", "SHA512SUMS"], cwd=backup, check=True)
    assert [path for path in (backup, *backup.rglob("*")) if path.stat().st_mode & 0o077] == []
    assert [file.read_bytes() == large_image[1] for file in backup.glob(f"images/{large_image[0]}*")] == [True]
    assert all(guest.id.encode() in gzip.decompress((backup / "databases.sql.gz").read_bytes()) for guest in guests)
    for secret in ("hush-", "PRIVATE KEY", (backup / "keys/credential-key").read_text()):
        assert secret not in said
    assert [cloud.shell(host, LEFTOVERS) for host in cloud.controllers] == [""] * 3


def test_the_next_backup_shares_the_images_and_names_one_that_has_rotted(cloud, large_image, directory):
    image = cloud.new_image("rotten")
    cloud.upload(image, os.urandom(4096)).raise_for_status()
    try:
        eventually("three copies", lambda: cluster.copies(cloud, image, cloud.controllers) == 3, 120)
        cloud.shell("ctl3", f"head -c 4096 /dev/zero | tee /var/lib/glance/images/{image}* >/dev/null")
        said = back_up(cloud, directory, "--extra-vars=nova_backup_host=ctl3", refused=True)
    finally:
        cloud.call("DELETE", "glance", f"/images/{image}")
    assert re.search(f"lacks the data of {image}", " ".join(said.split()))
    assert list(directory.glob(f"2*/images/{image}*")) == []
    first, second = directory.glob(f"2*/images/{large_image[0]}*")
    assert first.samefile(second)
