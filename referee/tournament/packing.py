"""A record as the store keeps it: its result, and each answer's place in its list of moves.

Rolls and forced moves follow from the seed and the rules, so they are not kept. Workers pack their own
records, which leaves the one writer little to do.
"""

import zlib
from dataclasses import replace
from typing import NamedTuple

import orjson

from referee.games.contract import Json
from referee.match.faults import Fault, Reason
from referee.match.fixture import Fixture, Identity, Terms
from referee.match.record import By, LogEntry, Record, Result, Thinking
from referee.match.replay import MismatchError, restore


class Packed(NamedTuple):
    key: bytes
    deal: int
    faults: int
    trace: int
    summary: bytes
    bots: tuple[Identity, ...]
    containment: Json
    seed: bytes = b""
    answers: bytes = b""


def pack(record: Record) -> Packed:
    fixture, result = record.fixture, record.result
    thinking = [tuple(seat) for seat in result.thinking]
    summary = orjson.dumps(
        (result.ranks, result.details, result.decisions, result.faults, result.forfeits, thinking)
    )
    tenths = [round(step.ms * 10) for step in record.history if step.by is By.BOT]
    answers = zlib.compress(orjson.dumps((record.picks, tenths, [tuple(log) for log in record.logs])))
    return Packed(
        fixture.key,
        result.deal,
        len(result.faults),
        result.trace,
        summary,
        fixture.bots,
        result.containment,
        fixture.seed,
        answers,
    )


def unpack_result(packed: Packed, terms: Terms) -> Result:
    ranks, details, decisions, faults, forfeits, thinking = orjson.loads(packed.summary)
    return Result(
        packed.key[:6].hex(),
        packed.deal,
        terms.rules.name,
        tuple([bot.name for bot in packed.bots]),
        tuple(ranks),
        details,
        decisions,
        tuple([Fault(**fault | {"reason": Reason(fault["reason"])}) for fault in faults]),
        tuple(forfeits),
        packed.containment,
        packed.trace,
        tuple([Thinking(*seat) for seat in thinking]),
    )


def unpack(packed: Packed, terms: Terms) -> Record:
    """It is verified on the way. Raises `MismatchError`."""
    fixture = Fixture(terms, packed.deal, packed.seed, packed.bots)
    try:
        picks, tenths, logs = orjson.loads(zlib.decompress(packed.answers))
        answers = [(pick, time / 10) for pick, time in zip(picks, tenths, strict=True)]
        record = restore(fixture, unpack_result(packed, terms), answers)
    except (MismatchError, zlib.error, ValueError, TypeError) as error:
        raise MismatchError(f"match {packed.key[:6].hex()}: {error}") from None
    return replace(record, logs=tuple(LogEntry(*entry) for entry in logs))
