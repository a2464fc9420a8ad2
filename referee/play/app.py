"""The web app of `referee play`. It stays up from one match to the next."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import orjson
from starlette.applications import Starlette
from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Mount, Route

from referee.analysis.match_analysis import analyse_match
from referee.game.contract import Rules
from referee.game.registry import find_game
from referee.inputs.address import Address
from referee.inputs.errors import InputError, MachineError
from referee.inputs.text import printable
from referee.match.record import Record
from referee.match.record_file import write_record
from referee.play.human_match import HumanMatch, StaleRequestError
from referee.play.lineups import LineupMenu, PlannedMatch
from referee.play.saved_match import SavedMatch, save_match
from referee.play.web_server import listen, serving
from referee.report.site.analysis import analysis_script
from referee.report.site.frames import replay_script
from referee.report.site.rendering import page_assets, render
from referee.report.site.rules_page import rules_html
from referee.translations.message import message_of, translate

_SCRIPT = "text/javascript"


class PlayApp:
    """Its pages are under a secret path, so that no other page or user of the machine can take the seat."""

    def __init__(
        self, menu: LineupMenu, language: str, records: Path, on_record: Callable[[Record], None]
    ) -> None:
        self._root = f"/{secrets.token_urlsafe(12)}"
        self._menu = menu
        self._language = language
        self._records_folder = records
        self._on_record = on_record
        self._match: HumanMatch | None = None
        self._playing: asyncio.Task[None] | None = None
        self._finished: dict[str, SavedMatch] = {}
        self._analysis = cache(self._analysis_script)

    async def serve(self, port: int, first: PlannedMatch | None, on_address: Callable[[str], None]) -> None:
        """Serve until this is cancelled. If the `first` match cannot be played, its error is raised."""
        listener = listen(Address("127.0.0.1", port))
        # Back shows whatever the browser has stored without asking, even an old position.
        async with serving(self._app(), listener, cache_control="no-store") as url:
            on_address(f"{url}{self._root[1:]}/")
            try:
                if first:
                    playing = await self._start(first)
                    await asyncio.wait([playing])
                    if not playing.cancelled():
                        playing.result()
                await asyncio.Event().wait()
            finally:
                await self._stop()

    async def _start(self, lineup: PlannedMatch) -> asyncio.Task[None]:
        while self._playing:
            await self._stop()
        self._match = HumanMatch(lineup, self._language, self._records_folder)
        self._playing = asyncio.create_task(self._match.play(self._keep))
        return self._playing

    async def _stop(self) -> None:
        if playing := self._playing:
            self._playing = None
            playing.cancel()
            with suppress(asyncio.CancelledError, InputError, MachineError):  # the page has shown the error
                await playing

    def _keep(self, record: Record, seat: int) -> None:
        self._on_record(record)
        self._finished[record.result.id] = save_match(record, seat, self._records_folder, self._menu.notify)

    def _analysis_script(self, match_id: str) -> str:
        record = self._finished[match_id].record
        return analysis_script(analyse_match(record), record, self._language)

    def _running_match(self) -> HumanMatch | None:
        return self._match if self._playing and not self._playing.done() else None

    def _app(self) -> Starlette:
        def turn_route(path: str, act: Callable[[HumanMatch, int, QueryParams], None]) -> Route:
            async def endpoint(request: Request) -> Response:
                act(*self._turn_of(request), request.query_params)
                return Response(status_code=204)

            return Route(path, endpoint, methods=["POST"])

        routes = [
            Route("/", self._match_page),
            Route("/new", self._new_match_page),
            Route("/new", self._new_match, methods=["POST"]),
            Route("/abandon", self._abandon_page),
            Route("/state", self._state),
            turn_route("/answer", lambda match, turn, asked: match.answer(turn, asked.get("move"))),
            turn_route(
                "/draft",
                lambda match, turn, asked: match.change_draft(turn, asked.get("add"), asked.get("remove")),
            ),
            turn_route("/draft/finish", lambda match, turn, asked: match.finish_draft(turn)),
            turn_route("/draft/confirm", lambda match, turn, asked: match.confirm_draft(turn)),
            turn_route("/take-back", lambda match, turn, asked: match.take_back(turn)),
            turn_route("/resign", lambda match, turn, asked: match.resign(turn)),
            Route("/hint", self._hint, methods=["POST"]),
            Route("/games/{game}/rules", self._rules),
            Route("/games/{game}/assets/{name}", self._asset),
            Route("/matches/{id}/{part:path}", self._finished_match),
        ]

        async def elsewhere(request: Request) -> Response:
            return PlainTextResponse("Open the whole address that `referee play` printed.", 404)

        async def stale(request: Request, error: Exception) -> Response:
            return PlainTextResponse("that is not a legal move now", 409)

        return Starlette(
            routes=[Mount(self._root, routes=routes), Route("/", elsewhere)],
            exception_handlers={StaleRequestError: stale},
        )

    def _page(self, name: str, game: str, status: int = 200, **values: object) -> Response:
        values |= {
            "app": f"{self._root}/",
            "root": f"{self._root}/games/{game}/",
            "has_match": bool(self._match),
            "page": name,
        }
        return HTMLResponse(render(f"play/{name}.html", game, self._language, **values), status)

    async def _match_page(self, request: Request) -> Response:
        if self._match is None:
            return await self._new_match_page(request)
        return self._page("match", self._match.game.name, match_id=self._match.id)

    async def _new_match_page(self, request: Request, problem: str = "") -> Response:
        game = self._match.game.name if self._match else find_game(self._menu.game).name
        before = self._match and self._match.lineup.form_values()
        menu = {"games": self._menu.offers(self._language), "before": before}
        return self._page("new", game, 400 if problem else 200, menu=menu, problem=problem)

    async def _new_match(self, request: Request) -> Response:
        form = QueryParams(await request.body())
        try:
            lineup = self._menu.chosen(
                form.get("game", ""), form.get("mode", ""), form.getlist("opponent"), _number(form, "seat")
            )
        except InputError as error:
            return await self._new_match_page(request, message_of(error))
        if (running := self._running_match()) and form.get("abandon") != running.id:
            return RedirectResponse(f"{self._root}/abandon?{form}", 303)
        await self._start(lineup)
        return RedirectResponse(f"{self._root}/", 303)

    async def _abandon_page(self, request: Request) -> Response:
        """Asks whether to give up the running match, and then sends the form of the new one again."""
        if (running := self._running_match()) is None:
            return RedirectResponse(f"{self._root}/new", 303)
        fields = [(name, value) for name, value in request.query_params.multi_items() if name != "abandon"]
        return self._page("abandon", running.game.name, match_id=running.id, fields=fields)

    async def _state(self, request: Request) -> Response:
        asked = request.query_params
        state = self._match and self._match.state(asked.get("edition", ""), _number(asked, "frames"))
        if state and state["result"]:
            saved = self._finished[state["result"]["id"]]
            error = translate(saved.error, self._language)
            state["saved"] = {"path": printable(str(saved.path)), "error": error}
        return Response(orjson.dumps(state), media_type="application/json")

    async def _hint(self, request: Request) -> Response:
        match, turn = self._turn_of(request)
        return PlainTextResponse(await match.hint(turn))

    def _turn_of(self, request: Request) -> tuple[HumanMatch, int]:
        if self._match is None or request.query_params.get("match", self._match.id) != self._match.id:
            raise StaleRequestError
        return self._match, _number(request.query_params, "id")

    async def _rules(self, request: Request) -> Response:
        game = _game_in(request)
        if self._match and self._match.game.name == game:
            rules: Rules | None = self._match.lineup.config.rules
        else:
            rules = self._menu.first_mode(game)
        return self._page("rules", game, text=rules_html(game, self._language, rules))

    async def _asset(self, request: Request) -> Response:
        name = request.path_params["name"]
        if (text := page_assets(_game_in(request), self._language).get(name)) is None:
            raise HTTPException(404)
        return Response(text, media_type="text/css" if name.endswith(".css") else _SCRIPT)

    async def _finished_match(self, request: Request) -> Response:
        if (saved := self._finished.get(request.path_params["id"])) is None:
            raise HTTPException(404)
        record, game = saved.record, find_game(saved.record.result.game)
        match request.path_params["part"]:
            case "":
                return self._page("replay", game.name, has_analysis=bool(game.evaluator), seat=saved.seat)
            case "replay.js":
                return Response(replay_script(record, self._language), media_type=_SCRIPT)
            case "analysis.js" if game.evaluator:
                return Response(await asyncio.to_thread(self._analysis, record.result.id), media_type=_SCRIPT)
            case "record.json":
                return Response(write_record(record), media_type="application/json")
        raise HTTPException(404)


def _game_in(request: Request) -> str:
    try:
        return find_game(request.path_params["game"]).name
    except InputError:
        raise HTTPException(404) from None


def _number(fields: QueryParams, name: str) -> int:
    text = fields.get(name, "")
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 10 else 0
