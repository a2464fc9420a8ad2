import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path
from urllib.request import urlopen

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from referee.arena.tls import own_certificate
from tests.support.arenas import invite, serving
from tests.support.commands import referee, refused
from tests.support.folders import quick_bot, tournament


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


def test_an_organisers_certificate_serves_calls_and_pages_to_those_who_trust_its_authority():
    ann = invite("Ann")
    certify_loopback()
    with serving("--tls-cert", "chain.pem", "--tls-key", "key.pem", bots=[]) as arena:
        submit = ("submit", quick_bot("mine"), "--to", arena.address, "--token", ann)
        assert "nothing vouches for" in refused(*submit)
        assert "holds no certificate" in refused(*submit, "--ca", "key.pem")
        assert "Accepted: mine" in referee(*submit, "--ca", "ca.pem").stdout
        Path("ca.cer").write_bytes(ssl.PEM_cert_to_DER_cert(Path("ca.pem").read_text()))
        assert arena.standings("--ca", "ca.cer").keys() <= {"mine"}
        by_name = arena.address.replace("127.0.0.1", "localhost")
        assert "not made out to localhost" in refused("standings", "--from", by_name, "--ca", "ca.pem")
        browser = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        browser.load_verify_locations("ca.pem")
        assert b"Leaderboard" in urlopen(arena.url, context=browser).read()


def test_tls_is_by_a_pinned_certificate_and_there_are_no_uploads_without_a_sandbox():
    ann = invite("Ann")
    stranger = referee("invite", "Ann", "--out", "elsewhere").stdout.strip()
    with serving("--self-signed", sandbox="off", uploads=False) as arena:
        assert list(arena.standings("--token", ann)) == ["house"]
        assert "nothing vouches for" in refused("standings", "--from", arena.address, "--token", stranger)
        assert "--allow-unsandboxed-uploads" in arena.submit(quick_bot("mine"), ann, status=2)
        assert arena.url.startswith("https:")


def test_an_address_beyond_loopback_needs_tls_or_an_opt_out():
    serve = ("serve", tournament(), "--out", "arena")
    assert "add --self-signed" in refused(*serve, "--listen", "0.0.0.0:0")
    assert "HOST:PORT" in refused(*serve, "--listen", "nonsense")
    chain, _ = own_certificate(Path())
    assert "are not a certificate and its key" in refused(
        *serve, "--tls-cert", chain, "--tls-key", "cup.toml"
    )
