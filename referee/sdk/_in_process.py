"""A match between bot objects in the caller's own process, for unit tests and training."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

from referee.game.contract import Json
from referee.game.registry import find_game
from referee.inputs.errors import InputError
from referee.match import dice
from referee.match.clock import TimeControl
from referee.match.config import MatchConfig
from referee.match.match import Match
from referee.match.scheduled import BotId, ScheduledMatch
from referee.protocol.messages import SeatMessages
from referee.sdk._bot import Bot, respond, unread_fields_of
from referee.v1.referee_pb2 import PlayRequest, PlayResponse


@dataclass(frozen=True)
class MatchResult:
    """The outcome of a match that `play_match` played."""

    ranks: tuple[int, ...]
    """Each seat's rank, seat 1 first. Ties rank 1, 1, 3."""
    details: Mapping[str, Any]
    """The game's own figures, as in the referee's JSON results."""
    decisions: tuple[tuple[int, str], ...]
    """Each move that a bot chose, with its seat."""


def play_match(
    game: str,
    bots: Sequence[Bot],
    *,
    seed: int = 1,
    options: Mapping[str, object] | None = None,
    move_ms: int = 1000,
    parameters: Sequence[Mapping[str, float]] | None = None,
) -> MatchResult:
    """Play the match that `referee match GAME BOT... --in-order --seed SEED` plays, with one bot per seat.

    Bots are told `move_ms` but are not timed. An exception in a bot is not caught, and an illegal move
    raises `ValueError`. No `bot.toml` is read, so `parameters` has each seat's values, seat 1 first.
    """
    if len({id(bot) for bot in bots}) < len(bots):
        raise ValueError("each seat needs a bot object of its own, since a bot remembers its seat")
    values = _values_by_seat(parameters, len(bots))
    match = new_match(game, len(bots), options or {}, seed, TimeControl(move_ms=move_ms))
    seat_messages = {
        seat: SeatMessages(match, seat, unread_fields_of(bots[seat - 1])) for seat in match.seats
    }
    asked = dict.fromkeys(match.seats, 0)
    decisions = []

    def tell(seat: int, message: Json) -> PlayRequest | None:
        return respond(bots[seat - 1], PlayResponse(**message))

    for seat, messages in seat_messages.items():
        tell(seat, messages.match_start(values[seat - 1]))
    while seat := match.advance():
        asked[seat] += 1
        reply = tell(seat, seat_messages[seat].turn(asked[seat]))
        assert reply is not None
        if reply.answer.resigns:
            match.try_resign(0.0)
            continue
        if violation := match.check_answer(reply.answer.move, 0.0):
            raise ValueError(f"seat {seat}, {type(bots[seat - 1]).__name__}: {violation.detail}")
        match.answer(reply.answer.move, 0.0)
        decisions.append((seat, reply.answer.move))
    result = match.record().result
    for seat, messages in seat_messages.items():
        tell(seat, messages.match_end(result))
    return MatchResult(result.ranks, result.details, tuple(decisions))


def _values_by_seat(parameters: Sequence[Mapping[str, float]] | None, seats: int) -> list[dict[str, float]]:
    if parameters is None:
        return [{} for _ in range(seats)]
    if len(parameters) != seats or not all(isinstance(values, Mapping) for values in parameters):
        raise ValueError(f'parameters needs a mapping for each of the {seats} seats: [{{"risk": 1.2}}, {{}}]')
    for values in parameters:
        for name, value in values.items():
            if not (isinstance(name, str) and isinstance(value, Real) and math.isfinite(value)):
                raise ValueError(f"parameters must map names to finite numbers, not {name!r} to {value!r}")
    return [{name: float(value) for name, value in values.items()} for values in parameters]


def new_match(
    game: str, seats: int | None, options: Mapping[str, object], seed: int, clock: TimeControl
) -> Match:
    """A new match on deal 1 of the seed, which is the deal that `referee match` plays."""
    try:
        rules = find_game(game).rules.configure(options, seats)
    except InputError as error:
        raise ValueError(str(error)) from None
    players = tuple(BotId(f"seat {seat}", "") for seat in range(1, rules.seats + 1))
    return Match(ScheduledMatch(MatchConfig(rules, clock), 1, dice.deal_seed(str(seed), 1), players))
