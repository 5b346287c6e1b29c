import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import InvalidInput
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.compute.private_keys import (
    generate_key,
    store_key,
    stored_public_key,
)
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed25519


def test_the_first_of_two_runs_keeps_its_key(tmp_path):
    first, second, file = generate_key(), generate_key(), tmp_path / "key"
    assert [store_key(key, str(file)) for key in (first, second)] == [first.public, first.public]
    assert (file.read_text(), file.stat().st_mode & 0o777) == (first.private, 0o600)
    assert list(tmp_path.iterdir()) == [file]


def test_a_key_in_the_form_of_ssh_keygen_is_read(tmp_path):
    key, form = ed25519.Ed25519PrivateKey.generate(), serialization
    (tmp_path / "key").write_bytes(
        key.private_bytes(form.Encoding.PEM, form.PrivateFormat.OpenSSH, form.NoEncryption())
    )
    public = key.public_key().public_bytes(form.Encoding.OpenSSH, form.PublicFormat.OpenSSH)
    assert stored_public_key(str(tmp_path / "key")) == public.decode()


@pytest.mark.parametrize("text", ["", "someone's notes"])
def test_another_file_is_left_alone(text, tmp_path):
    (tmp_path / "key").write_text(text)
    with pytest.raises(InvalidInput, match="never overwritten"):
        store_key(generate_key(), str(tmp_path / "key"))
    assert (tmp_path / "key").read_text() == text
