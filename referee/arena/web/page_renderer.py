"""Renders the pages that the arena makes when they are asked for."""

import logging
from datetime import datetime
from typing import Any, NamedTuple

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from referee.arena.server.services import Services
from referee.arena.web.sign_in import SignIn
from referee.arena.web.status import status_lines
from referee.inputs.text import printable
from referee.inputs.times import show_time
from referee.report.site.rendering import render
from referee.report.site.words import translations

log = logging.getLogger(__name__)

PRIVATE = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
}
"""The headers of a response that depends on who is signed in."""


class _Heading(NamedTuple):
    """What every page's header and footer take from the results."""

    name: str
    seed: None = None


class PageRenderer:
    """Gives each page the arena's name, its status and its visitor."""

    def __init__(self, services: Services, sign_in: SignIn) -> None:
        self.game = services.tournament.config.rules.name
        self.language = services.tournament.settings.language
        self._services = services
        self._sign_in = sign_in

    def page(self, request: Request, name: str, status: int = 200, **values: Any) -> Response:
        services = self._services
        zone = services.deadlines.zone

        def local_time(moment: datetime) -> str:
            return show_time(moment, zone)

        common = {
            "root": "/",
            "page": name,
            "live": True,
            "in_arena": True,
            "results": _Heading(services.tournament.name),
            "rules": services.tournament.config.rules,
            "visitor": self._sign_in.visitor(request),
            "status": self.status(request),
            "local_time": local_time,
            "problem": "",
        }
        return HTMLResponse(
            render(f"arena/{name}.html", self.game, self.language, **common | values), status, PRIVATE
        )

    def status(self, request: Request) -> list[dict[str, str]]:
        visitor = self._sign_in.visitor(request)
        return status_lines(
            self._services, translations(self.game, self.language), visitor.entrant if visitor else None
        )

    async def error_page(self, request: Request, error: Exception) -> Response:
        assert isinstance(error, HTTPException)
        if error.status_code < 400:
            return Response(status_code=error.status_code, headers=error.headers)
        errors = translations(self.game, self.language)["errors"]
        text = errors.get(error.detail) or (errors["not_found"] if error.status_code == 404 else error.detail)
        return self.page(request, "notice", error.status_code, title=str(error.status_code), text=text)

    async def failure_page(self, request: Request, error: Exception) -> Response:
        log.error("A request could not be answered: %s", printable(str(error)))
        return await self.error_page(request, HTTPException(503, "machine"))
