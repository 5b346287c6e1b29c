# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. The cloud's own certificate authority, and the keys and certificates that hosts get from it."""

from __future__ import annotations

import grp
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta, timezone
from ipaddress import IPv4Address
from pathlib import Path
from typing import Any

from . import files
from .facts import AUTHORITY_FILE
from .host import Host, HostError

try:
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec, ed25519
    from cryptography.x509.oid import ExtendedKeyUsageOID
except ImportError:
    HAS_CRYPTOGRAPHY = False
else:
    HAS_CRYPTOGRAPHY = True

# Long, because a cloud that nobody runs the playbook on must not stop. A run renews a certificate in its second half.
_AUTHORITY_LIFE, _HOST_LIFE = timedelta(days=365 * 40), timedelta(days=365 * 10)


@dataclass(frozen=True)
class Authority:
    """A stored format."""

    certificate: str
    key: str
    # A guest that breaks out of QEMU can read QEMU's key, so only other QEMUs trust its issuer.
    qemu_certificate: str
    qemu_key: str
    ssh_key: str
    ssh_public_key: str
    version: int = 1

    @classmethod
    def create(cls) -> Authority:
        ssh_key = ed25519.Ed25519PrivateKey.generate()
        public = ssh_key.public_key().public_bytes(serialization.Encoding.OpenSSH, serialization.PublicFormat.OpenSSH)
        return cls(
            *_new_issuer("plumbline.cloud internal authority"),
            *_new_issuer("plumbline.cloud authority for QEMU"),
            _key_text(ssh_key, serialization.PrivateFormat.OpenSSH),
            public.decode(),
        )

    def sign(self, name: str, purposes: Sequence[str], addresses: Sequence[str], public_key: str) -> str:
        issuer = (self.qemu_certificate, self.qemu_key) if "qemu" in purposes else (self.certificate, self.key)
        own, key = x509.load_pem_x509_certificate(issuer[0].encode()), _load_key(issuer[1])
        subject = [x509.NameAttribute(x509.NameOID.ORGANIZATIONAL_UNIT_NAME, purpose) for purpose in purposes]
        subject.append(x509.NameAttribute(x509.NameOID.COMMON_NAME, name[:64]))
        uses = [ExtendedKeyUsageOID.SERVER_AUTH, ExtendedKeyUsageOID.CLIENT_AUTH]
        public = serialization.load_pem_public_key(public_key.encode())
        certificate = (
            _builder(x509.Name(subject), own.subject, public, _HOST_LIFE, signs=False)
            .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(key.public_key()), critical=False)
            .add_extension(x509.ExtendedKeyUsage(uses), critical=False)
            .add_extension(_alternative_names(purposes, addresses), critical=False)
            .sign(key, hashes.SHA256())
        )
        return str(certificate.public_bytes(serialization.Encoding.PEM).decode())


