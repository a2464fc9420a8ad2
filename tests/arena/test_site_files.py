"""A page arrives whole, even if a new edition comes out between its look-up and its reading."""

import asyncio
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import pytest
from starlette.applications import Starlette
from starlette.routing import Mount

from referee.arena.web.site_files import SiteFiles
from referee.inputs.address import Address
from referee.play.web_server import listen, serving
from referee.report.files import write_text

PAGE = Path("site/index.html")


@pytest.fixture(autouse=True)
def first_edition():
    write_text(PAGE, "first edition")


def visit(meanwhile=lambda: None, headers=()):
    class Overtaken(SiteFiles):
        def lookup_path(self, path):
            found = super().lookup_path(path)
            if path.endswith(PAGE.name):
                meanwhile()
            return found

    def get(address):
        with closing(HTTPConnection(*address, timeout=30)) as connection:
            connection.request("GET", "/", headers=dict(headers))
            response = connection.getresponse()
            return response.status, response.read().decode(), response.headers

    async def run():
        listener = listen(Address("127.0.0.1", 0))
        async with serving(Starlette(routes=[Mount("/", Overtaken(PAGE.parent))]), listener):
            return await asyncio.to_thread(get, listener.getsockname())

    return asyncio.run(run())


@pytest.mark.parametrize("text", ["short", "a longer edition" * 50_000], ids=["shorter", "longer"])
def test_a_page_that_is_replaced_meanwhile_arrives_whole(text):
    status, body, headers = visit(lambda: write_text(PAGE, text))
    assert (status, headers["content-type"]) == (200, "text/html; charset=utf-8")
    assert body == text


def test_a_page_that_is_removed_meanwhile_is_not_found():
    assert visit(PAGE.unlink)[0] == 404


def test_a_page_is_sent_again_only_once_it_has_changed():
    known = {"If-None-Match": visit()[2]["etag"]}
    assert visit(headers=known)[:2] == (304, "")
    write_text(PAGE, "the second edition")
    assert visit(headers=known)[:2] == (200, "the second edition")
