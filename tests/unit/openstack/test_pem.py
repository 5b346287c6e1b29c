"""PEM files as people save them."""

import codecs

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import InvalidInput
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.key_manager import pem
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.key_manager.payload import digest
from cryptography.hazmat.primitives.serialization import BestAvailableEncryption, Encoding, PrivateFormat

from tests.support.certificates import Authority

AUTHORITY = Authority()
ROOT, (LEAF, KEY) = AUTHORITY.certificate(), AUTHORITY.pair("shop.test")
SAVED = {
    "plain": lambda data: data,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "bom": lambda data: codecs.BOM_UTF8 + data,
    "utf-16": lambda data: data.decode().replace("\n", "\r\n").encode("utf-16"),
    "indented": lambda data: b"\n  " + data.replace(b"\n", b" \n\n  "),
    "commented": lambda data: b"Bag Attributes\n  friendlyName: caf\xe9\n" + data,
    "joined": lambda data: data.replace(b"-----\n-----", b"----------").rstrip(),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize("parts", [(LEAF, ROOT, KEY), (KEY, ROOT, LEAF, ROOT)], ids=["in order", "reversed"])
def test_one_file_gives_the_same_chain_and_key_however_it_was_saved(save, parts):
    data = save(b"".join(parts))
    assert (pem.cleaned(data, "certificate"), pem.cleaned(data, "private")) == (LEAF + ROOT, KEY)


@pytest.mark.parametrize("form", [PrivateFormat.PKCS8, PrivateFormat.TraditionalOpenSSL])
def test_an_encrypted_key_needs_its_passphrase(form):
    locked = SAVED["crlf"](
        pem.private_key_in(KEY, None).private_bytes(Encoding.PEM, form, BestAvailableEncryption(b"x"))
    )
    assert pem.is_pair(pem.certificates_in(LEAF)[0], pem.private_key_in(locked, b"x"))
    for passphrase, words in ((None, "is encrypted"), (b"y", "does not open")):
        with pytest.raises(InvalidInput, match=words):
            pem.private_key_in(locked, passphrase)


@pytest.mark.parametrize(
    ("data", "secret_type", "words"),
    [
        (LEAF + ROOT[:200], "certificate", "cut short"),
        (KEY, "certificate", "no certificate"),
        (LEAF, "private", "no private"),
    ],
    ids=["cut", "key", "certificate"],
)
def test_the_wrong_file_is_named(data, secret_type, words):
    with pytest.raises(InvalidInput, match=words):
        pem.cleaned(data, secret_type)


def test_other_data_stays_as_it_is():
    assert pem.cleaned(b"\xef\xbb\xbfword\r\n", "opaque") == b"\xef\xbb\xbfword\r\n"
    assert pem.cleaned(b"\xef\xbb\xbf word \r\n", "passphrase") == b" word "


def test_bundles_are_compared_by_what_they_hold():
    def of(*certificates):
        return digest(pem.bundled(pem.certificates_in(b"".join(certificates)), pem.private_key_in(KEY, None)), "opaque")

    assert of(LEAF, ROOT) == of(ROOT, LEAF) != of(LEAF)
