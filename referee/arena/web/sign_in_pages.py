"""The pages that sign a visitor in and out."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from referee.arena.server.refusals import wrong_token
from referee.arena.web.page_renderer import PageRenderer
from referee.arena.web.sign_in import SIGN_IN, SignIn, read_form
from referee.translations.message import message_of


class SignInPages:
    """One form serves entrants and the organiser."""

    def __init__(self, sign_in: SignIn, renderer: PageRenderer) -> None:
        self._sign_in = sign_in
        self._renderer = renderer
        self.routes = [
            Route(SIGN_IN, self._show_form),
            Route(SIGN_IN, self._begin, methods=["POST"]),
            Route("/sign-out", self._end, methods=["POST"]),
        ]

    async def _show_form(self, request: Request) -> Response:
        return self._renderer.page(request, "sign_in")

    async def _begin(self, request: Request) -> Response:
        token = (await read_form(request)).get("token", "")
        signed_in = self._sign_in.begin(request, token)
        return signed_in or self._renderer.page(request, "sign_in", 401, problem=message_of(wrong_token()))

    async def _end(self, request: Request) -> Response:
        await self._sign_in.form(request)
        return self._sign_in.end(request)
