"""An entrant's own pages: its bots, its uploads, and its matches with its own logs."""

import asyncio
from collections.abc import Callable

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from referee.arena.server.refusals import RefusalError
from referee.arena.server.services import Services
from referee.arena.web.page_renderer import PRIVATE, PageRenderer
from referee.arena.web.public_pages import SCRIPT
from referee.arena.web.sign_in import SignIn
from referee.arena.web.upload_routes import shown_steps
from referee.inputs.errors import InputError
from referee.match.record import Record
from referee.match.record_file import write_record
from referee.report.site.frames import replay_script
from referee.store.entrants import Entrant, Version
from referee.translations.message import message_of

_UPLOADS_SHOWN = 200
_MATCHES_A_PAGE = 50


class EntrantPages:
    """No address here names an entrant. Each page shows what belongs to the one who is signed in."""

    def __init__(self, services: Services, sign_in: SignIn, renderer: PageRenderer) -> None:
        self._services = services
        self._sign_in = sign_in
        self._renderer = renderer
        self.routes = [
            Route("/me", self._bots),
            Route("/me/withdraw", self._withdraw, methods=["POST"]),
            Route("/me/choose", self._choose, methods=["POST"]),
            Route("/me/matches", self._matches),
            Route("/me/matches/{id}", self._match),
            Route("/me/replays/{id}.js", self._replay),
            Route("/me/records/{id}.json", self._record_file),
        ]

    async def _bots(self, request: Request, problem: str = "") -> Response:
        entrant, services = self._sign_in.entrant(request), self._services
        entrants, submissions = services.entrants, services.submissions
        bots: dict[str, list[Version]] = {}
        for _, version in reversed(entrants.versions(entrant)):
            bots.setdefault(version.bot, []).append(version)
        uploads = [
            (upload, submissions.queue.place_of(upload), shown_steps(upload, self._renderer.language))
            for upload in submissions.uploads.latest(entrant, _UPLOADS_SHOWN)
        ]
        return self._renderer.page(
            request,
            "me",
            400 if problem else 200,
            problem=problem,
            bots=bots,
            playing={version.bot for _, version in entrants.playing()},
            finalists=services.finalists(),
            final=services.state.final_number,
            chosen=entrants.chosen(entrant),
            may_change=services.deadlines.is_open(entrant),
            uploads=uploads,
            left_out=await services.match_reader.left_out(services.own_bots(entrant)),
            is_postponed=submissions.queue.is_postponed(entrant),
        )

    async def _withdraw(self, request: Request) -> Response:
        return await self._change(
            request, lambda entrant, bot: self._services.submissions.withdraw(entrant, bot)
        )

    async def _choose(self, request: Request) -> Response:
        return await self._change(
            request, lambda entrant, bot: self._services.submissions.choose(entrant, bot or None)
        )

    async def _change(self, request: Request, change: Callable[[Entrant, str], object]) -> Response:
        form = await self._sign_in.form(request)
        try:
            with self._services.store.transaction():
                change(self._sign_in.entrant(request), form.get("bot", ""))
        except (InputError, RefusalError) as error:
            return await self._bots(request, message_of(error))
        return RedirectResponse("/me", 303)

    async def _matches(self, request: Request) -> Response:
        own, finals = self._own_bots(request), self._services.finals.finished
        final, before = whole_parameter(request, "final"), whole_parameter(request, "before")
        if final and final not in finals:
            raise HTTPException(404)
        results, following = await self._services.match_reader.page(own, before, _MATCHES_A_PAGE, final)
        return self._renderer.page(
            request, "my_matches", matches=results, own=own, final=final, finals=finals, following=following
        )

    async def _match(self, request: Request) -> Response:
        record = await self._own_record(request)
        logs: dict[int, str] = {}
        for entry in record.logs:
            logs[entry.seat] = logs.get(entry.seat, "") + entry.shown_in(self._renderer.language)
        return self._renderer.page(request, "my_match", match=record.result, logs=logs)

    async def _replay(self, request: Request) -> Response:
        record = await self._own_record(request)
        script = await asyncio.to_thread(replay_script, record, self._renderer.language)
        return Response(script, headers=PRIVATE, media_type=SCRIPT)

    async def _record_file(self, request: Request) -> Response:
        return Response(
            write_record(await self._own_record(request)), headers=PRIVATE, media_type="application/json"
        )

    async def _own_record(self, request: Request) -> Record:
        """The match, with the logs of the entrant's own bots and of no other."""
        own = self._own_bots(request)
        found = await self._services.match_reader.find(request.path_params["id"], own)
        if found is None or own.isdisjoint(found.record.result.bots):
            raise HTTPException(404)
        return found.record

    def _own_bots(self, request: Request) -> set[str]:
        return self._services.own_bots(self._sign_in.entrant(request))


def whole_parameter(request: Request, name: str) -> int:
    """A number in the address, or 0 if there is none."""
    text = request.query_params.get(name, "")
    return int(text) if text.isascii() and text.isdecimal() and len(text) <= 18 else 0
