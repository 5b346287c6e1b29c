"""A throwaway certificate authority, and what it signs, in the forms that Octavia reads from a key manager."""

from datetime import datetime, timedelta, timezone

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, pkcs12


class Authority:
    def __init__(self):
        self._key = ec.generate_private_key(ec.SECP256R1())
        self._name = _name("authority.test")
        self._start = datetime.now(timezone.utc) - timedelta(days=1)
        self._end = self._start + timedelta(days=30)

    def certificate(self):
        return self._sign(self._name, self._key, is_authority=True).public_bytes(Encoding.PEM)

    def revocation_list(self):
        builder = x509.CertificateRevocationListBuilder(self._name, self._start, self._end)
        return builder.sign(self._key, hashes.SHA256()).public_bytes(Encoding.PEM)

    def bundle(self, host):
        """A host's certificate and key, as PKCS #12."""
        key = ec.generate_private_key(ec.SECP256R1())
        certificate = self._sign(_name(host), key, is_authority=False)
        return pkcs12.serialize_key_and_certificates(host.encode(), key, certificate, None, NoEncryption())

    def pair(self, host):
        """A host's certificate and key, as PEM."""
        key = ec.generate_private_key(ec.SECP256R1())
        certificate = self._sign(_name(host), key, is_authority=False)
        return certificate.public_bytes(Encoding.PEM), key.private_bytes(
            Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()
        )

    def write(self, folder, host="shop.test"):
        """A new fullchain.pem and privkey.pem, as an ACME client leaves them. Returns the certificate."""
        certificate, key = self.pair(host)
        (folder / "fullchain.pem").write_bytes(certificate + self.certificate())
        (folder / "privkey.pem").write_bytes(key)
        return certificate

    def _sign(self, subject, key, *, is_authority):
        serial = x509.random_serial_number()
        builder = x509.CertificateBuilder(self._name, subject, key.public_key(), serial, self._start, self._end)
        builder = builder.add_extension(x509.BasicConstraints(is_authority, None), critical=True)
        return builder.sign(self._key, hashes.SHA256())


def _name(host):
    return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, host)])
