import ssl
from pathlib import Path
from urllib.request import urlopen

from referee.arena.tls import own_certificate
from tests.support.arenas import invite, serving
from tests.support.certificates import certify_loopback
from tests.support.commands import referee, refused
from tests.support.folders import quick_bot, tournament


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
