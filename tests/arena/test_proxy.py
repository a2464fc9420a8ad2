"""An arena behind nginx, with the configuration that the docs give."""

import json
import socket
import ssl
import subprocess
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from random import Random
from urllib.parse import urlsplit

import psutil
import pytest

from referee.arena.client.channel import ArenaClient
from referee.inputs.address import Address
from referee.v1.arena_pb2 import WatchRequest
from referee.v1.arena_pb2_grpc import ArenaServiceStub
from tests.support.arenas import invite, serving
from tests.support.certificates import certify_loopback
from tests.support.commands import ROOT, referee, running, wait_for
from tests.support.folders import quick_bot, sdk_bot
from tests.support.machine import needs
from tests.support.pages import code_blocks
from tests.support.web_client import Client
from tests.support.zips import zip_bytes

pytestmark = pytest.mark.long

PROXYS_ADDRESS = "127.0.0.2"
MAIN_CONFIGURATION = f"""
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    scgi_temp_path scgi;
    uwsgi_temp_path uwsgi;
    proxy_bind {PROXYS_ADDRESS};
    grpc_bind {PROXYS_ADDRESS};
    include arena.conf;
}}
"""


@contextmanager
def behind_nginx(arena):
    """Gives the arena as its visitors see it."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    (site,) = code_blocks(ROOT / "docs/organisers/arena.md", "nginx")
    for documented, here in {
        "listen 443": f"listen {address}",
        "/etc/ssl/arena/": "",
        "127.0.0.1:50051": arena.address,
        "127.0.0.1:50052": urlsplit(arena.url).netloc,
    }.items():
        assert documented in site
        site = site.replace(documented, here)
    Path("arena.conf").write_text(site)
    Path("nginx.conf").write_text(MAIN_CONFIGURATION)
    with subprocess.Popen(["nginx", "-p", Path.cwd(), "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            wait_for(lambda: nginx.poll() is not None or Path("nginx.pid").exists())
            assert nginx.poll() is None
            yield replace(arena, address=address, url=f"https://{address}/")
        finally:
            nginx.kill()


def large_bot(folder):
    """It is larger than the 1 MB that nginx takes by default."""
    quick_bot(folder)
    Path(folder, "weights").write_bytes(Random(folder).randbytes(3 << 20))
    return folder


def browsers_tls():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations("ca.pem")
    return context


@needs("nginx")
def test_signing_in_uploads_the_live_feed_and_grpc_work_through_a_proxy_at_another_address():
    token = invite("Ann")
    certify_loopback()
    with serving() as direct, behind_nginx(direct) as arena:
        ann, origin = Client(arena, tls=browsers_tls()), f"https://{arena.address}"
        assert "Secure" in ann.sign_in(token)
        assert "Secure" in ann.sign_in(token, X_Forwarded_Proto="http")
        assert "Secure" in ann.sign_in(token, Origin=origin)
        assert ann.request("/sign-in", {"token": token}, Origin="https://127.0.0.1:1").status == 403
        assert ann.request("/final").headers["location"] == "/final/"

        zipped = zip_bytes({path.name: path.read_bytes() for path in Path(large_bot("web")).iterdir()})
        lines = ann.request("/submit?name=web", zipped, X_Form_Key=ann.form_key("/me")).text.splitlines()
        assert json.loads(lines[-1]).items() >= {"accepted": True, "bot": "web", "entrant": "Ann"}.items()
        too_large = ann.request("/submit?name=web", bytes(21 << 20), X_Form_Key=ann.form_key("/me"))
        assert (too_large.status, too_large.text) == (429, "the zip is larger than upload_mb, which is 20")
        live = wait_for(lambda: json.loads(ann.request("/live.json").text)["matches"])
        assert {*live[0]["bots"]} == {"house", "web"}

        flags = ("--to", arena.address, "--token", token, "--ca", "ca.pem")
        assert "Accepted: command" in referee("submit", large_bot("command"), *flags).stdout
        with ArenaClient(Address.parse(arena.address), ca=Path("ca.pem")).channel() as channel:
            feed = ArenaServiceStub(channel).Watch(WatchRequest(), timeout=120)
            assert any("command" in match.bots for snapshot in feed for match in snapshot.matches)
            connections = psutil.Process(direct.process.pid).net_connections()
            assert any(own.raddr and own.raddr.ip.endswith(PROXYS_ADDRESS) for own in connections)
        with running("connect", sdk_bot("remote"), *flags):
            row = wait_for(
                lambda: (
                    (row := arena.standings("--ca", "ca.pem").get("Ann (remote)")) and row["matches"] and row
                ),
                seconds=120,
            )
            assert row["faults"] == 0


def test_no_header_takes_secure_off_a_cookie_of_an_arena_with_its_own_tls():
    token = invite("Ann")
    certify_loopback()
    with serving("--tls-cert", "chain.pem", "--tls-key", "key.pem", bots=[]) as arena:
        assert "Secure" in Client(arena, tls=browsers_tls()).sign_in(token, X_Forwarded_Proto="http")
