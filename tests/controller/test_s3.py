"""Glance with a bucket of SeaweedFS, whose program `weed` must be on PATH. No scenario runs this file."""

import json
import os
import subprocess

import pytest

from tests.controller import cluster
from tests.controller.deployment import SCENARIOS, eventually

GLANCE_ONLY = SCENARIOS / "nova_ha/glance_only.yml"
STORE = {"url": "http://10.77.1.1:8333", "bucket": "images", "access_key": "glance", "secret_key": "hush-s3/+=$a"}
BUCKET = "http://127.0.0.1:8888/buckets/images/"


@pytest.fixture
def bucket(cloud, tmp_path):
    login = {"accessKey": STORE["access_key"], "secretKey": STORE["secret_key"]}
    identity = {"name": "glance", "credentials": [login], "actions": ["Read", "Write", "List"]}
    (tmp_path / "s3.json").write_text(json.dumps({"identities": [identity]}))
    command = "weed server -dir=. -ip=127.0.0.1 -master.telemetry=false -master.volumeSizeLimitMB=256 -volume.max=20"
    s3 = "-s3 -s3.ip.bind=10.77.1.1 -s3.config=s3.json"
    with subprocess.Popen(f"{command} {s3}".split(), cwd=tmp_path) as server:
        try:
            eventually("the bucket", lambda: cloud.request("POST", BUCKET).ok)
            yield
        finally:
            server.kill()


@pytest.mark.usefixtures("bucket")
def test_new_images_go_to_the_bucket_and_older_ones_stay(cloud):
    data, older, newer = os.urandom(2**21), cloud.new_image("older"), cloud.new_image("newer")
    cloud.upload(older, data).raise_for_status()
    cloud.playbook(GLANCE_ONLY, "--extra-vars", json.dumps({"glance_s3": STORE}))
    cloud.upload(newer, data).raise_for_status()
    assert cloud.request("GET", BUCKET + newer).content == data
    assert cluster.copies(cloud, newer, cloud.controllers) == 0
    assert [cloud.download(image) == data for image in (older, newer)] == [True, True]
    cloud.call("DELETE", "glance", f"/images/{newer}")
    assert cloud.request("GET", BUCKET + newer).status_code == 404
    cloud.playbook(GLANCE_ONLY)
