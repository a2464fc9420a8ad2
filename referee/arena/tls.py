"""Certificates for TLS: the organiser's, or the arena's own, which each invitation pins."""

import base64
import logging
import os
import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from referee.inputs.errors import InputError, located
from referee.inputs.text_files import decode, read_bytes

log = logging.getLogger(__name__)

OWN_NAME = "epervier-arena"
"""The host name on the arena's self-signed certificate.

Clients trust that certificate by the pin (its hash) in their token, whatever the arena's address.
"""

_VALID_DAYS = 825  # Apple's systems refuse a server's certificate that is valid for longer
_EXPIRY_NOTICE = timedelta(days=90)


class Certificate(NamedTuple):
    """The paths of a TLS certificate chain and of its private key."""

    chain: Path
    key: Path

    def check(self) -> None:
        for path in self.chain, self.key:
            with located(f"{path}: "):
                read_bytes(path)  # refuses a file that is far too large
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(self.chain, self.key, password="")
        except OSError as error:
            raise InputError(
                f"{self.chain} and {self.key} are not a certificate and its key, in PEM: {error}"
            ) from None

    @property
    def pin(self) -> str:
        return pin_of(ssl.PEM_cert_to_DER_cert(self.chain.read_text()))


def pin_of(der: bytes) -> str:
    return base64.b32encode(sha256(der).digest()[:20]).decode().lower()


def read_authority(path: Path) -> bytes:
    """The file's certificates as PEM. The file may be PEM, or the DER that Windows exports."""
    from cryptography import x509
    from cryptography.hazmat.primitives.serialization import Encoding

    data = read_bytes(path)
    try:
        certificates = [x509.load_der_x509_certificate(data)]
    except ValueError:
        try:
            certificates = x509.load_pem_x509_certificates(decode(data).encode())
        except (ValueError, InputError):
            raise InputError("holds no certificate, in PEM or DER") from None
    return b"".join(certificate.public_bytes(Encoding.PEM) for certificate in certificates)


def own_certificate(folder: Path) -> Certificate:
    """The arena's self-signed certificate, which is made on first use and kept in the results folder.

    It is never made anew, because the tokens that have been handed out pin it.
    """
    certificate = _own_paths(folder)
    certificate.key.parent.mkdir(mode=0o700, exist_ok=True)
    with FileLock(certificate.key.with_name("lock")):
        if not certificate.chain.exists():
            _make(certificate)
    _warn_of_expiry(certificate)
    return certificate


def has_own_certificate(folder: Path) -> bool:
    return _own_paths(folder).chain.exists()


def copy_own_certificate(source: Path, target: Path) -> None:
    """Give the arena in `target` the certificate and the key of the one in `source`."""
    original, copy = _own_paths(source), _own_paths(target)
    original.check()
    chain, key = original.chain.read_bytes(), original.key.read_bytes()
    copy.key.parent.mkdir(mode=0o700, exist_ok=True)
    with FileLock(copy.key.with_name("lock")):
        if not (copy.chain.exists() and copy.key.exists() and copy.chain.read_bytes() == chain):
            copy.chain.unlink(missing_ok=True)  # so that it never stands beside another's key
            _write(copy, chain, key)


def _own_paths(folder: Path) -> Certificate:
    return Certificate(folder / "tls" / "certificate.pem", folder / "tls" / "key.pem")


def _write(certificate: Certificate, chain: bytes, key: bytes) -> None:
    with open(certificate.key, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        file.write(key)
    certificate.chain.write_bytes(chain)


def _warn_of_expiry(certificate: Certificate) -> None:
    from cryptography import x509

    with suppress(ValueError):  # `Certificate.check` explains a damaged file
        end = x509.load_pem_x509_certificate(certificate.chain.read_bytes()).not_valid_after_utc
        if end < datetime.now(UTC) + _EXPIRY_NOTICE:
            log.warning(
                "The certificate for --self-signed is valid only until %s. To replace it, delete %s and give "
                "each entrant a new token with `referee invite --renew`.",
                end.date(),
                certificate.chain.parent,
            )


def _make(certificate: Certificate) -> None:
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
    from cryptography.x509.oid import ExtendedKeyUsageOID

    key = ec.generate_private_key(ec.SECP256R1())
    start = datetime.now(UTC) - timedelta(days=1)  # a client's clock may be behind
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, OWN_NAME)])
    signed = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + timedelta(days=_VALID_DAYS, seconds=-1))  # the last second counts too
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(OWN_NAME)]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    secret = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    _write(certificate, signed.public_bytes(Encoding.PEM), secret)
