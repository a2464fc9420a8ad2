"""The rows of `referee export`: one for each time that a bot was asked for a move."""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from referee.game.contract import Json
from referee.match.annotation import Annotation
from referee.match.faults import replay_step
from referee.match.match import Match
from referee.match.record import Record, Result
from referee.match.replay import decisions
from referee.protocol.messages import SeatMessages


class SeatResult(StrEnum):
    """How a match ended for one seat."""

    WIN = "win"
    DRAW = "draw"
    """The seat shares the first rank with an opponent."""
    LOSS = "loss"


class DecisionRow(NamedTuple):
    """One decision. The fields are the columns of the exported files, so their names are public."""

    match: str
    game: str
    deal: int
    step: int
    """Counted from 1, as in `referee replay --step`."""
    seat: int
    bot: str
    bot_hash: str
    view: Json
    events: Sequence[Json]
    moves: Sequence[str]
    time_left_ms: int
    move: str | None
    """None if the bot made a fault instead."""
    ms: float
    fault: str | None
    evaluation: float | None
    depth: int | None
    note: str | None
    marks: Sequence[str]
    outcome: str
    rank: int
    forfeited: bool
    bots: Sequence[str]
    details: Json
    reasoning: str | None
    options: Json


def outcome_of(result: Result, sides: Sequence[int], seat: int) -> SeatResult:
    if result.ranks[seat - 1] != 1:
        return SeatResult.LOSS
    first_sides = {side for side, rank in zip(sides, result.ranks, strict=True) if rank == 1}
    return SeatResult.WIN if len(first_sides) == 1 else SeatResult.DRAW


def decision_rows(record: Record, seats: Collection[int]) -> Iterator[DecisionRow]:
    """The decisions of these seats, in the order of play. The record must have passed `verify`.

    A resignation is none of the moves, so it has no row. What a seat saw comes from `SeatMessages`,
    which also writes the turns that bots receive.
    """
    result, match = record.result, Match(record.scheduled)
    messages = {seat: SeatMessages(match, seat) for seat in seats}
    outcomes = {seat: outcome_of(result, match.config.rules.sides, seat) for seat in seats}
    faults = deque(fault for fault in result.faults if fault.asked)
    resigned_at = {resignation.step for resignation in result.resignations}
    for seat in decisions(match, record):
        if not isinstance(seat, int):
            continue
        index = len(match.history)
        fault = faults.popleft() if faults and faults[0].step == index else None
        if seat not in messages or index in resigned_at:
            continue
        turn = messages[seat].turn(turn_id=0)["turn"]
        annotation = Annotation() if fault else record.annotations.get(index, Annotation())
        yield DecisionRow(
            match=result.id,
            game=result.game,
            deal=result.deal,
            step=replay_step(index),
            seat=seat,
            bot=result.bots[seat - 1],
            bot_hash=record.scheduled.bots[seat - 1].hash,
            view=turn["view"],
            events=turn["events"],
            moves=list(turn["moves"]),
            time_left_ms=turn["time_left_ms"],
            move=None if fault else record.history[index].text,
            ms=float(fault.ms if fault else record.history[index].ms),
            fault=fault.reason.value if fault else None,
            evaluation=annotation.evaluation,
            depth=annotation.depth,
            note=annotation.note or None,
            marks=annotation.marks,
            outcome=outcomes[seat].value,
            rank=result.ranks[seat - 1],
            forfeited=seat in result.forfeits,
            bots=result.bots,
            details=result.details,
            reasoning=annotation.reasoning or None,
            options=match.config.rules.options,
        )
