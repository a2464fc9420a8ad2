"""A person at a browser, as one more kind of seat."""

import asyncio
import math
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

import orjson
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from referee.bots.greedy import Greedy
from referee.game.contract import Json
from referee.inputs.address import Address
from referee.inputs.text import printable
from referee.match import dice
from referee.match.match import Match
from referee.match.record import Result
from referee.protocol.messages import VIEW_ENCODERS
from referee.report.site.rendering import ASSETS, render, translations, translations_script
from referee.runtime.bot_runtime import warn_if_unsandboxed
from referee.runtime.seats.in_process_seat import InProcessSeat
from referee.runtime.seats.seat import TimeDiscount
from referee.runtime.stopwatch import Stopwatch
from referee.sdk import Turn
from referee.sdk._bot import respond
from referee.tools.web_server import listen, serving
from referee.tournament.config import read_match_config
from referee.tournament.single_match import ExternalPlayer, SingleMatch, find_players
from referee.v1.referee_pb2 import PlayResponse

_EVENTS_SHOWN = 14
_LAST_LOOK_S = 30
"""How long the server waits, once the match is over, for the page to fetch the result."""


class _Untimed(InProcessSeat):
    most_stretch = math.inf

    def start_discount(self) -> TimeDiscount:
        return lambda ms: 0


class HumanMatch:
    """A match between a person and bots."""

    def __init__(
        self,
        game: str,
        bots: Sequence[str],
        keys: Mapping[str, object],
        language: str,
        notify: Callable[[str], None],
    ) -> None:
        self.config = read_match_config(game, len(bots) + 1 if bots else None, keys)
        self._opponents = find_players(bots or ["greedy"] * (self.config.rules.seats - 1), notify)
        self._language = language
        warn_if_unsandboxed(self.config.limits, notify)

    async def play(
        self,
        seed: str | None,
        in_order: bool,
        on_address: Callable[[str], None],
        on_result: Callable[[Result], None],
    ) -> None:
        person = HumanPlayer(self._language)
        name = translations(self._language)["play"]["you"]
        you = ExternalPlayer(name, lambda runtime, number, _: person.take_seat(runtime.stopwatch, number))
        async with serving(person.app(), listen(Address("127.0.0.1", 0))) as url:
            on_address(f"{url}{person.path}/")
            single = SingleMatch(self.config, on_start=person.follow)
            record = await single.play([you, *self._opponents], seed or dice.draw_seed(), in_order)
            on_result(record.result)
            with suppress(TimeoutError):
                await asyncio.wait_for(person.has_seen_the_end.wait(), _LAST_LOOK_S)


class HumanPlayer:
    """Its page is under a secret path, so that no other page or user of the machine can take the seat."""

    def __init__(self, language: str) -> None:
        self.path = secrets.token_urlsafe(12)
        self.has_seen_the_end = asyncio.Event()
        self.match: Match | None = None
        self._language = language
        self._turn: Json | None = None
        self._over = False
        self._delegated_phase: str | None = None
        self._helper = Greedy()

    def follow(self, match: Match) -> None:
        self.match = match

    def take_seat(self, stopwatch: Stopwatch, number: int) -> InProcessSeat:
        self._seat, self._number = _Untimed(stopwatch, self._receive), number
        return self._seat

    def app(self) -> Starlette:
        async def page(request: Request) -> Response:
            return HTMLResponse(render("play.html", self._language, root=""))

        async def translations(request: Request) -> Response:
            return Response(translations_script(self._language), media_type="text/javascript")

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
                self._delegated_phase = _phase(turn)
            self._answer(turn, asked.get("move"))
            return Response(status_code=204)

        routes = [
            Route("/", page),
            Route("/state", state),
            Route("/answer", answer, methods=["POST"]),
            Route("/assets/words.js", translations),
            Mount("/assets", StaticFiles(directory=ASSETS)),
        ]
        return Starlette(routes=[Mount(f"/{self.path}", routes=routes)])

    def _receive(self, seat: InProcessSeat, message: Json) -> None:
        if start := message.get("match_start"):
            respond(self._helper, PlayResponse(match_start=start))
        elif turn := message.get("turn"):
            self._turn = turn
            if _phase(turn) == self._delegated_phase:
                self._answer(turn, None)
            else:
                self._delegated_phase = None
        self._over |= "match_end" in message

    def _answer(self, turn: Json, move: str | None) -> None:
        """With no move, `greedy` chooses: that is the one-click deployment."""
        self._turn = None
        self._seat.answer(turn["id"], move or self._helper.choose(Turn(**turn)))

    def _state(self) -> Json | None:
        if self.match is None:
            return None
        game, turn = self.match.config.rules.name, self._turn
        view, events = self.match.observe(self._number)
        return {
            "game": game,
            "seat": self._number,
            "bots": [printable(bot.name) for bot in self.match.scheduled.bots],
            "view": VIEW_ENCODERS[game].view(view),
            "events": [*map(VIEW_ENCODERS[game].event, events[-_EVENTS_SHOWN:])],
            "turn": turn and {"id": turn["id"], "moves": turn["moves"]},
            "result": self.match.record().result.to_json() if self._over else None,
        }


def _phase(turn: Json) -> str:
    (view,) = turn["view"].values()
    return str(view["phase"])