def keep_authority(host: Host, copy_of: str | None, requests: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    text = AUTHORITY_FILE.read_text() if AUTHORITY_FILE.exists() else None
    if text and copy_of and text != copy_of:
        raise HostError(f"{AUTHORITY_FILE} holds another authority. Move it away if this host is to join this cloud.")
    if text is None and host.check_mode:
        host.change(f"write {AUTHORITY_FILE}")
        return {"certificate": "", "qemu_certificate": ""}
    _require_cryptography()
    text = text or copy_of or json.dumps(asdict(Authority.create()))
    files.converge(host, files.File(str(AUTHORITY_FILE), text, secret=True))
    authority = Authority(**json.loads(text))
    return {
        "authority": text,
        "certificate": authority.certificate,
        "qemu_certificate": authority.qemu_certificate,
        "ssh_key": authority.ssh_key,
        "ssh_public_key": authority.ssh_public_key,
        "certificates": {request["name"]: authority.sign(**request) for request in requests},
    }


def keep_identity(
    host: Host,
    directory: str,
    group: str,
    name: str,
    purposes: Sequence[str],
    addresses: Sequence[str],
    authority: str,
    certificate: str | None,
) -> dict[str, Any]:
    key_file, certificate_file = Path(directory, "host.key"), Path(directory, "host.pem")
    if host.check_mode and not (authority and key_file.exists()):
        host.change(f"make a key and a certificate in {directory}")
        return {"request": None}
    _require_cryptography()
    if not _is_group(group) and host.change(f"add the group {group}"):
        host.run("groupadd", "--system", "--", group)
    key = _load_key(key_file.read_text()) if key_file.exists() else ec.generate_private_key(ec.SECP256R1())
    key_text = _key_text(key, serialization.PrivateFormat.PKCS8)
    files.converge(host, files.File(str(key_file), key_text, group=group, mode="640", secret=True))
    files.converge(host, files.File(f"{directory}/ca.pem", authority))
    if certificate:
        files.converge(host, files.File(str(certificate_file), certificate))
    form = (serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo)
    public_key = key.public_key().public_bytes(*form).decode()
    if certificate_file.exists() and fits(certificate_file.read_text(), authority, purposes, addresses, public_key):
        return {"request": None}
    host.change(f"ask for a new {certificate_file}")
    return {"request": {"name": name, "purposes": purposes, "addresses": addresses, "public_key": public_key}}


def fits(certificate: str, authority: str, purposes: Sequence[str], addresses: Sequence[str], public_key: str) -> bool:
    """Whether the certificate is what the authority would issue, and has half of its life left."""
    try:
        found, issuer = (x509.load_pem_x509_certificate(text.encode()) for text in (certificate, authority))
        issuer_id = found.extensions.get_extension_for_class(x509.AuthorityKeyIdentifier).value.key_identifier
        names = found.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (ValueError, x509.ExtensionNotFound):
        return False
    return bool(
        issuer_id == x509.SubjectKeyIdentifier.from_public_key(issuer.public_key()).digest
        and names == _alternative_names(purposes, addresses)
        and found.public_key() == serialization.load_pem_public_key(public_key.encode())
        and found.not_valid_after_utc > datetime.now(timezone.utc) + _HOST_LIFE / 2
    )


def _new_issuer(common_name: str) -> tuple[str, str]:
    """A certificate that signs itself, and its key."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, common_name)])
    certificate = _builder(name, name, key.public_key(), _AUTHORITY_LIFE, signs=True).sign(key, hashes.SHA256())
    text = certificate.public_bytes(serialization.Encoding.PEM).decode()
    return text, _key_text(key, serialization.PrivateFormat.PKCS8)


def _builder(subject: Any, issuer: Any, public_key: Any, life: timedelta, *, signs: bool) -> Any:
    now = datetime.now(timezone.utc)
    others = ("content_commitment", "key_encipherment", "data_encipherment", "key_agreement")
    unused = dict.fromkeys((*others, "encipher_only", "decipher_only"), False)
    return (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(issuer)
        .public_key(public_key)
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + life)
        .add_extension(x509.BasicConstraints(ca=signs, path_length=None), critical=True)
        .add_extension(x509.KeyUsage(True, key_cert_sign=signs, crl_sign=signs, **unused), critical=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(public_key), critical=False)
    )


def _alternative_names(purposes: Sequence[str], addresses: Sequence[str]) -> Any:
    """A purpose is a name too, so that a client can insist on a controller without knowing which."""
    names: list[Any] = [x509.DNSName(purpose) for purpose in sorted(purposes)]
    return x509.SubjectAlternativeName(names + [x509.IPAddress(IPv4Address(one)) for one in sorted(set(addresses))])


def _load_key(text: str) -> Any:
    return serialization.load_pem_private_key(text.encode(), password=None)


def _key_text(key: Any, form: Any) -> str:
    return str(key.private_bytes(serialization.Encoding.PEM, form, serialization.NoEncryption()).decode())


def _is_group(name: str) -> bool:
    try:
        return bool(grp.getgrnam(name))
    except KeyError:
        return False


def _require_cryptography() -> None:
    if not HAS_CRYPTOGRAPHY:
        raise HostError("The host lacks the library cryptography. Install python3-cryptography.")
