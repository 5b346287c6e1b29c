import subprocess

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts.authority import Authority, fits
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts.certificates import check_certificate
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts.host import HostError
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

NAMES = "subjectAltName=DNS:*.example.org,IP:10.0.0.10"


@pytest.fixture(scope="module")
def pem(tmp_path_factory):
    directory = tmp_path_factory.mktemp("certificates")
    for name, issuer in {"root": None, "stranger": None, "middle": "root", "leaf": "middle"}.items():
        command = f"openssl req -x509 -newkey ed25519 -nodes -subj /CN={name} -keyout {name}.key -out {name}"
        signing = ["-CA", issuer, "-CAkey", f"{issuer}.key"] if issuer else []
        subprocess.run([*command.split(), "-addext", NAMES, *signing], cwd=directory, check=True, capture_output=True)
    expired = "openssl x509 -in root -signkey root.key -days -1 -out expired"
    subprocess.run(expired.split(), cwd=directory, check=True, capture_output=True)
    return {file.name: file.read_text() for file in directory.iterdir()}


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_only_the_whole_chain_under_its_own_root_is_trusted(pem, saved):
    whole, key = saved(pem["leaf"] + pem["middle"]), saved(pem["leaf.key"])
    assert check_certificate(whole, key, ["Cloud.example.org", "10.0.0.10"], saved(pem["stranger"] + pem["root"])) == 29
    for chain, authorities in ((saved(pem["leaf"]), pem["root"]), (whole, pem["stranger"]), (whole, "")):
        with pytest.raises(HostError, match="is not trusted by"):
            check_certificate(chain, key, [], authorities)


@pytest.mark.parametrize(
    ("certificate", "key", "name", "cause"),
    [
        ("leaf", "leaf.key", "192.0.2.10", r"not valid for 192.0.2.10. Its alternative names are: \*.example.org, 10"),
        ("leaf", "leaf.key", "leaf", "not valid for leaf"),
        ("leaf", "root.key", "10.0.0.10", "does not belong"),
        ("expired", "root.key", "10.0.0.10", "has expired"),
        ("/etc/vip.pem", "leaf.key", "10.0.0.10", "as PEM text"),
    ],
)
def test_a_certificate_that_clients_would_refuse_is_refused(pem, certificate, key, name, cause):
    with pytest.raises(HostError, match=cause):
        check_certificate(pem.get(certificate, certificate), pem[key], [name], None)


def new_key():
    key, form = ec.generate_private_key(ec.SECP256R1()), serialization.Encoding.PEM
    private = key.private_bytes(form, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return private.decode(), key.public_key().public_bytes(
        form, serialization.PublicFormat.SubjectPublicKeyInfo
    ).decode()


def test_no_service_of_a_host_trusts_qemus_certificate():
    authority, (key, public) = Authority.create(), new_key()
    issued = authority.sign("compute1", ["qemu"], ["10.0.0.1"], public)
    assert check_certificate(issued, key, ["10.0.0.1"], authority.qemu_certificate)
    with pytest.raises(HostError, match="is not trusted by"):
        check_certificate(issued, key, ["10.0.0.1"], authority.certificate)


def test_a_host_keeps_its_certificate_until_something_about_it_differs():
    authority, (key, public) = Authority.create(), new_key()
    issued = authority.sign("ctl1", ["controller"], ["10.0.0.1", "127.0.0.1", "10.0.0.1"], public)
    assert check_certificate(issued, key, ["controller", "127.0.0.1"], authority.certificate) > 3600
    wanted = {"purposes": ["controller"], "addresses": ["127.0.0.1", "10.0.0.1"], "public_key": public}
    assert fits(issued, authority.certificate, **wanted)
    assert not fits("", authority.certificate, **wanted)
    assert not fits(issued, Authority.create().certificate, **wanted)
    for change in ({"purposes": ["hypervisor"]}, {"addresses": ["10.0.0.1"]}, {"public_key": new_key()[1]}):
        assert not fits(issued, authority.certificate, **wanted | change)
