"""A person at a browser, as one more kind of seat."""

import asyncio
import math
import secrets

import orjson
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from referee.bots.greedy import Greedy
from referee.games.contract import Json
from referee.match.match import Match
from referee.players.other_seats import InnerSeat
from referee.players.seat import Discount
from referee.players.stopwatch import Stopwatch
from referee.protocol.messages import DIALECTS
from referee.report.site.rendering import ASSETS, render, words_script
from referee.report.text import printable
from referee.sdk import Turn
from referee.sdk._bot import respond
from referee.v1.referee_pb2 import PlayResponse

_EVENTS_SHOWN = 14


class _Untimed(InnerSeat):
    most_stretch = math.inf

    def watch(self) -> Discount:
        return lambda ms: 0


class Person:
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

    def take_seat(self, stopwatch: Stopwatch, number: int) -> InnerSeat:
        self._seat, self._number = _Untimed(stopwatch, self._receive), number
        return self._seat

    def app(self) -> Starlette:
        async def page(request: Request) -> Response:
            return HTMLResponse(render("play.html", self._language, root=""))

        async def words(request: Request) -> Response:
            return Response(words_script(self._language), media_type="text/javascript")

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
            Route("/assets/words.js", words),
            Mount("/assets", StaticFiles(directory=ASSETS)),
        ]
        return Starlette(routes=[Mount(f"/{self.path}", routes=routes)])

    def _receive(self, seat: InnerSeat, message: Json) -> None:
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
        game, turn = self.match.terms.rules.name, self._turn
        view, events = self.match.observe(self._number)
        return {
            "game": game,
            "seat": self._number,
            "bots": [printable(bot.name) for bot in self.match.fixture.bots],
            "view": DIALECTS[game].view(view),
            "events": [*map(DIALECTS[game].event, events[-_EVENTS_SHOWN:])],
            "turn": turn and {"id": turn["id"], "moves": turn["moves"]},
            "result": self.match.record().result.to_json() if self._over else None,
        }


def _phase(turn: Json) -> str:
    (view,) = turn["view"].values()
    return str(view["phase"])
