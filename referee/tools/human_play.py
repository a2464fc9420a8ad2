"""`referee play`: a match in which a person takes one seat, from a browser."""

import asyncio
import math
import pkgutil
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import orjson
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route

from referee.bots.any_game import RANDOM_NAME, RANDOM_TARGET
from referee.game.contract import Json
from referee.game.plugin import BuiltInBot, Game
from referee.game.registry import find_game
from referee.inputs.address import Address
from referee.inputs.errors import located
from referee.inputs.text import printable
from referee.match import dice
from referee.match.match import Match
from referee.match.record import Result
from referee.report.site.presenter import presenter_of
from referee.report.site.rendering import page_assets, render, translations
from referee.runtime.bot_runtime import warn_if_unsandboxed
from referee.runtime.seats.in_process_seat import InProcessSeat
from referee.runtime.seats.seat import TimeDiscount
from referee.runtime.stopwatch import Stopwatch
from referee.sdk import Bot, Turn
from referee.sdk._bot import respond
from referee.tools.web_server import listen, serving
from referee.tournament.config import read_match_config
from referee.tournament.single_match import ExternalPlayer, SingleMatch, find_players
from referee.tournament.starts import read_starts, starts_that_fit
from referee.v1.referee_pb2 import PlayResponse

_EVENTS_SHOWN = 14
_RESULT_WAIT_S = 30
"""How long the server waits, once the match is over, for the page to fetch the result."""


class _UntimedSeat(InProcessSeat):
    longest_turn_factor = math.inf

    def start_discount(self) -> TimeDiscount:
        return lambda ms: 0


class HumanMatch:
    """A match between a person and bots."""

    def __init__(
        self,
        game: str,
        bots: Sequence[str],
        keys: Mapping[str, Any],
        language: str,
        notify: Callable[[str], None],
        start: str | None = None,
    ) -> None:
        """`start` is what `--from` takes. With a file, the match begins at its first position that fits."""
        self._game = find_game(game)
        if start:
            with located("--from: "):
                starts = read_starts(start, keys.get("options", {}), notify)
            first, *_ = starts_that_fit(
                starts,
                game,
                lambda rules: len(bots) in (0, rules.seats - 1),
                f"for {len(bots) + 1} players",
                notify,
            )
            self.config = first.config(
                read_match_config(game, first.rules.seats, {**keys, "options": first.rules.options})
            )
        else:
            self.config = read_match_config(game, len(bots) + 1 if bots else None, keys)
        opponents = bots or [_default_bot(self._game)] * (self.config.rules.seats - 1)
        self._opponents = find_players(opponents, self._game.name, notify)
        self._language = language
        warn_if_unsandboxed(self.config.limits, notify)

    async def play(
        self,
        seed: str | None,
        in_order: bool,
        on_address: Callable[[str], None],
        on_result: Callable[[Result], None],
    ) -> None:
        person = HumanPlayer(self._game, self._language)
        name = translations(self._game.name, self._language)["play"]["you"]
        you = ExternalPlayer(name, lambda runtime, number, _: person.take_seat(runtime.stopwatch, number))
        async with serving(person.app(), listen(Address("127.0.0.1", 0))) as url:
            on_address(f"{url}{person.path}/")
            single = SingleMatch(self.config, on_start=person.follow)
            players = list(self._opponents)
            seat = 1 if in_order or not self.config.start else self.config.new_state().seat or 1
            players.insert(seat - 1, you)
            record = await single.play(players, seed or dice.draw_seed(), in_order)
            on_result(record.result)
            with suppress(TimeoutError):
                await asyncio.wait_for(person.has_seen_the_end.wait(), _RESULT_WAIT_S)


class HumanPlayer:
    """A person's seat, and the web app through which they play it.

    The page is under a secret path, so that no other page or user of the machine can take the seat.
    """

    def __init__(self, game: Game, language: str) -> None:
        self.path = secrets.token_urlsafe(12)
        self.has_seen_the_end = asyncio.Event()
        self.match: Match | None = None
        self._language = language
        self._turn: Json | None = None
        self._over = False
        self._delegated_phase: str | None = None
        self._game = game
        helper = game.bots.get("greedy", BuiltInBot(RANDOM_TARGET))
        self._helper: Bot = pkgutil.resolve_name(helper.target)()

    def follow(self, match: Match) -> None:
        self.match = match

    def take_seat(self, stopwatch: Stopwatch, number: int) -> InProcessSeat:
        self._seat, self._number = _UntimedSeat(stopwatch, self._receive), number
        return self._seat

    def app(self) -> Starlette:
        async def page(request: Request) -> Response:
            return HTMLResponse(render("play.html", self._game.name, self._language, root=""))

        async def asset(request: Request) -> Response:
            name = request.path_params["name"]
            text = page_assets(self._game.name, self._language).get(name)
            return Response(
                text,
                200 if text else 404,
                media_type="text/css" if name.endswith(".css") else "text/javascript",
            )

        async def state(request: Request) -> Response:
            if self._over:
                self.has_seen_the_end.set()
            return Response(orjson.dumps(self._state()), media_type="application/json")

        async def answer(request: Request) -> Response:
            turn, asked = self._turn, request.query_params
            if (
                turn is None
                or asked.get("id") != str(turn["id"])
                or asked.get("move") not in (*turn["moves"], None)
            ):
                return Response("that is not a legal move now", 409)
            if "move" not in asked:
                self._delegated_phase = self._phase_of(turn)
            self._answer(turn, asked.get("move"))
            return Response(status_code=204)

        routes = [
            Route("/", page),
            Route("/state", state),
            Route("/answer", answer, methods=["POST"]),
            Route("/assets/{name}", asset),
        ]
        return Starlette(routes=[Mount(f"/{self.path}", routes=routes)])

    def _receive(self, seat: InProcessSeat, message: Json) -> None:
        if start := message.get("match_start"):
            respond(self._helper, PlayResponse(match_start=start))
        elif turn := message.get("turn"):
            self._turn = turn
            if self._phase_of(turn) == self._delegated_phase:
                self._answer(turn, None)
            else:
                self._delegated_phase = None
        self._over |= "match_end" in message

    def _answer(self, turn: Json, move: str | None) -> None:
        """Answer the turn.

        With no move, a built-in bot chooses, as when the person delegates a phase to it.
        """
        self._turn = None
        self._seat.answer(turn["id"], move or self._helper.choose(Turn(**turn)))

    def _state(self) -> Json | None:
        if self.match is None:
            return None
        game, turn, bots = self._game, self._turn, [bot.name for bot in self.match.scheduled.bots]
        presenter = presenter_of(game.name, self._language)
        view, all_events = self.match.observe(self._number)
        events = [game.encoder.event(event) for event in all_events[-_EVENTS_SHOWN:]]
        return {
            "game": game.name,
            "seat": self._number,
            "bots": [*map(printable, bots)],
            "view": presenter.view(game.encoder.view(view)),
            "events": events,
            "story": presenter.story(events, bots),
            "turn": turn and {"id": turn["id"], "moves": turn["moves"]},
            "result": self.match.record().result.to_json() if self._over else None,
        }

    def _phase_of(self, turn: Json) -> str:
        return self._game.phase(turn["view"][self._game.encoder.arm])


def _default_bot(game: Game) -> str:
    return "greedy" if "greedy" in game.bots else RANDOM_NAME
