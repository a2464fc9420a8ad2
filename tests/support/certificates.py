"""A certificate for loopback, with the authority that signed it."""

from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat


def certify_loopback():
    """As a school's own authority would: ca.pem, and chain.pem with its key.pem."""
    authority, server = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    now, day = datetime.now(UTC), timedelta(days=1)
    for file, name, key, extension in (
        ("ca.pem", "CN=school", authority, x509.BasicConstraints(ca=True, path_length=0)),
        (
            "chain.pem",
            "CN=arena",
            server,
            x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]),
        ),
    ):
        issuer, subject = map(x509.Name.from_rfc4514_string, ("CN=school", name))
        builder = x509.CertificateBuilder(
            issuer, subject, key.public_key(), x509.random_serial_number(), now - day, now + day
        )
        signed = builder.add_extension(extension, critical=True).sign(authority, hashes.SHA256())
        Path(file).write_bytes(signed.public_bytes(Encoding.PEM))
    Path("key.pem").write_bytes(server.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
