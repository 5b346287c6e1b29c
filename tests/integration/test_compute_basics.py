import pytest
from cryptography.hazmat.primitives import serialization

from tests.support.scenario import PUBLIC_KEY

pytestmark = pytest.mark.exhaustive


@pytest.mark.guard
def test_a_generated_key_is_returned_once(shared_modules):
    assert shared_modules.check("keypair", name="new")["keypair"]["private_key"] is None
    first, second = (shared_modules.run("keypair", name="new") for number in range(2))
    private = serialization.load_pem_private_key(first["keypair"]["private_key"].encode(), None)
    public = private.public_key().public_bytes(serialization.Encoding.OpenSSH, serialization.PublicFormat.OpenSSH)
    assert first["keypair"]["public_key"] == public.decode()
    assert "PRIVATE" not in str([first["diff"], first["changes"], second])
    assert not second["changed"]


def test_a_comment_or_line_ending_is_no_difference(shared_modules, tmp_path):
    shared_modules.run("keypair", name="mine", public_key=f"{PUBLIC_KEY} laptop\n")
    (tmp_path / "key.pub").write_bytes(f"\ufeff{PUBLIC_KEY} desk top\r\n\r\n".encode())
    assert not shared_modules.run("keypair", name="mine", public_key_file=str(tmp_path / "key.pub"))["changed"]


def test_zones_images_and_flavors_are_listed(shared_modules):
    zones = shared_modules.run("availability_zone_info")["availability_zones"]
    assert {"nova", "zone-b"} <= {zone["name"] for zone in zones if zone["available"]}
    images = shared_modules.run("image_info", image="cirros", properties={"disk_format": "raw"})["images"]
    assert [image["name"] for image in images] == ["cirros"]
    flavors = shared_modules.run("compute_flavor_info", name="m1.*", ram="MAX")["flavors"]
    assert [flavor["name"] for flavor in flavors] == ["m1.small"]


def test_a_replaced_flavor_stays_private_and_keeps_its_extra_specs(admin_modules, project):
    sizes = {"ram": 64, "vcpus": 1, "disk": 0}
    admin_modules.run("compute_flavor", name=project.name, **sizes, is_public=False, extra_specs={"tier": "a"})
    try:
        flavor = admin_modules.run("compute_flavor", name=project.name, ram=128, allow_replace=True)["flavor"]
        assert (flavor["ram"], flavor["is_public"], flavor["extra_specs"]) == (128, False, {"tier": "a"})
    finally:
        admin_modules.run("compute_flavor", name=project.name, state="absent")


def test_an_extra_spec_changes_its_letter_case(admin_modules, project):
    admin_modules.run("compute_flavor", name=project.name, ram=64, vcpus=1, disk=0, extra_specs={"Tier": "a", "b": 1})
    try:
        flavor = admin_modules.run("compute_flavor", name=project.name, extra_specs={"tier": "a"})["flavor"]
        assert flavor["extra_specs"] == {"tier": "a"}
    finally:
        admin_modules.run("compute_flavor", name=project.name, state="absent")
