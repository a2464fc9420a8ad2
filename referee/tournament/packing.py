"""A record as the store keeps it. Workers pack their own, which leaves the one writer little to do."""

import zlib
from typing import NamedTuple

import orjson

from referee.match.faults import Fault, Reason
from referee.match.fixture import Fixture, Identity, Terms
from referee.match.record import By, LogEntry, Record, Result, Step

_BY = tuple(By)
_BY_INDEX = {by: index for index, by in enumerate(_BY)}


class Packed(NamedTuple):
    key: bytes
    faults: int
    seed: bytes
    result: bytes
    history: bytes


def pack(record: Record) -> Packed:
    fixture, result, history = record.fixture, record.result, record.history
    summary = (
        result.deal,
        result.bots,
        result.ranks,
        result.details,
        result.decisions,
        result.faults,
        result.forfeits,
        result.containment,
    )
    # Like with like compresses best: who made each step, then the texts, then the times.
    columns = (
        [bot.hash for bot in fixture.bots],
        "".join([chr(48 + 4 * step.seat + _BY_INDEX[step.by]) for step in history]),
        " ".join([step.text for step in history]),
        [round(step.ms * 10) for step in history if step.by is By.BOT],
        [tuple(entry) for entry in record.logs],
    )
    return Packed(
        fixture.key,
        len(result.faults),
        fixture.seed,
        orjson.dumps(summary),
        zlib.compress(orjson.dumps(columns)),
    )


def unpack_result(key: bytes, game: str, packed: bytes) -> Result:
    deal, bots, ranks, details, decisions, faults, forfeits, containment = orjson.loads(packed)
    faults = tuple(Fault(**fault | {"reason": Reason(fault["reason"])}) for fault in faults)
    return Result(
        key[:6].hex(),
        deal,
        game,
        tuple(bots),
        tuple(ranks),
        details,
        decisions,
        faults,
        tuple(forfeits),
        containment,
    )


def unpack(packed: Packed, terms: Terms) -> Record:
    result = unpack_result(packed.key, terms.rules.name, packed.result)
    hashes, makers, texts, tenths, logs = orjson.loads(zlib.decompress(packed.history))
    times = iter(tenths)
    history = []
    for maker, text in zip(makers, texts.split(), strict=True):
        seat, index = divmod(ord(maker) - 48, 4)
        history.append(Step(seat, _BY[index], text, next(times) / 10 if _BY[index] is By.BOT else 0.0))
    fixture = Fixture(terms, result.deal, packed.seed, tuple(map(Identity, result.bots, hashes)))
    return Record(fixture, result, tuple(history), tuple(LogEntry(*entry) for entry in logs))
