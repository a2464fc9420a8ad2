"""An entrant's own pages: its bots, its uploads, and its matches with its own logs."""

import asyncio
from collections.abc import Callable, Mapping
from typing import NamedTuple

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from referee.arena.server.refusals import RefusalError
from referee.arena.server.services import Services
from referee.arena.web.own_matches import RESULT_FILTERS, OwnMatches, version_key
from referee.arena.web.page_renderer import PRIVATE, PageRenderer
from referee.arena.web.public_pages import SCRIPT
from referee.arena.web.sign_in import SignIn
from referee.arena.web.upload_routes import shown_steps
from referee.inputs.errors import InputError
from referee.match.record import Record
from referee.match.record_file import write_record
from referee.report.site.frames import replay_script
from referee.store.entrants import Entrant, Version
from referee.store.marking import MarkScheme
from referee.store.teams import Teams
from referee.store.tournament_state import TournamentState
from referee.tournament.results import Mark
from referee.translations.message import message_of

_UPLOADS_SHOWN = 200
_MATCHES_A_PAGE = 50


class OwnMark(NamedTuple):
    """Where an entrant stands against the marking scheme."""

    final: int
    """The number of the final, or 0 for the ladder."""
    scheme: MarkScheme
    best: tuple[str, Mark] | None
    """The bot whose mark counts, if the entrant has one there."""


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
            Route("/me/restore", self._restore, methods=["POST"]),
            Route("/me/played/{id}.json", self._has_played),
            Route("/me/matches", self._matches),
            Route("/me/matches/{id}", self._match),
            Route("/me/replays/{id}.js", self._replay),
            Route("/me/records/{id}.json", self._record_file),
        ]

    async def _bots(self, request: Request, problem: str = "") -> Response:
        entrant, services = self._sign_in.entrant(request), self._services
        entrants, submissions = services.entrants, services.submissions
        playing = {version.bot for own, version in entrants.playing() if own == entrant}
        upload_names, public_names = entrants.upload_names(entrant), entrants.bots_of(entrant)
        bots: dict[str, list[Version]] = {}
        for _, version in reversed(entrants.versions(entrant)):
            present_name = version.bot if version.bot in playing else public_names[upload_names[version.bot]]
            bots.setdefault(present_name, []).append(version)
        finals = {
            number: {version for _, version in entries}
            for number, entries in services.finals.entries.items()
            if number in services.finals.finished or number == services.state.final_number
        }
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
            playing=playing,
            on_ladder=set(TournamentState.load(services.store).bots),
            finalists={version for _, version in services.finalists()},
            finals=finals,
            marks=await self._marks(entrant),
            team=Teams(services.store).names().get(entrant),
            members=entrants.team_of(entrant),
            final=services.state.final_number,
            chosen=entrants.chosen(entrant),
            may_change=services.deadlines.is_open(entrant),
            uploads=uploads,
            left_out=await services.match_reader.left_out(services.own_bots(entrant)),
            is_postponed=submissions.queue.is_postponed(entrant),
        )

    async def _marks(self, entrant: Entrant) -> list[OwnMark]:
        """Each final's, the latest first, and the ladder's unless a final has decided the marks."""
        services, found = self._services, []
        ladder = [] if services.deciding_final else [0]
        for final in [*ladder, *reversed(services.finals.finished)]:
            marks, entries = await services.marks(final)
            if marks:
                counting = [version.bot for own, version in entries if own == entrant]
                found.append(OwnMark(final, marks.scheme, marks.best_of(counting)))
        return found

    async def _withdraw(self, request: Request) -> Response:
        withdraw = self._services.submissions.withdraw
        return await self._change(request, lambda entrant, form: withdraw(entrant, form.get("bot", "")))

    async def _choose(self, request: Request) -> Response:
        choose = self._services.submissions.choose
        return await self._change(request, lambda entrant, form: choose(entrant, form.get("bot") or None))

    async def _restore(self, request: Request) -> Response:
        def restore(entrant: Entrant, form: Mapping[str, str]) -> None:
            self._services.submissions.restore(entrant, form.get("bot", ""), whole_number(form, "version"))

        return await self._change(request, restore)

    async def _change(
        self, request: Request, change: Callable[[Entrant, Mapping[str, str]], object]
    ) -> Response:
        form = await self._sign_in.form(request)
        try:
            with self._services.store.transaction():
                change(self._sign_in.entrant(request), form)
        except (InputError, RefusalError) as error:
            return await self._bots(request, message_of(error))
        return RedirectResponse("/me", 303)

    async def _matches(self, request: Request) -> Response:
        services, asked, entrant = self._services, request.query_params, self._sign_in.entrant(request)
        final, before = whole_number(asked, "final"), whole_number(asked, "before")
        if final and final not in services.finals.finished:
            raise HTTPException(404)
        own = OwnMatches(
            services.own_bots(entrant),
            [version for _, version in services.entrants.versions(entrant)],
            version=asked.get("version", ""),
            opponent=asked.get("opponent", "").strip(),
            result=asked.get("result", ""),
        )
        found, following = await services.match_reader.search(
            own.bots, own.is_wanted, before, _MATCHES_A_PAGE, final
        )
        return self._renderer.page(
            request,
            "my_matches",
            matches=list(map(own.row, found)),
            own=own,
            on_ladder=set(TournamentState.load(services.store).bots),
            query=dict(asked),
            final=final,
            finals=services.finals.finished,
            following=following,
            zone=services.deadlines.zone,
            result_filters=RESULT_FILTERS,
            version_key=version_key,
        )

    async def _has_played(self, request: Request) -> Response:
        """A match's public page asks this of any visitor, to send its players to their own page of it."""
        visitor = self._sign_in.visitor(request)
        own = self._services.own_bots(visitor.entrant) if visitor and visitor.entrant else set()
        found = await self._services.match_reader.find(request.path_params["id"]) if own else None
        return JSONResponse(
            found is not None and not own.isdisjoint(found.record.result.bots), headers=PRIVATE
        )

    async def _match(self, request: Request) -> Response:
        record = await self._own_record(request)
        logs: dict[int, str] = {}
        for entry in record.logs:
            logs[entry.seat] = logs.get(entry.seat, "") + entry.shown_in(self._renderer.language)
        own = self._own_bots(request)
        seats = [seat for seat, bot in enumerate(record.result.bots, 1) if bot in own]
        return self._renderer.page(request, "my_match", match=record.result, logs=logs, seats=seats)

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


def whole_number(fields: Mapping[str, str], name: str) -> int:
    """A number in an address or a form, or 0 if there is none."""
    text = fields.get(name, "")
    return int(text) if text.isascii() and text.isdecimal() and len(text) <= 18 else 0
